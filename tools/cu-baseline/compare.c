#include "compare.h"

#include "base/figures.h"
#include "base/number.h"
#include "model/noise.h"
#include "model/policy.h"
#include "model/provenance.h"
#include "model/spread.h"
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
    bool over = cu_is_over_limit(limit, pair->before.cu, pair->change);
    if (over != cu_is_over_limit(limit, other->before.cu, other->change))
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
        if (pair && cu_is_over_limit(limit, pair->before.cu, pair->change) &&
            cu_strain(limit, pair) > most_strain) {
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
    cu_blame(comparing->arena, comparing->sides, &samples, comparison);
}

static CuText test_of(const Comparing *comparing, Choice choice) {
    const CuMatching *matching = &comparing->matchings[choice.measure];
    size_t index = (size_t)(choice.pair - matching->pairing.pairs.items);
    CU_EACH (const CuTestMatch, test, matching->tests)
        if (index >= test->first_pair && index < test->end_pair)
            return test->name;
    return (CuText){0};
}

/* Fewer calls succeed, and more fail. `test` is absent for the samples that have none. */
static bool now_fails(const Comparing *comparing, CuText test, CuOutcomes before,
                      CuOutcomes after) {
    return after.succeeded < before.succeeded &&
           (after.failed > before.failed ||
            cu_fails_before_its_name(comparing->arena, comparing->failures,
                                     comparing->scenario->program_id, test));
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

static CuTestResult judge_test(const Comparing *comparing, size_t index) {
    const CuTestMatch *test = &comparing->matchings[CU_MEASURE_TOTAL].tests.items[index];
    CuTestResult result = {.name = test->name,
                           .samples = test->after ? cu_count_samples(&test->after->samples) : 0,
                           .baseline_units = highest_cost(test->before),
                           .current_units = highest_cost(test->after),
                           .accounts_changed = test->accounts_changed};
    Choice choice =
        choose_pair(comparing, pairs_of_test(&comparing->matchings[CU_MEASURE_TOTAL], index),
                    pairs_of_test(&comparing->matchings[CU_MEASURE_OWN], index));
    if (!choice.pair) {
        result.change = change_without_pair(test);
    } else if (!choice.pair->change) {
        result.change = CU_TEST_SAME;
        result.baseline_units = result.current_units = cu_count(choice.pair->before.cu);
    } else {
        CuComparison found = {0};
        blame_choice(comparing, choice, &found);
        result.change = CU_TEST_CHANGED;
        result.baseline_units = cu_count(found.baseline_units);
        result.current_units = cu_count(found.current_units);
        result.delta_units = found.delta_units;
        result.noise_units = found.noise_units;
        result.over_limit = choice.over_limit;
        result.blame = found.blame;
        result.stretches = found.stretches;
        result.functions = found.functions;
        result.code = found.code;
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
        if (result.baseline_units.known || result.current_units.known)
            results.items[results.count++] = result;
    }
    comparing->scenario->tests = results;
}

CuTestResults cu_removed_tests(CuArena *arena, const CuBaselineEntry *entry) {
    CuTestResults results = {0};
    CU_EACH (const CuTestSamples, test, entry->roster.tests)
        if (test->samples.count)
            *CU_APPEND(arena, results) = (CuTestResult){.name = test->name,
                                                        .change = CU_TEST_REMOVED,
                                                        .baseline_units = highest_cost(test)};
    return results;
}

static void add_result(const Comparing *comparing, CuPolicyResult result) {
    CuScenario *scenario = comparing->scenario;
    cu_add_result(comparing->arena, &scenario->policy_results, &scenario->status, result);
    if (result.status == CU_STATUS_FAIL && cu_is_on(scenario->policy.fail_on_regression, true))
        cu_add_verdict(comparing->arena, &scenario->verdicts, CU_EXIT_POLICY, result.message);
}

/* Returns the first test in which a call that succeeded now fails. */
static CuText check_outcomes(const Comparing *comparing) {
    CuText first = {0};
    uint64_t count = 0;
    CU_EACH (const CuTestResult, test, comparing->scenario->tests)
        if (test->change == CU_TEST_NOW_FAILS) {
            first = cu_or(first, test->name);
            count++;
        }
    if (!count)
        return first;
    CuText message = cu_format(comparing->arena, "a call that succeeded in `%.*s` now fails there",
                               CU_SHOW(first));
    if (count > 1)
        message = cu_format(comparing->arena, "%s, as in %s more test%s", message.data,
                            cu_grouped(count - 1).text, cu_plural(count - 1));
    add_result(comparing, (CuPolicyResult){
                              .policy_id = CU_TEXT("outcome_regression"),
                              .status = CU_STATUS_FAIL,
                              .message = message,
                              .remediation = CU_TEXT("The scenario's `/failed` row has the error. "
                                                     "If the failure is meant, approve it.")});
    return first;
}

/* Why samples that have no test's name may hide a regression; absent when they cannot. */
static CuText find_doubt(const Comparing *comparing) {
    const CuMatching *totals = &comparing->matchings[CU_MEASURE_TOTAL];
    if (now_fails(comparing, (CuText){0}, totals->nameless_before, totals->nameless_after))
        return CU_TEXT(
            "fewer of its calls succeed than in the baseline, and more fail: either a call "
            "now fails, or the tests changed. " CU_NAMELESS_CURE);
    CU_EACH (const CuLimit, limit, comparing->limits)
        CU_EACH (const CuDoubt, doubt, comparing->matchings[limit->measure].pairing.doubts)
            if (cu_is_over_limit(limit, doubt->harsh.before.cu, doubt->harsh.change))
                return cu_describe_doubt(comparing->arena, limit, doubt);
    return (CuText){0};
}

static void raise_doubt(const Comparing *comparing, CuText doubt, CuComparison *comparison) {
    CuScenario *scenario = comparing->scenario;
    comparison->ambiguous = true;
    cu_worsen(&scenario->status, CU_STATUS_UNKNOWN);
    /* An unknown_reason would be exit 3 under a budget too, which this does not put in doubt. */
    if (cu_is_on(scenario->policy.fail_on_regression, true))
        scenario->unknown_reason = doubt;
    else
        *CU_APPEND(comparing->arena, comparison->notes) = doubt;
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
            add_result(comparing, result);
    }
}

