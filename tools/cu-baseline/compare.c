#include "compare.h"

#include "base/figures.h"
#include "base/number.h"
#include "budget_keys.h"
#include "model/noise.h"
#include "model/policy.h"
#include "model/provenance.h"
#include "model/spread.h"
#include "program_sets.h"
#include "record/verdict.h"
#include "regression.h"

typedef struct Comparing {
    CuArena *arena;
    const CuSides *sides;
    const CuFailures *failures;
    CuScenario *scenario;
    CuRegressionLimits limits;
    CuMatching matchings[CU_MEASURE_COUNT]; /* the second only when a limit needs it */
} Comparing;

/* The pairs of the test at this index. A matching that no limit needs has none. */
static CuCostPairs pairs_of_test(const CuMatching *matching, size_t index) {
    if (index >= matching->tests.count)
        return (CuCostPairs){0};
    const CuTestMatch *test = &matching->tests.items[index];
    if (test->first_pair == test->end_pair)
        return (CuCostPairs){0};
    return (CuCostPairs){matching->pairing.pairs.items + test->first_pair,
                         test->end_pair - test->first_pair, 0};
}

/* A guess is worth showing only when it is over the limit, or is all that there is. */
static bool is_worse(const CuLimit *limit, const CuCostPair *pair, const CuCostPair *other) {
    bool over = cu_breaks_limit(limit, pair);
    if (over != cu_breaks_limit(limit, other))
        return over;
    if (pair->guessed != other->guessed)
        return other->guessed;
    if (cu_strain(limit, pair) != cu_strain(limit, other))
        return cu_strain(limit, pair) > cu_strain(limit, other);
    return pair->after.cu > other->after.cu;
}

/* NULL when there are none. */
static const CuCostPair *worst_pair(const CuLimit *limit, CuCostPairs pairs) {
    const CuCostPair *worst = NULL;
    CU_EACH (const CuCostPair, pair, pairs)
        if (!worst || is_worse(limit, pair, worst))
            worst = pair;
    return worst;
}

/* When no limit is broken, a change comes before none, and then the higher cost. */
static bool says_more(const CuCostPair *pair, const CuCostPair *other) {
    if (pair->guessed != other->guessed)
        return other->guessed;
    if ((pair->change == 0) != (other->change == 0))
        return pair->change != 0;
    return pair->after.cu > other->after.cu;
}

/* The pair that stands for a scenario or a test. */
typedef struct Choice {
    const CuCostPair *pair; /* NULL when nothing was paired */
    CuMeasure measure;
    bool over_limit;
} Choice;

static Choice choose_pair(const Comparing *comparing, CuCostPairs totals, CuCostPairs own) {
    Choice choice = {0};
    double most_strain = 0;
    CU_EACH (const CuLimit, limit, comparing->limits) {
        const CuCostPair *pair = worst_pair(limit, limit->measure == CU_MEASURE_OWN ? own : totals);
        if (pair && cu_breaks_limit(limit, pair) && cu_strain(limit, pair) > most_strain) {
            choice = (Choice){pair, limit->measure, true};
            most_strain = cu_strain(limit, pair);
        }
    }
    CU_EACH (const CuCostPair, pair, totals)
        if (!choice.over_limit && (!choice.pair || says_more(pair, choice.pair)))
            choice.pair = pair;
    return choice;
}

/* A histogram of own shares does not say what each sample cost in all, but a kept sample may. */
static uint64_t total_of(const CuBaselineEntry *entry, CuMeasure measure, const CuLot *lot) {
    if (lot->set)
        return lot->set->cu;
    if (measure == CU_MEASURE_OWN)
        CU_EACH (const CuBaselineSample, sample, entry->samples)
            if (sample->own_cu.known && sample->own_cu.value == lot->cu)
                return sample->cu;
    return lot->cu;
}

