/* Which pair of samples stands for a scenario or a test. */
#ifndef CU_CHOICE_H
#define CU_CHOICE_H

#include "failures.h"
#include "matching.h"

/* One scenario, once its samples are paired. */
typedef struct CuComparing {
    CuArena *arena;
    const CuSides *sides;
    const CuFailures *failures;
    CuScenario *scenario;
    CuRegressionLimits limits;
    CuMatching matchings[CU_MEASURE_COUNT]; /* the second only when a limit needs it */
} CuComparing;

typedef struct CuChoice {
    const CuCostPair *pair; /* NULL when nothing was paired */
    CuMeasure measure;
    bool over_limit;
} CuChoice;

/* NULL when there are none. */
const CuCostPair *cu_worst_pair(const CuLimit *limit, CuCostPairs pairs);

/* The one furthest over a limit, else the most expensive that changed. */
CuChoice cu_choose_pair(const CuComparing *comparing, CuCostPairs totals, CuCostPairs own);

/* A pair that is over a limit or not, depending on luck that is not known. */
CuChoice cu_find_unsettled(const CuComparing *comparing, CuCostPairs totals, CuCostPairs own);

/* NULL when the pair is of no test. */
const CuTestMatch *cu_test_of_choice(const CuComparing *comparing, CuChoice choice);

/* What the whole sample cost, for one of the pair's two sets. */
CuCount cu_charged(const CuComparing *comparing, CuChoice choice, const CuCostSet *cost_set);

void cu_blame_choice(const CuComparing *comparing, CuChoice choice, CuComparison *comparison);

/* Whether the programs and the runtime are known to be the baseline's. */
bool cu_is_test_the_cause(const CuComparing *comparing, const CuTestMatch *test);

#endif
