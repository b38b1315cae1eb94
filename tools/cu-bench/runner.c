#include "runner.h"

#include <inttypes.h>

bool cu_runtime_said(const CuRunOutcome *outcome, const char *words) {
    CU_EACH (const CuValue, line, outcome->logs->items)
        if (!cu_starts(line->text, CU_MESSAGE_PREFIX) && cu_contains(line->text, words))
            return true;
    return false;
}

static bool fail_step(CuRunner *runner, const CuPlanStep *step, const CuRunOutcome *outcome,
                      const char *what, const char *fix) {
    if (runner->forgiving && outcome->error)
        return false;
    CuContext *context = runner->bench->invocation->context;
    CuBuffer cause = {0};
    if (outcome->error)
        cu_put_json_value(&cause, outcome->error);
    else
        cu_puts(&cause, "the reply lacks them");
    if (outcome->logs)
        CU_EACH (const CuValue, line, outcome->logs->items)
            cu_note(context, CU_NOTE, "%.*s", CU_SHOW(line->text));
    cu_set_error(context, CU_EXIT_UNMEASURED, "%s:%" PRIu64 ": `%.*s`: %s: %.*s; %s",
                 runner->bench->plan.path, step->call.line, CU_SHOW(runner->scenario->scenario),
                 what, CU_SHOW(cause), fix);
    cu_buffer_free(&cause);
    return false;
}

static bool run_step(CuRunner *runner, const CuPlanStep *step, CuText transaction,
                     CuRunOutcome *outcome) {
    bool measured = step == &runner->scenario->step;
    const CuValue *result = NULL;
    cu_arena_reset(&runner->outcome_arena);
    if (!runner->backend->run(runner->backend, &runner->outcome_arena, transaction,
                              measured ? runner->scenario : NULL, &result))
        return false;
    CuCount units = cu_count_in(result, "unitsConsumed");
    *outcome =
        (CuRunOutcome){cu_value_get(result, "err"), cu_value_get(result, "logs"), units.value};
    bool logged = outcome->logs && outcome->logs->kind == CU_VALUE_LIST;
    /* Such a failure says nothing of the program, and must not pass for an expected one. */
    if (outcome->error &&
        (!logged || !outcome->logs->items.count || cu_runtime_said(outcome, "Program is not ")))
        return fail_step(
            runner, step, outcome, "the runtime refused the transaction",
            "check that its payer holds SOL and that this runtime can load its programs");
    if (!logged || !units.known)
        return fail_step(runner, step, outcome, "no logs or compute units", "use another node");
    return measured || !outcome->error ||
           fail_step(runner, step, outcome, "a set-up step failed", "its log is above");
}

bool cu_prepare_scenario(CuRunner *runner, const CuPlanScenario *scenario, uint64_t seed) {
    const CuBench *bench = runner->bench;
    CuWorld world = {bench->invocation->context, &runner->trial_arena, &bench->plan, .seed = seed};
    CuTrial trial;
    cu_arena_reset(world.arena);
    runner->scenario = scenario;
    bool built = cu_build_trial(&world, scenario, bench->payer_rule, &trial);
    cu_world_free(&world);
    if (!built || !runner->backend->reset(runner->backend, world.arena, &trial))
        return false;
    size_t last = trial.transactions.count - 1;
    runner->transaction = trial.transactions.items[last];
    for (size_t i = 0; i < last; i++) {
        CuRunOutcome outcome;
        if (!run_step(runner, cu_step_at(world.plan, scenario, i), trial.transactions.items[i],
                      &outcome))
            return false;
    }
    return true;
}

bool cu_measure_scenario(CuRunner *runner, CuRunOutcome *outcome) {
    return run_step(runner, &runner->scenario->step, runner->transaction, outcome);
}

void cu_runner_free(CuRunner *runner) {
    runner->backend->close(runner->backend);
    cu_arena_free(&runner->trial_arena);
    cu_arena_free(&runner->outcome_arena);
}
