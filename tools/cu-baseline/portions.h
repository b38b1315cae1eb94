/* Deals the samples of stored entries out among the rows that their instructions have now. */
#ifndef CU_PORTIONS_H
#define CU_PORTIONS_H

#include "base/arena.h"

#include <cu/scenario.h>

/* Equal samples of an entry or of a row. */
typedef struct CuPortion {
    const CuBaselineEntry *entry;
    const CuTestSamples *test; /* NULL for samples of no test */
    const CuSampleSet *set;    /* NULL for a bucket of a histogram */
    uint64_t cu;
    uint64_t count;
    size_t heir; /* the index of the row that has them, or is to */
} CuPortion;

typedef CU_LIST(CuPortion) CuPortions;

/* `like` gives the other members. */
void cu_list_sets(CuArena *arena, const CuSampleSets *sets, CuPortion like, CuPortions *portions);
void cu_list_buckets(CuArena *arena, const CuHistogram *histogram, CuPortion like,
                     CuPortions *portions);

uint64_t cu_count_portions(const CuPortions *portions);

/*
 * Gives each of `old` to the heir of the sample of `new` that it most likely is, and adds it to
 * `dealt`. Where that cannot be told it goes to every heir in question, whose comparison then
 * weighs the doubt. `new` is in order of heir and not empty. Both lists are used up.
 */
void cu_deal(CuArena *arena, CuPortions old, CuPortions new, CuPortions *dealt);

/* Replaces the entry's samples, which keeps its other members. Reorders the portions. */
void cu_fill_entry(CuArena *arena, CuPortions portions, CuBaselineEntry *entry);

/* A histogram of the portions. NULL when there is none. */
CuHistogram *cu_histogram_of_portions(CuArena *arena, const CuPortions *portions);

#endif
