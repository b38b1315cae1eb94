#include "regression.h"

#include "base/figures.h"
#include "base/number.h"
#include "record/records.h"

#include <math.h>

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

double cu_strain(const CuLimit *limit, const CuCostPair *pair) {
    double allowed =
        limit->is_percent ? limit->value / 100 * (double)pair->before.cu : limit->value;
    return (double)pair->change / fmax(allowed, 1e-6);
}

/* "10,000 to 10,600 CU is +600 (+6.0%)" */
static CuText describe_change(CuArena *arena, const CuLimit *limit, const CuCostPair *pair) {
    uint64_t before = pair->before.cu;
    uint64_t after = pair->change < 0 ? cu_subtract(before, cu_magnitude(pair->change))
                                      : cu_add(before, cu_magnitude(pair->change));
    CuText text = cu_format(arena, "%s to %s CU is %s", cu_grouped(before).text,
                            cu_grouped(after).text, cu_signed(pair->change).text);
    CuReal percent = cu_percent((double)pair->change, before);
    if (percent.known)
        text = cu_format(arena, "%s (%s)", text.data, cu_signed_percent(percent.value).text);
    if (limit->measure == CU_MEASURE_OWN)
        text = cu_format(arena, "own code from %s", text.data);
    if (after != pair->after.cu)
        text = cu_format(arena, "%s apart from PDA noise", text.data);
    return text;
}

static CuText describe_limit(CuArena *arena, const CuLimit *limit) {
    if (limit->is_percent)
        return cu_format(arena, "%g%%", limit->value);
    return cu_format(arena, "%s CU", cu_grouped(cu_round(limit->value)).text);
}

CuPolicyResult cu_check_pair(CuArena *arena, const CuLimit *limit, CuStatistic statistic,
                             const CuCostPair *pair) {
    CuText change = describe_change(arena, limit, pair);
    if (statistic)
        change =
            cu_format(arena, "%s %s", cu_enum_name(cu_statistic_names, statistic), change.data);
    if (pair->guessed && pair->change > 0)
        change = cu_format(arena, "%s, in the gentlest pairing of the samples", change.data);
    CuReal actual = cu_real((double)pair->change);
    if (limit->is_percent && pair->change)
        actual = cu_percent((double)pair->change, pair->before.cu);
    return (CuPolicyResult){
        .policy_id = cu_text(limit->policy_id),
        .status = cu_is_over_limit(limit, pair->before.cu, pair->change) ? CU_STATUS_FAIL
                                                                         : CU_STATUS_PASS,
        .actual = actual,
        .expected = cu_real(limit->value),
        .message =
            cu_format(arena, "%s; the limit is %s", change.data, describe_limit(arena, limit).data),
        .remediation =
            CU_TEXT("Look at the call paths that grew. If the rise is meant, approve it."),
    };
}

static CuText describe_gentle_reading(CuArena *arena, const CuDoubt *doubt) {
    if (!doubt->gentle.known)
        return CU_TEXT("one test was removed and another added");
    uint64_t before = doubt->added ? doubt->harsh.before.cu : doubt->gentle.value;
    uint64_t after = doubt->added ? doubt->gentle.value : doubt->harsh.after.cu;
    return cu_format(arena, "%s became %s CU and a %s was %s", cu_grouped(before).text,
                     cu_grouped(after).text, doubt->test.length ? "call" : "test",
                     doubt->added ? "added" : "removed");
}

CuText cu_describe_doubt(CuArena *arena, const CuLimit *limit, const CuDoubt *doubt) {
    CuText readings =
        cu_format(arena, "can be read in two ways: either %s, over the limit of %s, or %s",
                  describe_change(arena, limit, &doubt->harsh).data,
                  describe_limit(arena, limit).data, describe_gentle_reading(arena, doubt).data);
    if (doubt->test.length)
        return cu_format(arena,
                         "the calls of `%.*s` %s. If no call rose, run `cu-ci baseline save`",
                         CU_SHOW(doubt->test), readings.data);
    return cu_format(arena, "the samples %s. " CU_NAMELESS_CURE, readings.data);
}