static void blame_choice(const Comparing *comparing, Choice choice, CuComparison *comparison) {
    const CuCostPair *pair = choice.pair;
    uint64_t difference = (uint64_t)cu_change(pair->before.cu, pair->after.cu);
    CuSamplePair samples = {total_of(comparing->sides->old, choice.measure, &pair->before),
                            total_of(comparing->sides->new, choice.measure, &pair->after),
                            pair->before.set, pair->after.set,
                            (int64_t)(difference - (uint64_t)pair->change)};
    /* The pair may be of own shares, and the luck of the whole samples includes their callees'. */
    if (pair->without_luck && samples.old_set && samples.new_set)
        samples.noise = cu_change(samples.old_set->luck.value, samples.new_set->luck.value);
    cu_blame(comparing->arena, comparing->sides, &samples, comparison);
}

/* NULL when the pair is of no test. */
static const CuTestMatch *test_of(const Comparing *comparing, Choice choice) {
    const CuMatching *matching = &comparing->matchings[choice.measure];
    size_t index = (size_t)(choice.pair - matching->pairing.pairs.items);
    CU_EACH (const CuTestMatch, test, matching->tests)
        if (index >= test->first_pair && index < test->end_pair)
            return test;
    return NULL;
}

/* A pair that is over a limit or not, depending on luck that is not known. */
static Choice find_unsettled(const Comparing *comparing, CuCostPairs totals, CuCostPairs own) {
    Choice choice = {0};
    CU_EACH (const CuLimit, limit, comparing->limits)
        CU_EACH (const CuCostPair, pair, *(limit->measure == CU_MEASURE_OWN ? &own : &totals))
            if (pair->slack && cu_may_break_limit(limit, pair) &&
                (!choice.pair || pair->change > choice.pair->change))
                choice = (Choice){pair, limit->measure, false};
    return choice;
}

/* Fewer calls succeed, and more fail. `test` is absent for the samples that have none. */
static bool now_fails(const Comparing *comparing, CuText test, CuOutcomes before,
                      CuOutcomes after) {
    return after.succeeded < before.succeeded &&
           (after.failed > before.failed ||
            cu_fails_elsewhere(comparing->arena, comparing->failures, comparing->sides->old, test));
}

static bool is_failing(const Comparing *comparing, const CuTestMatch *test) {
    if (!test->before || test->before->pooled || (test->after && test->after->pooled))
        return false;
    return now_fails(comparing, test->name, cu_outcomes_of(test->before),
                     test->after ? cu_outcomes_of(test->after) : (CuOutcomes){0});
}

static CuCount highest_cost(const CuTestSamples *test) {
    return test && test->samples.count ? cu_count(cu_highest_cost(&test->samples)) : (CuCount){0};
}

/* Both sides may have it all the same, when a statistic or a histogram is what is compared. */
static CuTestChange change_without_pair(const CuTestMatch *test) {
    if (!cu_has_samples(test->before))
        return CU_TEST_NEW;
    return cu_has_samples(test->after) ? CU_TEST_NOT_COMPARED : CU_TEST_REMOVED;
}

static CuCount charged(const Comparing *comparing, Choice choice, const CuLot *lot) {
    const CuSides *sides = comparing->sides;
    return cu_count(
        total_of(lot == &choice.pair->before ? sides->old : sides->new, choice.measure, lot));
}

static bool is_cause(const Comparing *comparing, const CuTestMatch *test) {
    return test->footing.same_programs &&
           !cu_provenance_differs(comparing->sides->old->fingerprint.runtime,
                                  comparing->scenario->fingerprint.runtime);
}

static void describe_pair(const Comparing *comparing, Choice choice, CuTestResult *result) {
    CuComparison found = {0};
    blame_choice(comparing, choice, &found);
    result->delta_units = found.delta_units;
    result->noise_units = found.noise_units;
    result->over_limit = choice.over_limit;
    result->blame = found.blame;
    result->stretches = found.stretches;
    result->functions = found.functions;
    result->code = found.code;
}

