#include "binaries.h"
#include "cli/sibling.h"
#include "cu-record/options.h"
#include "io/output.h"
#include "test.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int cu_run_unattended(const CuTexts *command, int output, int *exit_code) {
    /* At a terminal, vitest and others would stay to watch for changes. */
    int no_input = isatty(STDIN_FILENO) ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    CuChildStreams streams = {no_input < 0 ? STDIN_FILENO : no_input, output, STDERR_FILENO};
    int error = cu_run_child(command, streams, exit_code);
    if (no_input >= 0)
        close(no_input);
    return error;
}

CuTexts cu_shell_command(CuArena *arena, CuText line) {
    CuTexts command = {0};
    *CU_APPEND(arena, command) = CU_TEXT("sh");
    *CU_APPEND(arena, command) = CU_TEXT("-c");
    *CU_APPEND(arena, command) = cu_copy(arena, line);
    return command;
}

static bool run_recorder(CuInvocation *invocation, const CuTexts *command, const char *capture,
                         int *exit_code) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    CuTexts recorder = cu_sibling_command(invocation, "cu-record");
    cu_pass_options(invocation, &cu_seed_options, &recorder);
    cu_add_remark(arena, &recorder, "--output=%s", capture);
    *CU_APPEND(arena, recorder) = CU_TEXT("--");
    CU_EACH (const CuText, word, *command)
        *CU_APPEND(arena, recorder) = *word;
    int error = cu_run_unattended(&recorder, STDERR_FILENO, exit_code);
    if (error)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "cannot start cu-record: %s; install it beside cu-ci", strerror(error));
    if (cu_relayed_signal())
        return cu_fail(context, CU_EXIT_INTERRUPTED, "interrupted");
    if (cu_file_exists(capture))
        return true;
    /* With no capture the code is cu-record's own, and it has printed its error. */
    if (*exit_code == CU_EXIT_USAGE || *exit_code == CU_EXIT_DATA)
        return cu_fail(context, (CuExit)*exit_code, "%s", "");
    return cu_fail(context, CU_EXIT_UNMEASURED, "cu-record ended with code %d and left no capture",
                   *exit_code);
}

bool cu_record_suite(CuInvocation *invocation, const CuTexts *command, const char *capture,
                     int *exit_code) {
    /* If this run fails, no later command may take the last one's capture for it. */
    unlink(capture);
    CuProfiling profiling;
    bool ok = cu_begin_profiling(invocation, cu_text(capture), CU_TEXT("."), &profiling) &&
              run_recorder(invocation, command, capture, exit_code);
    return cu_end_profiling(invocation, &profiling) && ok;
}

static bool has_sample(const char *capture) {
    FILE *file = fopen(capture, "r");
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    while (file && !found && getline(&line, &capacity, file) > 0)
        found =
            cu_starts(cu_text(line), "{\"cuTest\"") && !cu_contains(cu_text(line), "\"cuLost\":");
    free(line);
    if (file)
        fclose(file);
    return found;
}

bool cu_check_recorded(CuContext *context, const char *capture, int exit_code) {
    if (has_sample(capture))
        return true;
    if (exit_code)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "the test command exited %d, and no transaction was recorded", exit_code);
    return cu_fail(context, CU_EXIT_UNMEASURED,
                   "no transaction was recorded, so nothing was measured; the note above says why");
}
