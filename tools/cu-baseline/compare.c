#include "compare.h"

#include "base/figures.h"
#include "base/number.h"
#include "budget_keys.h"
#include "doubts.h"
#include "measured_builds.h"
#include "model/histogram.h"
#include "model/noise.h"
#include "model/policy.h"
#include "model/provenance.h"
#include "record/verdict.h"
#include "replacements.h"
#include "test_results.h"

/* What is unknown can fail, since its figures are lower bounds, and cannot pass. */
static void check_limits(const CuComparing *comparing, bool can_pass) {
    CuScenario *scenario = comparing->scenario;
    uint64_t cu = cu_min(comparing->sides->old->actual_units, scenario->state->costs.max);
    CuCostPair unchanged = cu_pair_of_figures(cu, cu);
    CU_EACH (const CuLimit, limit, comparing->limits) {
        const CuCostPair *pair =
            cu_worst_pair(limit, comparing->matchings[limit->measure].pairing.pairs);
        CuPolicyResult result = cu_check_pair(comparing->arena, limit, scenario->policy.statistic,
                                              pair ? pair : &unchanged);
        if (result.status == CU_STATUS_FAIL || can_pass)
            cu_add_regression_result(comparing->arena, scenario, result);
    }
}

static bool is_certain_fall(const CuComparing *comparing, const CuCostPair *pair) {
    if (pair->guessed || pair->slack)
        return false;
    return !comparing->scenario->baseline_comparison->noise_tolerated ||
           -(double)pair->change > cu_pda_chance(CU_FOUR_SEARCHES, (double)pair->before.count,
                                                 (double)pair->after.count);
}

/* The largest fall of a total that is beyond a limit. NULL when there is none, or anything rose. */
static const CuCostPair *greatest_fall(const CuComparing *comparing) {
    const CuCostPair *greatest = NULL;
    CU_EACH (const CuCostPair, pair, comparing->matchings[CU_MEASURE_TOTAL].pairing.pairs) {
        if (pair->change > 0)
            return NULL;
        if (!is_certain_fall(comparing, pair) || (greatest && greatest->change <= pair->change))
            continue;
        CU_EACH (const CuLimit, limit, comparing->limits)
            if (cu_is_over_limit(limit, pair->before.cu, -pair->change))
                greatest = pair;
    }
    return comparing->scenario->status < CU_STATUS_UNKNOWN ? greatest : NULL;
}

static void check_staleness(const CuComparing *comparing, CuComparison *comparison) {
    CuArena *arena = comparing->arena;
    CuScenario *scenario = comparing->scenario;
    const CuFingerprint *old = &comparing->sides->old->fingerprint;
    const CuFingerprint *new = &scenario->fingerprint;
    CuTexts *reasons = &comparison->stale_reasons;
    if (cu_provenance_differs(old->scenario_hash, new->scenario_hash))
        cu_add_text(arena, reasons, "the scenario's match rule or expected outcome changed");
    if (cu_provenance_differs(old->fixture_hash, new->fixture_hash))
        cu_add_text(arena, reasons, "its fixture files changed");
    if (cu_provenance_differs(old->config_hash, new->config_hash))
        cu_add_text(arena, reasons, "the config or flags now pick its samples another way");
    if (cu_provenance_differs(old->runtime, new->runtime))
        cu_add_text(arena, reasons, "the runtime changed from %.*s to %.*s", CU_SHOW(old->runtime),
                    CU_SHOW(new->runtime));
    comparison->program_changed =
        cu_provenance_differs(old->program_binary_hash, new->program_binary_hash);
    CU_EACH (const CuTestSamples, test, comparing->sides->old->roster.tests)
        comparison->program_changed |= cu_programs_changed(&comparing->sides->baseline->builds,
                                                           test, &comparing->sides->new->roster);
    if (reasons->count && cu_is_on(scenario->policy.fail_on_stale_baseline, false))
        cu_add_verdict(
            arena, &scenario->verdicts, CU_EXIT_BASELINE,
            cu_join(arena, CU_TEXT("the baseline is stale, and fail_on_stale_baseline is set: "),
                    reasons->items[0]));
}

static void note_resolution(const CuComparing *comparing, CuComparison *comparison) {
    const CuScenario *scenario = comparing->scenario;
    CuStatistic statistic = scenario->policy.statistic;
    uint64_t dropped_bits =
        cu_max(comparing->sides->old->costs->dropped_bits, scenario->state->costs.dropped_bits);
    bool by_name = cu_roster_has_all(&scenario->state->roster, &scenario->state->costs) &&
                   comparison->test.length;
    bool uses_histogram =
        statistic ? statistic == CU_STATISTIC_MEDIAN || statistic == CU_STATISTIC_P95 : !by_name;
    if (dropped_bits && uses_histogram)
        cu_add_text(
            comparing->arena, &comparison->notes,
            "there are over 1,024 distinct costs, so all but the ends are compared to within %s CU",
            cu_grouped((uint64_t)1 << dropped_bits).text);
}

