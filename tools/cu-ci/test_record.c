#include "binaries.h"
#include "cli/sibling.h"
#include "cu-record/options.h"
#include "io/output.h"
#include "test.h"

#include <fcntl.h>
#include <unistd.h>

typedef int Runner(const CuTexts *arguments, CuChildStreams streams, int *exit_code);

static int run_unattended(Runner *run, const CuTexts *command, int *exit_code) {
    /* At a terminal, vitest and others would stay to watch for changes. */
    int no_input = isatty(STDIN_FILENO) ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    CuChildStreams streams = {no_input < 0 ? STDIN_FILENO : no_input, STDERR_FILENO, STDERR_FILENO};
    int error = run(command, streams, exit_code);
    if (no_input >= 0)
        close(no_input);
    return error;
}

int cu_run_line(CuArena *arena, CuText line, int *exit_code) {
    CuText words[] = {CU_LITERAL("sh"), CU_LITERAL("-c"), cu_copy(arena, line)};
    return run_unattended(cu_run_child, &(CuTexts){words, CU_LENGTH(words), 0}, exit_code);
}

CuTexts cu_recorder_command(CuInvocation *invocation) {
    CuTexts recorder = cu_sibling_command(invocation, "cu-record");
    cu_pass_options(invocation, &cu_seed_options, &recorder);
    cu_pass_profile_options(invocation, &recorder);
    return recorder;
}

static bool run_recorder(CuInvocation *invocation, const CuTexts *recorder, const CuTexts *command,
                         const char *capture) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    CuTexts words = {recorder->items, recorder->count, 0};
    cu_add_text(arena, &words, "--output=%s", capture);
    *CU_APPEND(arena, words) = CU_TEXT("--");
    CU_EACH (const CuText, word, *command)
        *CU_APPEND(arena, words) = *word;
    int exit_code = 0;
    int error = run_unattended(cu_run_relaying_child, &words, &exit_code);
    if (error)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "cannot start cu-record: %s; install it beside cu-ci", strerror(error));
    if (cu_relayed_signal())
        return cu_fail(context, CU_EXIT_INTERRUPTED, "interrupted");
    if (cu_file_exists(capture))
        return true;
    /* With no capture the code is cu-record's own, and it has printed its error. */
    if (exit_code == CU_EXIT_USAGE || exit_code == CU_EXIT_DATA)
        return cu_fail(context, (CuExit)exit_code, "%s", "");
    return cu_fail(context, CU_EXIT_UNMEASURED, "cu-record ended with code %d and left no capture",
                   exit_code);
}

bool cu_record_suite(CuInvocation *invocation, const CuTexts *recorder, const CuTexts *command,
                     const char *capture, CuOutline *outline) {
    /* If this run fails, no later command may take the last one's capture for it. */
    unlink(capture);
    return run_recorder(invocation, recorder, command, capture) &&
           cu_outline_capture(invocation->context, invocation->arena, capture, outline);
}
