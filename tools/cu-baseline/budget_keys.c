#include "budget_keys.h"

#include "base/number.h"
#include "model/histogram.h"
#include "record/verdict.h"

/* With the baseline's keys, or with none at all where the budget itself came from one draw. */
static bool would_fit(const CuScenario *scenario, const CuCostPair *pair) {
    uint64_t before = pair->before.cu - (scenario->budget_is_measured ? pair->before.luck : 0);
    uint64_t size = cu_magnitude(pair->change);
    uint64_t cu = pair->change < 0 ? cu_subtract(before, size) : cu_add(before, size);
    return pair->after.cu <= scenario->policy.budget.value ||
           (!pair->slack && cu <= scenario->policy.budget.value);
}

static bool is_excused(const CuScenario *scenario, const CuMatching *totals,
                       const CuTestMatch *test) {
    if (!test->after || cu_highest_cost(&test->after->samples) <= scenario->policy.budget.value)
        return true;
    if (test->first_pair == test->end_pair ||
        cu_count_samples(&test->after->samples) > cu_count_samples(&test->before->samples))
        return false;
    for (size_t i = test->first_pair; i < test->end_pair; i++)
        if (!would_fit(scenario, &totals->pairing.pairs.items[i]))
            return false;
    return true;
}

static bool only_keys_broke_it(const CuScenario *scenario, const CuMatching *totals) {
    const CuState *state = scenario->state;
    if (scenario->unknown_reason.length || scenario->policy.statistic || !totals->tests.count ||
        totals->noise_tolerated || state->roster.unnamed.count ||
        !cu_roster_has_all(&state->roster, &state->costs) ||
        cu_fold_verdicts(CU_EXIT_POLICY, &scenario->verdicts) != CU_EXIT_POLICY)
        return false;
    CU_EACH (const CuTestMatch, test, totals->tests)
        if (!is_excused(scenario, totals, test))
            return false;
    return true;
}

void cu_excuse_keys_over_budget(CuArena *arena, const CuMatching *totals, CuScenario *scenario) {
    const CuPolicyResult *broken = cu_find_result(&scenario->policy_results, "absolute_max_cu");
    if (!broken || broken->status != CU_STATUS_FAIL || !only_keys_broke_it(scenario, totals))
        return;
    CuVerdicts verdicts = {0};
    CU_EACH (const CuVerdict, verdict, scenario->verdicts)
        if (!cu_equal(verdict->reason, broken->message))
            *CU_APPEND(arena, verdicts) = *verdict;
    scenario->verdicts = verdicts;
    const CuPolicyResults results = scenario->policy_results;
    scenario->policy_results = (CuPolicyResults){0};
    scenario->status = CU_STATUS_PASS;
    CU_EACH (const CuPolicyResult, result, results) {
        CuPolicyResult kept = *result;
        if (result == broken) {
            kept.status = CU_STATUS_WARN;
            kept.message = cu_join(arena, kept.message,
                                   CU_TEXT(", but only through the bumps of its test's keys"));
            kept.remediation = CU_TEXT("Raise the budget, to leave room for other keys.");
        }
        cu_add_result(arena, &scenario->policy_results, &scenario->status, kept);
    }
}