static CuTestResult judge_test(const Comparing *comparing, size_t index) {
    const CuTestMatch *test = &comparing->matchings[CU_MEASURE_TOTAL].tests.items[index];
    CuTestResult result = {.name = test->name,
                           .baseline_name = test->before ? test->before->former_name : (CuText){0},
                           .has_no_partner = cu_is_new_test(comparing->sides->partners, test->name),
                           .samples = test->after ? cu_count_samples(&test->after->samples) : 0,
                           .baseline_units = highest_cost(test->before),
                           .current_units = highest_cost(test->after),
                           .accounts_changed = test->footing.other_accounts};
    CuCostPairs totals = pairs_of_test(&comparing->matchings[CU_MEASURE_TOTAL], index);
    CuCostPairs own = pairs_of_test(&comparing->matchings[CU_MEASURE_OWN], index);
    Choice choice = choose_pair(comparing, totals, own);
    Choice unsettled = find_unsettled(comparing, totals, own);
    if (!choice.pair) {
        result.change = change_without_pair(test);
    } else if (unsettled.pair && !choice.over_limit) {
        result.change = CU_TEST_IN_DOUBT;
        choice = unsettled;
    } else if (!choice.pair->change) {
        result.change = CU_TEST_SAME;
        result.noise_units = cu_change(choice.pair->before.cu, choice.pair->after.cu);
    } else {
        result.change = CU_TEST_CHANGED;
        result.test_changed = is_cause(comparing, test);
        describe_pair(comparing, choice, &result);
    }
    if (choice.pair) {
        result.baseline_units = charged(comparing, choice, &choice.pair->before);
        result.current_units = charged(comparing, choice, &choice.pair->after);
    }
    if (is_failing(comparing, test))
        result.change = CU_TEST_NOW_FAILS;
    return result;
}

static void judge_tests(const Comparing *comparing) {
    size_t count = comparing->matchings[CU_MEASURE_TOTAL].tests.count;
    if (!count)
        return;
    CuTestResults results = {cu_arena_array(comparing->arena, count, sizeof(CuTestResult)), 0,
                             count};
    for (size_t i = 0; i < count; i++) {
        CuTestResult result = judge_test(comparing, i);
        if ((result.baseline_units.known || result.current_units.known) &&
            !cu_is_excused(comparing->sides, result.name))
            results.items[results.count++] = result;
    }
    comparing->scenario->tests = results;
}

/* Why the samples may hide a regression. */
typedef struct Doubt {
    CuText reason; /* absent when they cannot */
    CuText test;   /* with the next two, the pair that it is about, if it is about one test's */
    uint64_t before;
    uint64_t after;
} Doubt;

static Doubt doubt_about(const Comparing *comparing, CuText reason, CuText test, Choice choice) {
    return (Doubt){reason, test, charged(comparing, choice, &choice.pair->before).value,
                   charged(comparing, choice, &choice.pair->after).value};
}

static Doubt find_doubt(const Comparing *comparing) {
    const CuMatching *totals = &comparing->matchings[CU_MEASURE_TOTAL];
    if (now_fails(comparing, (CuText){0}, totals->nameless_before, totals->nameless_after))
        return (Doubt){
            .reason = CU_TEXT(
                "fewer of its calls succeed than in the baseline, and more fail: either a call "
                "now fails, or the tests changed. " CU_NAMELESS_CURE)};
    Choice unsettled = find_unsettled(comparing, totals->pairing.pairs,
                                      comparing->matchings[CU_MEASURE_OWN].pairing.pairs);
    if (unsettled.pair) {
        const CuTestMatch *test = test_of(comparing, unsettled);
        CuText name = test ? test->name : (CuText){0};
        bool saved_without_luck = comparing->sides->is_saved && totals->baseline_lacks_luck;
        return doubt_about(
            comparing,
            cu_describe_unknown_luck(comparing->arena, name, unsettled.pair, saved_without_luck),
            name, unsettled);
    }
    CU_EACH (const CuLimit, limit, comparing->limits)
        CU_EACH (const CuDoubt, doubt, comparing->matchings[limit->measure].pairing.doubts)
            if (cu_may_break_limit(limit, &doubt->harsh))
                return doubt_about(comparing, cu_describe_doubt(comparing->arena, limit, doubt),
                                   doubt->test, (Choice){&doubt->harsh, limit->measure, false});
    return (Doubt){0};
}

