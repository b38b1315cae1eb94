/* The regression policies. */
#ifndef CU_COMPARE_H
#define CU_COMPARE_H

#include "arena.h"

#include <cu/scenario.h>

enum { CU_DEFAULT_REGRESSION_PCT = 5 };

static inline bool cu_has_regression_limit(const CuPolicy *policy) {
    return policy->max_regression_pct.known || policy->max_regression_units.known ||
           policy->max_self_regression_pct.known;
}

/*
 * Adds the comparison, results and verdicts to a scenario whose policy has a regression limit and
 * whose state has a figure.
 */
void cu_compare_scenario(CuArena *arena, const CuBaselineEntry *old, CuScenario *scenario);

#endif
