/* A test's name picks its keys, so a rename alone can take a sample over its budget. */
#ifndef CU_BUDGET_KEYS_H
#define CU_BUDGET_KEYS_H

#include "matching.h"

/* Makes a broken budget a warning when only the keys broke it. Comes before any other result. */
void cu_excuse_keys_over_budget(CuArena *arena, const CuMatching *totals, CuScenario *scenario);

#endif