static void raise_doubt(const Comparing *comparing, const Doubt *doubt, CuComparison *comparison) {
    CuScenario *scenario = comparing->scenario;
    comparison->ambiguous = true;
    comparison->test = doubt->test;
    comparison->baseline_units =
        doubt->test.length ? doubt->before : comparing->sides->old->actual_units;
    comparison->current_units =
        doubt->test.length ? doubt->after : scenario->measurement.total_cu.value;
    cu_worsen(&scenario->status, CU_STATUS_UNKNOWN);
    /* An unknown_reason would be exit 3 under a budget too, which this does not put in doubt. */
    if (cu_is_on(scenario->policy.fail_on_regression, true))
        scenario->unknown_reason = doubt->reason;
    else
        *CU_APPEND(comparing->arena, comparison->notes) = doubt->reason;
}

/* What is unknown can fail, since its figures are lower bounds, and cannot pass. */
static void check_limits(const Comparing *comparing, const CuCostPair *unchanged) {
    const CuScenario *scenario = comparing->scenario;
    bool can_pass = !scenario->unknown_reason.length && !scenario->baseline_comparison->ambiguous;
    CU_EACH (const CuLimit, limit, comparing->limits) {
        const CuCostPair *pair =
            worst_pair(limit, comparing->matchings[limit->measure].pairing.pairs);
        CuPolicyResult result = cu_check_pair(comparing->arena, limit, scenario->policy.statistic,
                                              pair ? pair : unchanged);
        if (result.status == CU_STATUS_FAIL || can_pass)
            cu_add_regression_result(comparing->arena, comparing->scenario, result);
    }
}

static bool is_certain_fall(const Comparing *comparing, const CuCostPair *pair) {
    if (pair->guessed || pair->slack)
        return false;
    return !comparing->scenario->baseline_comparison->noise_tolerated ||
           -(double)pair->change > cu_pda_chance(CU_FOUR_SEARCHES, (double)pair->before.count,
                                                 (double)pair->after.count);
}

