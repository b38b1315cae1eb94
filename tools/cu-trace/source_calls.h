/* What each line of the project's source calls, and at what cost. */
#ifndef CU_SOURCE_CALLS_H
#define CU_SOURCE_CALLS_H

#include "source_costs.h"

/* Fills `helper_calls` and `library_calls`. The profile has its `source_lines` already. */
void cu_cost_calls(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile);

#endif
