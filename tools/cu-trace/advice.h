/* What a trace shows could be saved, and how near it came to the runtime's limits. */
#ifndef CU_TRACE_ADVICE_H
#define CU_TRACE_ADVICE_H

#include "derivations.h"
#include "source_costs.h"

typedef struct CuAdviceSource {
    const CuPlacedSites *sites;
    const CuDerivations *derivations;
    uint64_t unplaced_luck; /* of several searches whose bumps were never read */
    bool has_lines;
} CuAdviceSource;

/* Fills `savings` and `diagnostics`. The profile has its peaks already. */
void cu_advise_on_profile(CuArena *arena, const CuAdviceSource *source, CuProfile *profile);

#endif
