/* The capture that cu-parse reads: a line of provenance, then a line for each measurement. */
#include "base/codec.h"
#include "base/number.h"
#include "data/json_writer.h"
#include "io/output.h"
#include "runner.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { COPY_BYTES = 64 << 10 };

/* The lines wait in a file, so that a run that fails leaves no part of a capture to be gated. */
typedef struct Capture {
    CuRunner *runner;
    CuContext *context;
    FILE *spool;
    CuBuffer line;
} Capture;

static bool fail_spool(const Capture *capture) {
    return cu_fail(capture->context, CU_EXIT_DATA,
                   "cannot keep the capture in a temporary file: %s; make room in /tmp",
                   strerror(errno));
}

static bool end_line(Capture *capture) {
    cu_putc(&capture->line, '\n');
    size_t length = capture->line.length;
    capture->line.length = 0;
    return fwrite(capture->line.data, 1, length, capture->spool) == length || fail_spool(capture);
}

static bool write_provenance(Capture *capture) {
    const CuBench *bench = capture->runner->bench;
    CuArena *arena = bench->invocation->arena;
    CuBuffer *line = &capture->line;
    cu_puts(line, "{\"cuProvenance\":{\"runtime\":");
    cu_put_json_string(line, capture->runner->backend->runtime);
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
    cu_puts(line, "\"}}");
    return end_line(capture);
}

static bool write_measurement(Capture *capture, const CuRunOutcome *outcome, bool repeat) {
    const CuPlanScenario *scenario = capture->runner->scenario;
    CuBuffer *line = &capture->line;
    cu_puts(line, "{\"cuScenario\":");
    cu_put_json_string(line, scenario->scenario);
    cu_printf(line, ",\"cuExpected\":\"%s\"%s,\"err\":",
              scenario->expected == CU_PLAN_FAILURE ? "failure" : "success",
              repeat ? ",\"cuLive\":true" : "");
    cu_put_json_value(line, outcome->error ? outcome->error : &(CuValue){0});
    cu_printf(line, ",\"unitsConsumed\":%" PRIu64 ",\"logs\":", outcome->units);
    cu_put_json_value(line, outcome->logs);
    cu_puts(line, ",\"transaction\":[\"");
    cu_put_base64(line, capture->runner->transaction);
    cu_puts(line, "\",\"base64\"]}");
    return end_line(capture);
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

static bool run_scenario(Capture *capture, const CuPlanScenario *scenario) {
    CuRunner *runner = capture->runner;
    const CuPlan *plan = &runner->bench->plan;
    bool repeat = repeats_one_input(plan, scenario);
    for (uint64_t seed = 0; seed < cu_plan_seeds(plan, scenario); seed++) {
        if (!cu_prepare_scenario(runner, scenario, plan->first_seed + seed))
            return false;
        CuRunOutcome outcome = {0};
        for (uint64_t sample = 0; sample < cu_plan_samples(plan, scenario); sample++)
            if (!cu_measure_scenario(runner, &outcome) ||
                !write_measurement(capture, &outcome, repeat))
                return false;
        cu_note(capture->context, CU_VERBOSE, "%.*s, seed %" PRIu64 ": %" PRIu64 " CU%s",
                CU_SHOW(scenario->scenario), plan->first_seed + seed, outcome.units,
                outcome.error ? ", failed" : "");
    }
    return true;
}

static bool publish(Capture *capture) {
    if (fseek(capture->spool, 0, SEEK_SET) != 0)
        return fail_spool(capture);
    char *block = cu_buffer_room(&capture->line, COPY_BYTES);
    for (size_t got; (got = fread(block, 1, COPY_BYTES, capture->spool)) > 0;)
        if (!cu_write_stdout(capture->context, (CuText){block, got}))
            return false;
    return !ferror(capture->spool) || fail_spool(capture);
}

bool cu_write_bench_capture(CuRunner *runner) {
    const CuPlan *plan = &runner->bench->plan;
    Capture capture = {runner, runner->bench->invocation->context, .spool = tmpfile()};
    if (!capture.spool)
        return fail_spool(&capture);
    bool ran = write_provenance(&capture);
    for (size_t i = 0; ran && i < plan->instruction.count; i++) {
        char status[64];
        snprintf(status, sizeof status, "scenario %zu of %zu", i + 1, plan->instruction.count);
        cu_show_progress(capture.context, status);
        ran = run_scenario(&capture, &plan->instruction.items[i]);
    }
    cu_show_progress(capture.context, NULL);
    ran = ran && publish(&capture);
    fclose(capture.spool);
    cu_buffer_free(&capture.line);
    return ran;
}
