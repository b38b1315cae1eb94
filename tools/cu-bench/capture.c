/* The capture that cu-parse reads: a line of provenance, then a line for each measurement. */
#include "base/codec.h"
#include "base/number.h"
#include "capture/writer.h"
#include "data/json_writer.h"
#include "io/paths.h"
#include "runner.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static void put_provenance(CuBuffer *line, const CuRunner *runner) {
    const CuBench *bench = runner->bench;
    CuArena *arena = bench->invocation->arena;
    cu_puts(line, "{\"cuProvenance\":{\"runtime\":");
    cu_put_json_string(line, runner->backend->runtime);
    cu_printf(line, ",\"backend\":\"%s\"", cu_enum_name(cu_backend_names, bench->settings.backend));
    if (bench->programs.count)
        cu_printf(line, ",\"program_sha256\":\"%s\",\"program_id\":\"%s\"",
                  cu_sha256(bench->programs.items->elf).hex,
                  cu_address_text(arena, &bench->programs.items->id).data);
    uint64_t seeds = 0;
    CU_EACH (const CuPlanScenario, scenario, bench->plan.instruction)
        seeds = cu_max(seeds, cu_plan_seeds(&bench->plan, scenario));
    cu_printf(line, ",\"seeds\":\"%" PRIu64, bench->plan.first_seed);
    if (seeds > 1)
        cu_printf(line, "..%" PRIu64, bench->plan.first_seed + seeds - 1);
    cu_puts(line, "\"}}\n");
}

static void put_measurement(CuBuffer *line, const CuRunner *runner, const CuRunOutcome *outcome,
                            bool repeat) {
    const CuPlanScenario *scenario = runner->scenario;
    cu_puts(line, "{\"cuScenario\":");
    cu_put_json_string(line, scenario->scenario);
    cu_printf(line, ",\"cuExpected\":\"%s\"%s,\"err\":",
              scenario->expected == CU_PLAN_FAILURE ? "failure" : "success",
              repeat ? ",\"cuLive\":true" : "");
    cu_put_json_value(line, outcome->error ? outcome->error : &(CuValue){0});
    cu_printf(line, ",\"unitsConsumed\":%" PRIu64 ",\"logs\":", outcome->units);
    cu_put_json_value(line, outcome->logs);
    cu_puts(line, ",\"transaction\":[\"");
    cu_put_base64(line, runner->transaction);
    cu_puts(line, "\",\"base64\"]}\n");
}

/* Only then is the spread of a scenario's samples noise. */
static bool repeats_one_input(const CuPlan *plan, const CuPlanScenario *scenario) {
    if (cu_plan_samples(plan, scenario) == 1 || cu_plan_seeds(plan, scenario) > 1)
        return false;
    CU_EACH (const CuPlanScenario, other, plan->instruction)
        if (other != scenario && cu_equal(other->scenario, scenario->scenario))
            return false;
    return true;
}

static bool run_scenario(CuCaptureWriter *capture, CuRunner *runner,
                         const CuPlanScenario *scenario) {
    const CuPlan *plan = &runner->bench->plan;
    bool repeat = repeats_one_input(plan, scenario);
    for (uint64_t seed = 0; seed < cu_plan_seeds(plan, scenario); seed++) {
        if (!cu_prepare_scenario(runner, scenario, plan->first_seed + seed))
            return false;
        CuRunOutcome outcome = {0};
        for (uint64_t sample = 0; sample < cu_plan_samples(plan, scenario); sample++) {
            if (!cu_measure_scenario(runner, &outcome))
                return false;
            put_measurement(&capture->pending, runner, &outcome, repeat);
            if (!cu_flush_some(capture))
                return false;
        }
        cu_note(capture->context, CU_VERBOSE, "%.*s, seed %" PRIu64 ": %" PRIu64 " CU%s",
                CU_SHOW(scenario->scenario), plan->first_seed + seed, outcome.units,
                outcome.error ? ", failed" : "");
    }
    return true;
}

/* The lines wait in a file, so that a run that fails leaves no part of a capture to be gated. */
bool cu_write_bench_capture(CuRunner *runner) {
    const CuPlan *plan = &runner->bench->plan;
    CuContext *context = runner->bench->invocation->context;
    CuCaptureWriter capture = {.context = context, .output = cu_open_temporary_file(context)};
    if (capture.output < 0)
        return false;
    put_provenance(&capture.pending, runner);
    bool ran = true;
    for (size_t i = 0; ran && i < plan->instruction.count; i++) {
        char status[64];
        snprintf(status, sizeof status, "scenario %zu of %zu", i + 1, plan->instruction.count);
        cu_show_progress(context, status);
        ran = run_scenario(&capture, runner, &plan->instruction.items[i]);
    }
    cu_show_progress(context, NULL);
    ran = ran && cu_flush_all(&capture) && lseek(capture.output, 0, SEEK_SET) == 0 &&
          cu_copy_input(context, cu_input_borrow(capture.output, "the capture"), STDOUT_FILENO,
                        "standard output");
    close(capture.output);
    cu_buffer_free(&capture.pending);
    return ran;
}
