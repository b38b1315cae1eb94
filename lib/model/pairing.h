/* Which sample of this run is held against which of the baseline. */
#ifndef CU_PAIRING_H
#define CU_PAIRING_H

#include "base/arena.h"

#include <cu/scenario.h>

typedef struct CuCostPair {
    uint64_t before;
    uint64_t after;
    int64_t change; /* what the limits hold: `after` less `before`, less any noise */
} CuCostPair;

typedef CU_LIST(CuCostPair) CuCostPairs;

/*
 * Costs on both sides cancel, unless every sample moved by the same amount. The rest are paired by
 * rank, or, when one side has more, each of the fewer with its nearest by ratio. So adding,
 * removing or reordering samples gives no pair.
 */
CuCostPairs cu_pair_like_samples(CuArena *arena, const CuSpread *before, const CuSpread *after);

/*
 * For samples that bump searches move by whole steps of 1,500. Those that are equal modulo a step
 * are one test; its change is that of its cheapest sample, as a remainder within half a step, or
 * that of its mean when chance cannot explain it.
 */
CuCostPairs cu_pair_through_pda_noise(CuArena *arena, const CuSpread *before,
                                      const CuSpread *after);

/* The largest change of the mean, in CU, that chance explains. */
double cu_pda_chance(double samples_before, double samples_after);

/* Whether the costs differ by whole steps more often than they would by coincidence. */
bool cu_shows_pda_noise(const CuSpread *spread);

#endif
