/* The regression limits, and a pair of samples checked against one. */
#ifndef CU_REGRESSION_LIMITS_H
#define CU_REGRESSION_LIMITS_H

#include "pairing.h"

/* What is compared of a sample: all of its cost, or the share of its own program. */
typedef enum CuMeasure { CU_MEASURE_TOTAL, CU_MEASURE_OWN, CU_MEASURE_COUNT } CuMeasure;

typedef struct CuLimit {
    const char *policy_id;
    double value;
    bool is_percent;
    CuMeasure measure;
} CuLimit;

typedef CU_LIST(CuLimit) CuRegressionLimits;

/* Gives a policy that has no regression limit the default one. */
void cu_use_default_limit(CuPolicy *policy);

/* Those that the policy sets. */
CuRegressionLimits cu_regression_limits(CuArena *arena, const CuPolicy *policy);

bool cu_is_over_limit(const CuLimit *limit, uint64_t before, int64_t change);

/* Whether the pair is over the limit whatever its luck was, and whether it may be. */
bool cu_breaks_limit(const CuLimit *limit, const CuCostPair *pair);
bool cu_may_break_limit(const CuLimit *limit, const CuCostPair *pair);

/* The change as a multiple of what the limit allows. */
double cu_strain(const CuLimit *limit, const CuCostPair *pair);

/* The result for the pair that strains the limit most. */
CuPolicyResult cu_check_pair(CuArena *arena, const CuLimit *limit, CuStatistic statistic,
                             const CuCostPair *pair);

/* Adds a result, and a verdict if it fails and fail_on_regression is on. */
void cu_add_regression_result(CuArena *arena, CuScenario *scenario, CuPolicyResult result);

/* "10,000 to 10,600 CU is +600 (+6.0%)", and "5%". */
CuText cu_describe_pair(CuArena *arena, const CuLimit *limit, const CuCostPair *pair);
CuText cu_describe_limit(CuArena *arena, const CuLimit *limit);

#endif