static uint64_t excused_samples(const CuComparing *comparing) {
    uint64_t samples = 0;
    CU_EACH (const CuTestSamples, test, comparing->sides->old->roster.tests)
        if (cu_is_excused(comparing->sides, test->name))
            samples = cu_add(samples, cu_count_samples(&test->samples));
    return samples;
}

static void compare_setups(const CuComparing *comparing, CuComparison *comparison) {
    const CuBaselineEntry *old = comparing->sides->old;
    CuScenario *scenario = comparing->scenario;
    comparison->baseline_name = old->former_name;
    if (old->costs) {
        check_staleness(comparing, comparison);
        note_resolution(comparing, comparison);
        comparison->baseline_samples =
            cu_count(cu_subtract(old->costs->count, excused_samples(comparing)));
        if (cu_coverage_changed(scenario))
            cu_worsen(&scenario->status, CU_STATUS_WARN);
    } else {
        comparison->legacy = true;
        cu_add_text(comparing->arena, &comparison->notes,
                    "cu-profiler wrote this baseline, so the sum of logged CU is compared; a new "
                    "`cu-ci baseline save` gives blame");
    }
    comparison->matched = !comparison->stale_reasons.count;
}

static void show_pair(const CuComparing *comparing, CuChoice choice, CuComparison *comparison) {
    const CuTestMatch *test = cu_test_of_choice(comparing, choice);
    cu_blame_choice(comparing, choice, comparison);
    if (!test)
        return;
    comparison->test = test->name;
    comparison->test_changed = comparison->delta_units && cu_is_test_the_cause(comparing, test);
}

static CuMatching match(const CuComparing *comparing, CuMeasure measure) {
    const CuPolicy *policy = &comparing->scenario->policy;
    CuMatching matching = cu_match_samples(comparing->arena, policy, measure, comparing->sides,
                                           comparing->scenario->state);
    if (!policy->statistic)
        cu_doubt_replacements(comparing->arena, policy, measure, comparing->sides, &matching);
    return matching;
}

void cu_compare_scenario(CuArena *arena, const CuSides *sides, const CuFailures *failures,
                         CuScenario *scenario) {
    const CuPolicy *policy = &scenario->policy;
    CuComparing comparing = {.arena = arena,
                             .sides = sides,
                             .failures = failures,
                             .scenario = scenario,
                             .limits = cu_regression_limits(arena, policy)};
    CuMatching *totals = &comparing.matchings[CU_MEASURE_TOTAL];
    CuMatching *own = &comparing.matchings[CU_MEASURE_OWN];
    *totals = match(&comparing, CU_MEASURE_TOTAL);
    if (policy->max_self_regression_pct.known)
        *own = match(&comparing, CU_MEASURE_OWN);
    CuComparison *comparison = scenario->baseline_comparison = CU_NEW(arena, CuComparison);
    comparison->noise_tolerated = totals->noise_tolerated;
    comparison->needs_luck = sides->is_saved ? totals->only_run_lacks_luck : totals->lacks_luck;
    comparison->against_capture = !sides->is_saved;
    cu_excuse_keys_over_budget(arena, totals, scenario);
    bool any_fails = cu_judge_tests(&comparing);

    CuChoice choice = cu_choose_pair(&comparing, totals->pairing.pairs, own->pairing.pairs);
    if (!choice.over_limit && !any_fails && !scenario->unknown_reason.length)
        cu_raise_doubt(&comparing, comparison);
    check_limits(&comparing,
                 !any_fails && !comparison->ambiguous && !scenario->unknown_reason.length);
    CuText failing_test = cu_check_outcomes(arena, failures, "approve it", scenario);

    const CuCostPair *fall = greatest_fall(&comparing);
    comparison->improved = fall != NULL;
    if (fall)
        choice = (CuChoice){.pair = fall};
    /* A call that now fails is the news, unless another is over its limit. */
    if (any_fails && !choice.over_limit)
        choice.pair = NULL;
    if (choice.pair && !comparison->ambiguous) {
        show_pair(&comparing, choice, comparison);
    } else if (!comparison->ambiguous) {
        comparison->baseline_units = sides->old->actual_units;
        comparison->current_units = scenario->measurement.total_cu.value;
        comparison->test = failing_test;
        comparison->unpaired = true;
    }
    compare_setups(&comparing, comparison);
}
