/* cu-ci test: cu-record makes a capture, which is then gated as by `cu-ci ci`. */
#include "test.h"

#include "cli/debug_builds.h"
#include "commands.h"
#include "cu-record/options.h"
#include "data/value.h"
#include "gates.h"
#include "inputs.h"
#include "io/child.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"
#include "session.h"

#include <sys/stat.h>
#include <unistd.h>

#define IGNORE_FILE ".cu/.gitignore"
#define IGNORED_CAPTURE "/capture.ndjson*\n"

typedef struct TestSettings {
    CuCount repeat;
} TestSettings;

static const CuOption test_flags[] = {
    CU_OPTION("repeat", "N", TestSettings, repeat,
              "Run the tests N times, name each one whose cost moves, and gate the last run."),
};
static const CuOptionGroup test_options = CU_OPTION_GROUP("Testing", TestSettings, test_flags);

/* A file that we create ignores itself too, so that `git status` stays as it was. */
static bool keep_out_of_git(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    if (!cu_file_exists(IGNORE_FILE))
        return cu_write_file(
            context, IGNORE_FILE,
            CU_TEXT("# Written by `cu-ci test`.\n/.gitignore\n/cache/\n" IGNORED_CAPTURE));
    CuText text;
    if (!cu_read_text_file(context, invocation->arena, IGNORE_FILE, CU_MAX_DOCUMENT_BYTES, &text))
        return false;
    if (!cu_contains(text, "capture.ndjson") && !cu_contains(text, "*\n"))
        cu_note(context, CU_NOTE,
                "to keep recordings out of git, add the lines /capture.ndjson* and /cache/ "
                "to " IGNORE_FILE);
    return true;
}

static bool choose_command(CuInvocation *invocation, CuTexts *command) {
    const CuConfig *config = cu_config(invocation);
    *command = invocation->operands;
    if (command->count)
        return true;
    if (!config->test.command.count)
        return cu_find_test_command(invocation->context, invocation->arena, command);
    *command = config->test.command;
    CuText line = {0};
    CU_EACH (const CuText, word, *command)
        line = cu_format(invocation->arena, "%.*s %.*s", CU_SHOW(line), CU_SHOW(*word));
    cu_note(invocation->context, CU_NOTE, "running `%s`, the `test.command` of %s",
            cu_after(line, 1).data, config->path);
    if (command->count == 1)
        *command = cu_shell_command(invocation->arena, command->items[0]);
    return true;
}

/* Stops at a run whose tests fail. */
static bool record_runs(CuInvocation *invocation, const CuTexts *command, uint64_t runs,
                        int *exit_code) {
    CuContext *context = invocation->context;
    CuRepeats *repeats = cu_repeats_create();
    bool ok = true;
    for (uint64_t run = 0; ok && !*exit_code && run < runs; run++) {
        ok = cu_record_suite(invocation, command, CU_KEPT_CAPTURE, exit_code) &&
             cu_check_recorded(context, CU_KEPT_CAPTURE, *exit_code);
        if (ok && runs > 1 && !*exit_code)
            ok = cu_add_repeat(context, repeats, CU_TEXT(CU_KEPT_CAPTURE));
    }
    if (ok && runs > 1 && !*exit_code)
        cu_report_repeats(context, repeats);
    cu_repeats_destroy(repeats);
    return ok;
}

/* A folder may well have a branch's name. */
static bool names_a_ref(CuText against) {
    struct stat facts;
    return against.length && (stat(against.data, &facts) != 0 || S_ISDIR(facts.st_mode));
}

static bool record(CuInvocation *invocation, const CuTexts *command, int *exit_code) {
    const TestSettings *settings = cu_settings(invocation, &test_options);
    CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    CuMergeBase base = {0};
    if (names_a_ref(regression->against) &&
        !cu_find_merge_base(invocation, regression->against, &base))
        return false;
    uint64_t runs = settings->repeat.known ? settings->repeat.value : 1;
    if (!record_runs(invocation, command, runs, exit_code))
        return false;
    /* This comes last, as it changes the environment. */
    return !base.commit.length ||
           cu_record_merge_base(invocation, command, &base, &regression->against);
}

static bool gate(CuInvocation *invocation, int exit_code) {
    CuContext *context = invocation->context;
    invocation->operands = (CuTexts){0};
    *CU_APPEND(invocation->arena, invocation->operands) = CU_TEXT(CU_KEPT_CAPTURE);
    if (!cu_run_ci(invocation))
        return false;
    /* Even where no limit is set, failed tests must fail the job. */
    return !exit_code || context->exit != CU_EXIT_OK ||
           cu_fail(context, CU_EXIT_UNMEASURED, "the test command exited %d", exit_code);
}

static bool check_settings(CuInvocation *invocation) {
    const TestSettings *settings = cu_settings(invocation, &test_options);
    const CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    if (settings->repeat.known && !settings->repeat.value)
        return cu_fail(invocation->context, CU_EXIT_USAGE, "--repeat must be 1 or more");
    if (cu_ends(regression->against, CU_KEPT_CAPTURE) &&
        cu_equal(cu_resolve_path(invocation->arena, regression->against.data),
                 cu_resolve_path(invocation->arena, CU_KEPT_CAPTURE)))
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "this run replaces " CU_KEPT_CAPTURE "; give --against a copy of it");
    return cu_config(invocation) && cu_check_render_settings(invocation);
}

static bool run_test(CuInvocation *invocation) {
    CuTexts command = {0};
    if (!check_settings(invocation) || !choose_command(invocation, &command))
        return false;
    /* Otherwise two runs in one folder could each judge the other's capture. */
    int lock = cu_lock_folder_of(invocation->context, CU_TEST_CACHE "/");
    if (lock < 0)
        return false;
    if (cu_wants_profile(invocation))
        cu_ask_for_debug_builds();
    int exit_code = 0;
    cu_relay_signals(true);
    bool ok = keep_out_of_git(invocation) && record(invocation, &command, &exit_code);
    cu_relay_signals(false);
    ok = ok && gate(invocation, exit_code);
    close(lock);
    return ok;
}

const CuCommand cu_test_command = {
    .name = "test",
    .operands = "[-- COMMAND...]",
    .summary = "Run your tests with cu-record, keep the capture in " CU_KEPT_CAPTURE
               ", and gate it as `ci` does.",
    .groups = {&test_options, &cu_seed_options, &cu_profile_options, CU_JUDGING_GROUPS,
               &cu_binary_options, &cu_render_options, &cu_history_options, &cu_artifact_options},
    .run = run_test,
};
