/* cu-ci bench: cu-bench makes a capture, which is then gated like any other. */
#include "cli/rpc_options.h"
#include "cli/sibling.h"
#include "commands.h"
#include "cu-bench/options.h"
#include "io/input.h"
#include "io/output.h"
#include "session.h"

#include <unistd.h>

/* The capture is kept, so that the lines in a report and the commands that it suggests are real. */
#define CAPTURE_FOLDER ".cu/bench"

static bool run_cu_bench(CuInvocation *invocation, int output) {
    CuTexts command = cu_sibling_command(invocation, "cu-bench");
    cu_pass_options(invocation, &cu_bench_options, &command);
    cu_pass_options(invocation, &cu_rpc_options, &command);
    return cu_run_sibling(invocation->context, &command, output);
}

/* A gate that was asked for must not pass because the plan was only checked. */
static bool check_plan(CuInvocation *invocation) {
    CuTexts gates = {0};
    cu_pass_options(invocation, &cu_budget_options, &gates);
    cu_pass_options(invocation, &cu_baseline_options, &gates);
    cu_pass_options(invocation, &cu_regression_options, &gates);
    cu_pass_options(invocation, &cu_diagnose_options, &gates);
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
    if (!cu_new_file(invocation->context, &file, path) ||
        !cu_close_new_file(invocation->context, &file, run_cu_bench(invocation, file.descriptor)))
        return false;
    cu_note(invocation->context, CU_VERBOSE, "the capture is %s", path);
    return true;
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
    .usual = "fixtures program build backend profile baseline max-regression-pct format output",
    .without = CU_LOG_FLAGS "jobs",
    .run = run_bench,
};
