#include "test_results.h"

#include "base/number.h"
#include "model/histogram.h"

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

bool cu_now_fails(const CuComparing *comparing, CuText test, CuOutcomes before, CuOutcomes after) {
    return after.succeeded < before.succeeded &&
           (after.failed > before.failed ||
            cu_fails_elsewhere(comparing->arena, comparing->failures, comparing->sides->old, test));
}

static bool is_failing(const CuComparing *comparing, const CuTestMatch *test) {
    if (!test->before || test->before->pooled || (test->after && test->after->pooled))
        return false;
    return cu_now_fails(comparing, test->name, cu_outcomes_of(test->before),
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

static void describe_pair(const CuComparing *comparing, CuChoice choice, CuTestResult *result) {
    CuComparison found = {0};
    cu_blame_choice(comparing, choice, &found);
    result->delta_units = found.delta_units;
    result->noise_units = found.noise_units;
    result->over_limit = choice.over_limit;
    result->blame = found.blame;
    result->stretches = found.stretches;
    result->functions = found.functions;
    result->code = found.code;
}

static CuTestResult judge_test(const CuComparing *comparing, size_t index) {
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
    CuChoice choice = cu_choose_pair(comparing, totals, own);
    CuChoice unsettled = cu_find_unsettled(comparing, totals, own);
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
        result.test_changed = cu_is_test_the_cause(comparing, test);
        describe_pair(comparing, choice, &result);
    }
    if (choice.pair) {
        result.baseline_units = cu_charged(comparing, choice, &choice.pair->before);
        result.current_units = cu_charged(comparing, choice, &choice.pair->after);
    }
    if (is_failing(comparing, test))
        result.change = CU_TEST_NOW_FAILS;
    return result;
}

bool cu_judge_tests(const CuComparing *comparing) {
    size_t count = comparing->matchings[CU_MEASURE_TOTAL].tests.count;
    if (!count)
        return false;
    bool any_fails = false;
    CuTestResults results = {cu_arena_array(comparing->arena, count, sizeof(CuTestResult)), 0,
                             count};
    for (size_t i = 0; i < count; i++) {
        CuTestResult result = judge_test(comparing, i);
        any_fails |= result.change == CU_TEST_NOW_FAILS;
        if ((result.baseline_units.known || result.current_units.known) &&
            !cu_is_excused(comparing->sides, result.name))
            results.items[results.count++] = result;
    }
    comparing->scenario->tests = results;
    return any_fails;
}