/* The largest fall of a total that is beyond a limit. NULL when there is none, or anything rose. */
static const CuCostPair *greatest_fall(const Comparing *comparing) {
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

static void check_staleness(const Comparing *comparing, CuComparison *comparison) {
    CuArena *arena = comparing->arena;
    CuScenario *scenario = comparing->scenario;
    const CuFingerprint *old = &comparing->sides->old->fingerprint;
    const CuFingerprint *new = &scenario->fingerprint;
    CuTexts *reasons = &comparison->stale_reasons;
    if (cu_provenance_differs(old->scenario_hash, new->scenario_hash))
        cu_add_remark(arena, reasons, "the scenario's match rule or expected outcome changed");
    if (cu_provenance_differs(old->fixture_hash, new->fixture_hash))
        cu_add_remark(arena, reasons, "its fixture files changed");
    if (cu_provenance_differs(old->config_hash, new->config_hash))
        cu_add_remark(arena, reasons, "the config or flags now pick its samples another way");
    if (cu_provenance_differs(old->runtime, new->runtime))
        cu_add_remark(arena, reasons, "the runtime changed from %.*s to %.*s",
                      CU_SHOW(old->runtime), CU_SHOW(new->runtime));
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

static void note_resolution(const Comparing *comparing, CuComparison *comparison) {
    const CuScenario *scenario = comparing->scenario;
    CuStatistic statistic = scenario->policy.statistic;
    uint64_t dropped_bits =
        cu_max(comparing->sides->old->costs->dropped_bits, scenario->state->costs.dropped_bits);
    bool by_name = cu_roster_has_all(&scenario->state->roster, &scenario->state->costs) &&
                   comparison->test.length;
    bool uses_histogram =
        statistic ? statistic == CU_STATISTIC_MEDIAN || statistic == CU_STATISTIC_P95 : !by_name;
    if (dropped_bits && uses_histogram)
        cu_add_remark(
            comparing->arena, &comparison->notes,
            "there are over 1,024 distinct costs, so all but the ends are compared to within %s CU",
            cu_grouped((uint64_t)1 << dropped_bits).text);
}

static uint64_t excused_samples(const Comparing *comparing) {
    uint64_t samples = 0;
    CU_EACH (const CuTestSamples, test, comparing->sides->old->roster.tests)
        if (cu_is_excused(comparing->sides, test->name))
            samples = cu_add(samples, cu_count_samples(&test->samples));
    return samples;
}

static void compare_setups(const Comparing *comparing, CuComparison *comparison) {
    const CuBaselineEntry *old = comparing->sides->old;
    CuScenario *scenario = comparing->scenario;
    if (!cu_equal(old->name, scenario->name))
        comparison->baseline_name = old->name;
    if (old->costs) {
        check_staleness(comparing, comparison);
        note_resolution(comparing, comparison);
        comparison->baseline_samples =
            cu_count(cu_subtract(old->costs->count, excused_samples(comparing)));
        if (cu_coverage_changed(scenario))
            cu_worsen(&scenario->status, CU_STATUS_WARN);
    } else {
        comparison->legacy = true;
        cu_add_remark(comparing->arena, &comparison->notes,
                      "cu-profiler wrote this baseline, so the sum of logged CU is compared; a new "
                      "`cu-ci baseline save` gives blame");
    }
    comparison->matched = !comparison->stale_reasons.count;
}

static void show_pair(const Comparing *comparing, Choice choice, CuComparison *comparison) {
    const CuTestMatch *test = test_of(comparing, choice);
    blame_choice(comparing, choice, comparison);
    if (!test)
        return;
    comparison->test = test->name;
    comparison->test_changed = comparison->delta_units && is_cause(comparing, test);
}

void cu_compare_scenario(CuArena *arena, const CuSides *sides, const CuFailures *failures,
                         CuScenario *scenario) {
    const CuPolicy *policy = &scenario->policy;
    Comparing comparing = {.arena = arena,
                           .sides = sides,
                           .failures = failures,
                           .scenario = scenario,
                           .limits = cu_regression_limits(arena, policy)};
    CuMatching *totals = &comparing.matchings[CU_MEASURE_TOTAL];
    CuMatching *own = &comparing.matchings[CU_MEASURE_OWN];
    *totals = cu_match_samples(arena, policy, CU_MEASURE_TOTAL, sides, scenario->state);
    if (policy->max_self_regression_pct.known)
        *own = cu_match_samples(arena, policy, CU_MEASURE_OWN, sides, scenario->state);
    CuComparison *comparison = scenario->baseline_comparison = CU_NEW(arena, CuComparison);
    comparison->noise_tolerated = totals->noise_tolerated;
    comparison->needs_luck =
        totals->needs_luck && !(sides->is_saved && totals->baseline_lacks_luck);
    cu_excuse_keys_over_budget(arena, totals, scenario);
    judge_tests(&comparing);

    Choice choice = choose_pair(&comparing, totals->pairing.pairs, own->pairing.pairs);
    Doubt doubt = find_doubt(&comparing);
    if (doubt.reason.length && !choice.over_limit && !scenario->unknown_reason.length)
        raise_doubt(&comparing, &doubt, comparison);
    uint64_t cu = cu_min(sides->old->actual_units, scenario->state->costs.max);
    CuCostPair unchanged = {.before.cu = cu, .after.cu = cu};
    check_limits(&comparing, &unchanged);
    CuText failing_test = cu_check_outcomes(arena, failures, "approve it", scenario);

    const CuCostPair *fall = greatest_fall(&comparing);
    comparison->improved = fall != NULL;
    if (fall)
        choice = (Choice){.pair = fall};
    if (choice.pair && !comparison->ambiguous) {
        show_pair(&comparing, choice, comparison);
    } else if (!comparison->ambiguous) {
        comparison->baseline_units = sides->old->actual_units;
        comparison->current_units = scenario->measurement.total_cu.value;
        comparison->unpaired = true;
    }
    if (failing_test.length && !comparison->delta_units && !comparison->ambiguous)
        comparison->test = failing_test;

    compare_setups(&comparing, comparison);
}
