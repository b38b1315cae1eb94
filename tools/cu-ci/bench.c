/* cu-ci bench: cu-bench makes a capture, which is then gated like any other. */
#include "child.h"
#include "commands.h"
#include "cu-bench/options.h"
#include "cu-fetch/options.h"
#include "input.h"
#include "output.h"
#include "session.h"

#include <unistd.h>

/* The capture is kept, so that the lines in a report and the commands that it suggests are real. */
#define CAPTURE_FOLDER ".cu/bench"

static void restate(CuInvocation *invocation, const CuOptionGroup *group, CuTexts *arguments) {
    cu_restate_options(invocation->arena, group, cu_settings(invocation, group), arguments);
}

static bool run_cu_bench(CuInvocation *invocation, int output) {
    CuContext *context = invocation->context;
    CuText program = cu_sibling(invocation, "cu-bench");
    CuTexts arguments = {0};
    *CU_APPEND(invocation->arena, arguments) = program;
    restate(invocation, &cu_bench_options, &arguments);
    restate(invocation, &cu_rpc_options, &arguments);
    cu_restate_verbosity(invocation, &arguments);
    CuChild child;
    int error = cu_spawn(&child, &arguments, (CuChildStreams){STDIN_FILENO, output, STDERR_FILENO});
    if (error)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "cannot start cu-bench: %s; install it beside cu-ci", strerror(error));
    int code = cu_reap(&child);
    if (cu_interrupted())
        return cu_fail(context, CU_EXIT_INTERRUPTED, "interrupted");
    if (code > CU_EXIT_CONFIDENCE)
        return cu_fail(context, CU_EXIT_UNMEASURED, "cu-bench ended with code %d", code);
    /* It has printed its own error. */
    return !code || cu_fail(context, (CuExit)code, "%s", "");
}

/* A gate that was asked for must not pass because the plan was only checked. */
static bool check_plan(CuInvocation *invocation) {
    CuTexts gates = {0};
    restate(invocation, &cu_budget_options, &gates);
    restate(invocation, &cu_baseline_options, &gates);
    restate(invocation, &cu_regression_options, &gates);
    restate(invocation, &cu_diagnose_options, &gates);
    if (gates.count)
        return cu_fail(
            invocation->context, CU_EXIT_USAGE,
            "%s needs a run, and without --program or --backend the plan is only checked",
            gates.items->data);
    return run_cu_bench(invocation, STDOUT_FILENO);
}

static bool make_capture(CuInvocation *invocation, const char *path) {
    CuNewFile file;
    cu_catch_interrupt(); /* so that the unfinished file is removed */
    if (!cu_new_file(invocation->context, &file, path))
        return false;
    if (!run_cu_bench(invocation, file.descriptor)) {
        cu_abandon_file(&file);
        return false;
    }
    cu_note(invocation->context, CU_VERBOSE, "the capture is %s", path);
    return cu_commit_file(invocation->context, &file);
}

static bool run_bench(CuInvocation *invocation) {
    const CuBenchSettings *settings = cu_settings(invocation, &cu_bench_options);
    if (invocation->operands.count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "bench takes no operands; name the plan with --fixtures");
    if (!cu_bench_runs(settings) && !cu_wants_profile(invocation))
        return check_plan(invocation);
    /* A mistake in these should not wait for a build and a run. */
    if (!cu_config(invocation) || !cu_check_render_settings(invocation))
        return false;
    CuText stem = cu_path_stem(cu_or(settings->fixtures, CU_TEXT("bench")));
    CuText path = cu_format(invocation->arena, CAPTURE_FOLDER "/%.*s.log", CU_SHOW(stem));
    *CU_APPEND(invocation->arena, invocation->operands) = path;
    /* Otherwise two benches in one folder could each judge the other's capture. */
    int lock = cu_lock_folder_of(invocation->context, path.data);
    if (lock < 0)
        return false;
    bool gated = cu_prepare_profile(invocation, path) && make_capture(invocation, path.data) &&
                 cu_gate(invocation, cu_feed_captures, cu_baseline_create);
    close(lock);
    return gated;
}

const CuCommand cu_bench_command = {
    .name = "bench",
    .operands = "",
    .summary = "Run a bench plan with cu-bench, keep its capture in " CAPTURE_FOLDER
               ", and gate it like any run.",
    .groups = {&cu_bench_options, &cu_profile_options, &cu_rpc_options, CU_JUDGING_GROUPS,
               &cu_render_options, &cu_history_options},
    .run = run_bench,
};
