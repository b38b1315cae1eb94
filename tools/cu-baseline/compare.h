/* One scenario against its entry in the baseline. */
#ifndef CU_COMPARE_H
#define CU_COMPARE_H

#include "blame.h"
#include "failures.h"

/*
 * Adds the comparison, results and verdicts to a scenario whose policy has a regression limit and
 * whose state has a figure, and says what became of each of its tests.
 */
void cu_compare_scenario(CuArena *arena, const CuSides *sides, const CuFailures *failures,
                         CuScenario *scenario);

#endif
