/* The worst-case search: a hill climb that also drifts across level ground. */
#include "io/output.h"
#include "knobs.h"
#include "runner.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_RUNS = 1000 };

typedef struct Search {
    CuRunner *runner;
    CuContext *context;
    CuPlanScenario *scenario;
    CuKnobs knobs;
    uint64_t runs;
    uint64_t first_units;
    CuCount highest;
    bool exhausted; /* the most expensive run ran out of compute units */
    uint64_t left_out;
} Search;

static bool find_scenario(Search *search, CuText name) {
    const CuPlan *plan = &search->runner->bench->plan;
    CuNearest nearest = {.wanted = name};
    CU_EACH (CuPlanScenario, scenario, plan->instruction) {
        cu_offer_name(&nearest, scenario->scenario);
        if (!cu_equal(scenario->scenario, name))
            continue;
        if (search->scenario)
            return cu_plan_fail(
                search->context, plan, scenario->step.call.line,
                "a second instruction is named `%s`, and --search needs one; rename it", name.data);
        search->scenario = scenario;
    }
    return search->scenario ||
           cu_plan_fail(search->context, plan, 0, "no scenario is named `%s`; the nearest is `%s`",
                        name.data, nearest.name.data);
}

/* Running out of units is the worst case of all, whatever the plan expects. */
static bool ran_out(const CuRunOutcome *outcome) {
    return outcome->error && (cu_runtime_said(outcome, "exceeded CUs meter") ||
                              cu_runtime_said(outcome, "Computational budget exceeded"));
}

static void judge(Search *search, const CuRunOutcome *outcome) {
    bool as_expected = (outcome->error != NULL) == (search->scenario->expected == CU_PLAN_FAILURE);
    bool counts = as_expected || ran_out(outcome);
    if (!counts)
        search->left_out++;
    if (!counts || outcome->units < search->highest.value) {
        cu_undo_knobs(&search->knobs);
        return;
    }
    if (outcome->units > search->highest.value)
        cu_note(search->context, CU_VERBOSE, "run %" PRIu64 ": %" PRIu64 " CU", search->runs,
                outcome->units);
    search->highest = (CuCount){outcome->units, true};
    search->exhausted = ran_out(outcome);
    cu_keep_knobs(&search->knobs);
}

/* The first run is the plan as written. After it, a failed set-up only rules out that input. */
static bool run_once(Search *search) {
    CuRunner *runner = search->runner;
    CuRunOutcome outcome;
    if (search->runs++)
        cu_turn_knobs(&search->knobs);
    runner->forgiving = search->runs > 1;
    if (cu_prepare_scenario(runner, search->scenario, runner->bench->plan.first_seed) &&
        cu_measure_scenario(runner, &outcome)) {
        if (search->runs == 1)
            search->first_units = outcome.units;
        judge(search, &outcome);
        return true;
    }
    search->left_out++;
    cu_undo_knobs(&search->knobs);
    return search->context->exit == CU_EXIT_OK;
}

static bool print_plan(const Search *search) {
    CuPlan plan = search->runner->bench->plan;
    CuPlanScenario scenario = *search->scenario;
    plan.seeds = plan.samples = scenario.seeds = scenario.samples = (CuCount){0};
    plan.instruction.items = &scenario;
    plan.instruction.count = 1;
    CuBuffer out = {0};
    cu_put_plan(&out, search->runner->bench->invocation->arena, &plan);
    bool written = cu_write_stdout(search->context, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return written;
}

static bool report(const Search *search) {
    const char *name = search->scenario->scenario.data;
    if (!search->highest.known)
        return cu_fail(search->context, CU_EXIT_UNMEASURED,
                       "no run of `%s` had the outcome that it expects; start from values that do",
                       name);
    cu_note(search->context, CU_NOTE,
            "%s: the most expensive of %" PRIu64 " runs took %" PRIu64
            " CU%s; as written it takes %" PRIu64,
            name, search->runs, search->highest.value, search->exhausted ? " and ran out" : "",
            search->first_units);
    if (search->left_out)
        cu_note(search->context, CU_NOTE,
                "%" PRIu64 " of the runs were left out: their set-up failed, or their outcome was "
                "not the expected one",
                search->left_out);
    return print_plan(search);
}

bool cu_search_scenario(CuRunner *runner, const CuBenchTasks *tasks) {
    CuBench *bench = runner->bench;
    Search search = {runner, bench->invocation->context, .knobs = {.random = tasks->seed.value}};
    uint64_t runs = tasks->runs.known ? tasks->runs.value : DEFAULT_RUNS;
    if (!find_scenario(&search, tasks->search))
        return false;
    cu_find_knobs(&search.knobs, bench->invocation->arena, &bench->plan, search.scenario);
    if (!search.knobs.list.count)
        return cu_plan_fail(search.context, &bench->plan, search.scenario->step.call.line,
                            "`%s` has nothing to vary; set `free` to true on a field or a named "
                            "account that it uses",
                            tasks->search.data);
    bool ran = true;
    while (ran && search.runs < runs) {
        char status[96];
        ran = run_once(&search);
        snprintf(status, sizeof status, "run %" PRIu64 " of %" PRIu64 ", highest %" PRIu64 " CU",
                 search.runs, runs, search.highest.value);
        cu_show_progress(search.context, status);
    }
    cu_show_progress(search.context, NULL);
    ran = ran && report(&search);
    cu_knobs_free(&search.knobs);
    return ran;
}
