/* What the rules of pairing share. */
#ifndef CU_COST_SETS_H
#define CU_COST_SETS_H

#include "pairing.h"

/* Fills in the members that the caller does not set. */
void cu_start_sets(CuCostSets cost_sets);

/* Copies of the sets that have samples left, and of the sets that have one shape. */
CuCostSets cu_unpaired_sets(CuArena *arena, CuCostSets cost_sets);
CuCostSets cu_sets_of_shape(CuArena *arena, CuCostSets cost_sets, uint64_t shape);

uint64_t cu_unpaired_samples(CuCostSets cost_sets);
uint64_t cu_highest_set(CuCostSets cost_sets);

/* The distinct shapes of both sides, sorted. */
CuCounts cu_shapes_of(CuArena *arena, CuCostSets before, CuCostSets after);

void cu_append_sets(CuArena *arena, CuCostSets *cost_sets, CuCostSets more);

/* By mean, which is `cu` unless the set is noisy. */
void cu_sort_sets(CuCostSets cost_sets);

/* When they do not, the code changed, and no part of the difference is put down to noise. */
bool cu_make_same_calls(const CuCostSet *before, const CuCostSet *after);

/* `variance` is that of the PDA noise to discount, in steps squared; 0 discounts none. */
CuCostPair cu_pair_of(const CuCostSet *before, const CuCostSet *after, double variance);

/* Marks as many samples of both as can be as paired, and returns that number. */
uint64_t cu_take_samples(CuCostSet *before, CuCostSet *after);

/* Pairs first with first, and so on, until one side has no sample left. */
CuCostPairs cu_pair_in_order(CuArena *arena, CuCostSets before, CuCostSets after, double variance);

#endif
