/* What a trace shows could be saved, and how near it came to the runtime's limits. */
#ifndef CU_TRACE_ADVICE_H
#define CU_TRACE_ADVICE_H

#include "source_costs.h"

/* Fills `diagnostics`. The profile has its peaks already. */
void cu_advise_on_profile(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile);

#endif
