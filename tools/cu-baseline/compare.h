/* The regression policies. */
#ifndef CU_COMPARE_H
#define CU_COMPARE_H

#include "base/arena.h"
#include "model/policy.h"

#include <cu/scenario.h>

/*
 * Adds the comparison, results and verdicts to a scenario whose policy has a regression limit and
 * whose state has a figure.
 */
void cu_compare_scenario(CuArena *arena, const CuBaselineEntry *old, CuScenario *scenario);

#endif
