/* The steps of pairing. pairing_unnamed.c shows the order that samples with no name take. */
#ifndef CU_PAIRER_H
#define CU_PAIRER_H

#include "cost_sets.h"

/* Variances are of the number of rejected bumps, and are 0 when noise is not discounted. */
typedef struct CuPairer {
    CuArena *arena;
    CuPairing *pairing;
    double variance; /* as the samples suggest */
    /* No less. For costs with equal remainders, which are strong evidence of the same code. */
    double high_variance;
} CuPairer;

/* A change in cost that several samples may share, because the same code changed under them. */
typedef struct CuShift {
    int64_t units;
    uint64_t slack;  /* how far a pair's remainder may be from that of `units` */
    double variance; /* as for cu_pair_of */
} CuShift;

/* How much a shift explains. */
typedef struct CuSupport {
    uint64_t samples;
    size_t pairs;
} CuSupport;

/* Pairs off the samples of two sorted lists that differ by `shift`. `pairs` may be NULL. */
CuSupport cu_cancel_shift(const CuPairer *pairer, CuCostSets before, CuCostSets after,
                          CuShift shift, CuCostPairs *pairs);

/* Finds the shift that explains the most samples, and adds its pairs. */
void cu_cancel_common_shift(CuPairer *pairer, CuCostSets before, CuCostSets after);

/* For samples that no shift explains. Unless they are `alike`, they only ever give doubts. */
void cu_pair_leftovers(const CuPairer *pairer, CuCostSets before, CuCostSets after, bool alike);

static inline void cu_unpair_all(CuCostSets cost_sets) {
    CU_EACH (CuCostSet, cost_set, cost_sets)
        cost_set->unpaired = cost_set->count;
}

static inline void cu_add_pairs(const CuPairer *pairer, CuCostPairs pairs) {
    CU_EACH (const CuCostPair, pair, pairs)
        *CU_APPEND(pairer->arena, pairer->pairing->pairs) = *pair;
}

static inline void cu_add_doubt(const CuPairer *pairer, CuDoubt doubt) {
    *CU_APPEND(pairer->arena, pairer->pairing->doubts) = doubt;
}

#endif
