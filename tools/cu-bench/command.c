#include "command.h"

#include "base/escape.h"
#include "cli/executor.h"
#include "cli/rpc_options.h"
#include "io/output.h"
#include "io/trace_folder.h"
#include "runner.h"
#include "snapshots.h"

#include <inttypes.h>
#include <sodium.h>

static const char *plan_path(const CuBenchSettings *settings) {
    static const char *const defaults[] = {"bench.toml", "bench.yaml", "bench.yml"};
    if (settings->fixtures.data)
        return settings->fixtures.data;
    for (size_t i = 0; i < CU_LENGTH(defaults); i++)
        if (cu_file_exists(defaults[i]))
            return defaults[i];
    return defaults[0];
}

/* NULL when the flags make sense together. */
static const char *flag_conflict(const CuBench *bench, const CuBenchTasks *tasks) {
    const CuRpcSettings *node = cu_settings(bench->invocation, &cu_rpc_options);
    const CuBenchSettings *settings = &bench->settings;
    if (bench->invocation->operands.count)
        return "cu-bench takes no operands; name the plan with --fixtures";
    if (node->url.data && settings->backend != CU_RPC_BACKEND)
        return "--rpc is for the rpc backend; add --backend rpc";
    if (settings->trace_dir.data && (settings->backend != CU_LITESVM || tasks->search.data))
        return "--trace-dir needs the litesvm backend, and no --search";
    if (settings->trace_dir.data && !settings->trace_dir.length)
        return "--trace-dir is empty; name a folder";
    if (!tasks->search.data && (tasks->runs.known || tasks->seed.known))
        return "--runs and --seed go with --search; a plan has `samples` and `seeds` for its own "
               "runs";
    return tasks->runs.known && !tasks->runs.value ? "--runs must be at least 1" : NULL;
}

static void put_counted(CuBuffer *out, uint64_t count, uint64_t usual, const char *noun) {
    if (count != usual)
        cu_printf(out, ", %" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static bool print_summary(const CuBench *bench) {
    const CuPlan *plan = &bench->plan;
    CuBuffer out = {0};
    cu_printf(&out, "bench plan OK: %zu instruction(s)\n", plan->instruction.count);
    CU_EACH (const CuPlanScenario, scenario, plan->instruction) {
        cu_puts(&out, "  ");
        cu_put_terminal(&out, scenario->scenario);
        cu_puts(&out, ": calls ");
        cu_put_terminal(&out, scenario->step.call.program_id);
        put_counted(&out, scenario->step.call.account.count, 0, "account");
        put_counted(&out, scenario->step.then.count, 0, "further instruction");
        put_counted(&out, cu_step_count(plan, scenario) - 1, 0, "set-up step");
        put_counted(&out, cu_plan_seeds(plan, scenario), 1, "seed");
        put_counted(&out, cu_plan_samples(plan, scenario), 1, "sample");
        cu_puts(&out, scenario->expected == CU_PLAN_FAILURE ? ", expects failure\n" : "\n");
    }
    bool written = cu_write_stdout(bench->invocation->context, cu_buffer_text(&out));
    cu_buffer_free(&out);
    cu_note(bench->invocation->context, CU_NOTE,
            "nothing was run; add --program FILE, or --backend if the plan names its own files");
    return written;
}

static bool check_no_setup(CuContext *context, const CuPlan *plan) {
    CU_EACH (const CuPlanScenario, scenario, plan->instruction)
        if (cu_step_count(plan, scenario) > 1)
            return cu_plan_fail(context, plan, cu_step_at(plan, scenario, 0)->call.line,
                                "the rpc backend only simulates, so `setup` would have no effect; "
                                "use --backend litesvm, with `snapshots` from cu-fetch --accounts");
    return true;
}

static bool list_traced_programs(const CuBench *bench) {
    CuBuffer list = {0};
    CU_EACH (const CuBenchProgram, program, bench->programs)
        cu_printf(&list, "%.*s\n", CU_SHOW(program->path));
    const char *path = cu_program_list_in(bench->invocation->arena, bench->settings.trace_dir);
    bool written = cu_write_file(bench->invocation->context, path, cu_buffer_text(&list));
    cu_buffer_free(&list);
    return written;
}

static bool run_plan(CuBench *bench, const CuBenchTasks *tasks) {
    CuContext *context = bench->invocation->context;
    bool remote = bench->settings.backend == CU_RPC_BACKEND;
    CuWorld world = {context, bench->invocation->arena, &bench->plan,
                     .seed = bench->plan.first_seed};
    bool ready = (!remote || check_no_setup(context, &bench->plan)) &&
                 cu_find_programs(&world, &bench->settings, &bench->programs);
    cu_world_free(&world);
    if (!ready)
        return false;
    CuRunner runner = {bench,
                       .backend = remote ? cu_open_rpc_backend(bench) : cu_open_executor(bench)};
    if (!runner.backend)
        return false;
    bool ran =
        tasks->search.data ? cu_search_scenario(&runner, tasks) : cu_write_bench_capture(&runner);
    cu_runner_free(&runner);
    return ran && (!bench->settings.trace_dir.data || list_traced_programs(bench));
}

static bool run(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    const CuBenchSettings *flags = cu_settings(invocation, &cu_bench_options);
    const CuBenchTasks *tasks = cu_settings(invocation, &cu_bench_task_options);
    if (tasks->set_up)
        return cu_set_up_executor(invocation);
    bool runs = cu_bench_runs(flags) || tasks->search.data;
    CuBench bench = {.invocation = invocation, .settings = *flags};
    bench.settings.backend = flags->backend ? flags->backend : CU_LITESVM;
    bench.payer_rule = flags->backend == CU_RPC_BACKEND ? CU_EXISTING_PAYER : CU_GENERATED_PAYER;
    const char *conflict = flag_conflict(&bench, tasks);
    if (conflict)
        return cu_fail(context, CU_EXIT_USAGE, "%s", conflict);
    if (sodium_init() < 0)
        return cu_fail(context, CU_EXIT_DATA, "libsodium did not start");
    const char *path = plan_path(flags);
    CuValue root;
    bool ready = cu_load_document(context, invocation->arena, path, &root) &&
                 cu_bind_plan(context, invocation->arena, &root, path, &bench.plan) &&
                 cu_check_plan(context, &bench.plan, !runs, bench.payer_rule) &&
                 cu_load_snapshots(context, invocation->arena, &bench.plan, &bench.snapshots) &&
                 (!flags->build || cu_build_programs(invocation, flags));
    if (!ready)
        return false;
    if (runs)
        return run_plan(&bench, tasks);
    return print_summary(&bench);
}

const CuCommand cu_bench_program = {
    .name = "cu-bench",
    .operands = "",
    .summary = "Run a plan of transactions on a Solana runtime, and write their capture.",
    .groups = {&cu_bench_options, &cu_bench_task_options, &cu_rpc_options},
    .run = run,
};