static bool is_certain_fall(const Comparing *comparing, const CuCostPair *pair) {
    if (pair->guessed)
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

static void compare_setups(const Comparing *comparing, CuComparison *comparison) {
    const CuBaselineEntry *old = comparing->sides->old;
    CuScenario *scenario = comparing->scenario;
    if (!cu_equal(old->name, scenario->name))
        comparison->baseline_name = old->name;
    if (old->costs) {
        check_staleness(comparing, comparison);
        note_resolution(comparing, comparison);
        comparison->baseline_samples = cu_count(old->costs->count);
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

void cu_compare_scenario(CuArena *arena, const CuSides *sides, const CuFailures *failures,
                         CuScenario *scenario) {
    const CuPolicy *policy = &scenario->policy;
    Comparing comparing = {.arena = arena,
                           .sides = sides,
                           .failures = failures,
                           .scenario = scenario,
                           .limits = cu_regression_limits(arena, policy)};
    CuMatching *totals = &comparing.matchings[CU_MEASURE_TOTAL];
    *totals = cu_match_samples(arena, policy, CU_MEASURE_TOTAL, sides->old, scenario->state);
    if (policy->max_self_regression_pct.known)
        comparing.matchings[CU_MEASURE_OWN] =
            cu_match_samples(arena, policy, CU_MEASURE_OWN, sides->old, scenario->state);
    CuComparison *comparison = scenario->baseline_comparison = CU_NEW(arena, CuComparison);
    comparison->noise_tolerated = totals->noise_tolerated;
    judge_tests(&comparing);

    Choice choice = choose_pair(&comparing, totals->pairing.pairs,
                                comparing.matchings[CU_MEASURE_OWN].pairing.pairs);
    CuText doubt = find_doubt(&comparing);
    if (doubt.length && !choice.over_limit && !scenario->unknown_reason.length)
        raise_doubt(&comparing, doubt, comparison);
    uint64_t cu = cu_min(sides->old->actual_units, scenario->state->costs.max);
    CuCostPair unchanged = {.before.cu = cu, .after.cu = cu};
    check_limits(&comparing, &unchanged);
    CuText failing_test = check_outcomes(&comparing);

    const CuCostPair *fall = greatest_fall(&comparing);
    comparison->improved = fall != NULL;
    if (fall)
        choice = (Choice){.pair = fall};
    if (comparison->ambiguous) {
        comparison->baseline_units = comparison->current_units = sides->old->actual_units;
    } else if (choice.pair) {
        comparison->test = test_of(&comparing, choice);
        blame_choice(&comparing, choice, comparison);
    } else {
        comparison->baseline_units = comparison->current_units = cu;
        comparison->delta_pct = cu_real(0);
    }
    if (failing_test.length && !comparison->delta_units)
        comparison->test = failing_test;

    compare_setups(&comparing, comparison);
}
