#include "regression.h"

#include "base/figures.h"
#include "base/number.h"
#include "policy.h"
#include "record/records.h"
#include "record/verdict.h"

#include <math.h>

void cu_use_default_limit(CuPolicy *policy) {
    if (!cu_has_regression_limit(policy))
        policy->max_regression_pct = cu_real(CU_DEFAULT_REGRESSION_PCT);
}

CuRegressionLimits cu_regression_limits(CuArena *arena, const CuPolicy *policy) {
    CuRegressionLimits limits = {0};
    if (policy->max_regression_pct.known)
        *CU_APPEND(arena, limits) = (CuLimit){
            "max_regression_pct", policy->max_regression_pct.value, true, CU_MEASURE_TOTAL};
    if (policy->max_regression_units.known)
        *CU_APPEND(arena, limits) =
            (CuLimit){"max_regression_units", (double)policy->max_regression_units.value, false,
                      CU_MEASURE_TOTAL};
    if (policy->max_self_regression_pct.known)
        *CU_APPEND(arena, limits) = (CuLimit){
            "max_self_regression_pct", policy->max_self_regression_pct.value, true, CU_MEASURE_OWN};
    return limits;
}

bool cu_is_over_limit(const CuLimit *limit, uint64_t before, int64_t change) {
    if (change <= 0)
        return false;
    if (limit->is_percent)
        return cu_exceeds_percent((double)change, before, limit->value);
    return (double)change > limit->value;
}

bool cu_breaks_limit(const CuLimit *limit, const CuCostPair *pair) {
    return pair->change > 0 &&
           cu_is_over_limit(limit, pair->before.cu, cu_change(pair->slack, (uint64_t)pair->change));
}

bool cu_may_break_limit(const CuLimit *limit, const CuCostPair *pair) {
    uint64_t size = cu_magnitude(pair->change);
    int64_t most =
        pair->change < 0 ? cu_change(size, pair->slack) : cu_change(0, cu_add(size, pair->slack));
    return cu_is_over_limit(limit, pair->before.cu, most);
}

double cu_strain(const CuLimit *limit, const CuCostPair *pair) {
    double allowed =
        limit->is_percent ? limit->value / 100 * (double)pair->before.cu : limit->value;
    return (double)pair->change / fmax(allowed, 1e-6);
}

CuText cu_describe_pair(CuArena *arena, const CuLimit *limit, const CuCostPair *pair) {
    uint64_t before = pair->before.cu;
    uint64_t after = pair->after.cu;
    CuText text = cu_format(arena, "%s to %s CU is %s", cu_grouped(before).text,
                            cu_grouped(after).text, cu_signed(pair->change).text);
    CuReal percent = cu_percent((double)pair->change, before);
    if (percent.known)
        text = cu_format(arena, "%s (%s)", text.data, cu_signed_percent(percent.value).text);
    if (limit->measure == CU_MEASURE_OWN)
        text = cu_format(arena, "own code from %s", text.data);
    if (pair->change != cu_change(before, after))
        text = cu_format(arena, "%s apart from its other keys", text.data);
    return text;
}

CuText cu_describe_limit(CuArena *arena, const CuLimit *limit) {
    if (limit->is_percent)
        return cu_format(arena, "%g%%", limit->value);
    return cu_format(arena, "%s CU", cu_grouped(cu_round(limit->value)).text);
}

CuPolicyResult cu_check_pair(CuArena *arena, const CuLimit *limit, CuStatistic statistic,
                             const CuCostPair *pair) {
    CuText change = cu_describe_pair(arena, limit, pair);
    if (statistic)
        change =
            cu_format(arena, "%s %s", cu_enum_name(cu_statistic_names, statistic), change.data);
    if (pair->guessed && pair->change > 0)
        change = cu_format(arena, "%s, in the gentlest pairing of the samples", change.data);
    if (pair->slack)
        change = cu_format(arena, "%s, of which other keys may explain up to %s", change.data,
                           cu_grouped(pair->slack).text);
    CuReal actual = cu_real((double)pair->change);
    if (limit->is_percent && pair->change)
        actual = cu_percent((double)pair->change, pair->before.cu);
    return (CuPolicyResult){
        .policy_id = cu_text(limit->policy_id),
        .status = cu_breaks_limit(limit, pair) ? CU_STATUS_FAIL : CU_STATUS_PASS,
        .actual = actual,
        .expected = cu_real(limit->value),
        .message = cu_format(arena, "%s; the limit is %s", change.data,
                             cu_describe_limit(arena, limit).data),
        .remediation =
            CU_TEXT("Look at the call paths that grew. If the rise is meant, approve it."),
    };
}

void cu_add_regression_result(CuArena *arena, CuScenario *scenario, CuPolicyResult result) {
    cu_add_result(arena, &scenario->policy_results, &scenario->status, result);
    if (result.status == CU_STATUS_FAIL && cu_is_on(scenario->policy.fail_on_regression, true))
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_POLICY, result.message);
}
