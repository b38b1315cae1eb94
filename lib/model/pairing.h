/* Which sample of this run is compared with which of the baseline. docs/gate.md gives the rules. */
#ifndef CU_PAIRING_H
#define CU_PAIRING_H

#include "base/arena.h"

#include <cu/scenario.h>

/* Samples of one side that are alike. Set the first five members. */
typedef struct CuCostSet {
    uint64_t cu;   /* the figure that is compared; under noise, the lowest of the set */
    uint64_t luck; /* the part of what it was charged that went on rejected bumps, if known */
    uint64_t count;
    uint64_t shape;
    const CuSampleSet *set; /* a sample that costs `cu`; NULL when it came from a histogram */
    double mean;
    double squares;    /* the sum of its samples' squared distances from the mean */
    uint64_t unpaired; /* how many of them are still to be paired */
} CuCostSet;

typedef CU_LIST(CuCostSet) CuCostSets;

typedef struct CuCostPair {
    CuCostSet before;
    CuCostSet after;
    int64_t change; /* what the limits hold: the difference, less what the keys made of it */
    uint64_t slack; /* how far luck that is not known may have moved that, either way */
    bool needs_luck;
    bool without_luck; /* each side's was taken out of `change` */
    bool guessed; /* of several ways to pair these samples, it is the one with the least rise */
} CuCostPair;

typedef CU_LIST(CuCostPair) CuCostPairs;

/* Samples that can be read in two ways, because nothing says which of them is new or gone. */
typedef struct CuDoubt {
    CuCostPair harsh; /* the greatest rise that they allow */
    CuCount gentle;   /* with one added, what `harsh.before` became; with one removed, what
                         `harsh.after` was; absent when one would have replaced another */
    bool added;
    CuText test; /* the one that gained or lost a call; absent when whole tests came or went */
    CuText removed_test; /* when `test` is new, and may be this one under another name */
} CuDoubt;

typedef struct CuPairing {
    CuCostPairs pairs; /* the unchanged ones too */
    CU_LIST(CuDoubt) doubts;
} CuPairing;

/* A pair of plain figures, such as two medians. */
CuCostPair cu_pair_of_figures(uint64_t before, uint64_t after);

/* These three add to `pairing`, and reorder and use up the sets. `noisy` discounts PDA noise. */

/* The samples of one test, in the order that they were sent. */
void cu_pair_within_test(CuArena *arena, CuCostSets before, CuCostSets after, bool noisy,
                         CuPairing *pairing);

/* Samples that may be of any test. */
void cu_pair_without_names(CuArena *arena, CuCostSets before, CuCostSets after, bool noisy,
                           CuPairing *pairing);

/* The same, when only their histograms are known. */
void cu_pair_histograms(CuArena *arena, const CuHistogram *before, const CuHistogram *after,
                        bool noisy, CuPairing *pairing);

#endif
