/* cu-ci test: cu-record makes a capture, which is then gated as by `cu-ci ci`. */
#include "test.h"

#include "base_checkout.h"
#include "cli/debug_builds.h"
#include "commands.h"
#include "cu-record/options.h"
#include "data/value.h"
#include "file_kinds.h"
#include "gates.h"
#include "inputs.h"
#include "io/child.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"
#include "replay_sources.h"
#include "session.h"

#include <inttypes.h>
#include <unistd.h>

#define IGNORE_FILE ".cu/.gitignore"
#define IGNORED_CAPTURE "/capture.ndjson*\n"
#define SEEDING_WAS_TOLD CU_TEST_CACHE "/seeding-was-told"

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

/* The lock shows that no other run is still writing these. */
static void clear_after_killed_run(CuArena *arena) {
    static const char *const patterns[] = {CU_KEPT_CAPTURE "*.tmp", CU_TEST_CACHE "/*.tmp"};
    for (size_t i = 0; i < CU_LENGTH(patterns); i++) {
        CuTexts paths = cu_matching_paths(arena, patterns[i]);
        CU_EACH (const CuText, path, paths)
            unlink(path->data);
    }
    cu_close_checkout(arena);
}

static bool tell_of_seeding_once(CuInvocation *invocation) {
    const CuSeedSettings *keys = cu_settings(invocation, &cu_seed_options);
    if (keys->no_seed || cu_file_exists(SEEDING_WAS_TOLD))
        return true;
    cu_note(invocation->context, CU_QUIET,
            "the tests' random keys are seeded while they are recorded, so that costs repeat. "
            "Anybody can compute those keys: never fund or deploy with one that a test wrote to "
            "disk. --no-seed leaves them random");
    return cu_write_file(invocation->context, SEEDING_WAS_TOLD, CU_TEXT(""));
}

static bool choose_command(CuInvocation *invocation, CuTexts *command) {
    CuArena *arena = invocation->arena;
    const CuConfig *config = cu_config(invocation);
    const CuTexts *configured = &config->test.command;
    CuText line = {0};
    *command = invocation->operands;
    if (command->count)
        return true;
    if (configured->count) {
        line = cu_configured_line(arena, config);
        cu_note(invocation->context, CU_NOTE, "running `%.*s`, the `test.command` of %s",
                CU_SHOW(line), config->path);
    } else if (!cu_find_test_command(invocation->context, arena, &line)) {
        return false;
    }
    *command = configured->count > 1 ? *configured : cu_command_of_line(arena, line);
    return true;
}

/* cu-record has said why a capture is empty. */
static bool check_recorded(CuContext *context, const CuOutline *outline) {
    if (outline->samples)
        return true;
    if (outline->exit.value)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "the test command exited %" PRIu64 ", and no transaction was recorded",
                       outline->exit.value);
    return cu_fail(context, CU_EXIT_UNMEASURED,
                   "no transaction was recorded, so nothing was measured; the note above says why");
}

/* Stops at a run whose tests fail. `last` is the outline of the run that is kept. */
static bool record_runs(CuInvocation *invocation, const CuTexts *command, uint64_t runs,
                        CuOutline *last) {
    CuContext *context = invocation->context;
    CuTexts recorder = cu_recorder_command(invocation);
    CuRepeats *repeats = cu_repeats_create();
    bool ok = true;
    for (uint64_t run = 0; ok && !last->exit.value && run < runs; run++) {
        ok = cu_record_suite(invocation, &recorder, command, CU_KEPT_CAPTURE, last) &&
             check_recorded(context, last);
        if (ok && runs > 1 && !last->exit.value)
            ok = cu_add_repeat(context, repeats, CU_TEXT(CU_KEPT_CAPTURE));
    }
    if (ok && runs > 1 && !last->exit.value)
        cu_report_repeats(context, repeats);
    cu_repeats_destroy(repeats);
    if (ok && last->with_state)
        cu_keep_sources(invocation->arena, CU_TEXT("."), last);
    return ok;
}

/* A folder may well have a branch's name. */
static bool names_a_ref(CuText against) {
    return against.length && (!cu_file_exists(against.data) || cu_is_folder(against));
}

static bool record(CuInvocation *invocation, const CuTexts *command, CuOutline *outline) {
    const TestSettings *settings = cu_settings(invocation, &test_options);
    CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    CuMergeBase base = {0};
    if (names_a_ref(regression->against) &&
        !cu_find_merge_base(invocation, regression->against, &base))
        return false;
    uint64_t runs = settings->repeat.known ? settings->repeat.value : 1;
    return record_runs(invocation, command, runs, outline) &&
           (!base.commit.length ||
            cu_record_merge_base(invocation, command, &base, outline, &regression->against));
}

static bool gate(CuInvocation *invocation, const CuOutline *outline) {
    CuContext *context = invocation->context;
    invocation->operands = (CuTexts){0};
    *CU_APPEND(invocation->arena, invocation->operands) = CU_TEXT(CU_KEPT_CAPTURE);
    if (!cu_run_ci(invocation))
        return false;
    /* Even where no limit is set, failed tests must fail the job. */
    return !outline->exit.value || context->exit != CU_EXIT_OK ||
           cu_fail(context, CU_EXIT_UNMEASURED, "the test command exited %" PRIu64,
                   outline->exit.value);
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
    clear_after_killed_run(invocation->arena);
    cu_point_mollusk_at_builds(invocation->arena);
    if (cu_wants_profile(invocation))
        cu_ask_for_debug_builds();
    CuOutline outline = {0};
    cu_relay_signals(true);
    bool ok = keep_out_of_git(invocation) && tell_of_seeding_once(invocation) &&
              record(invocation, &command, &outline);
    cu_relay_signals(false);
    ok = ok && gate(invocation, &outline);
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
    .usual = "against max-regression-pct budget profile format output ignore idl seed repeat",
    .without = CU_LOG_FLAGS,
    .run = run_test,
};
