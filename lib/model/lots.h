/* What the rules of pairing share. */
#ifndef CU_LOTS_H
#define CU_LOTS_H

#include "pairing.h"

/* Fills in the members that the caller does not set. */
void cu_start_lots(CuLots lots);

/* Copies of the lots that have samples left, and of the lots that have one shape. */
CuLots cu_unpaired_lots(CuArena *arena, CuLots lots);
CuLots cu_lots_of_shape(CuArena *arena, CuLots lots, uint64_t shape);

uint64_t cu_unpaired_samples(CuLots lots);
uint64_t cu_highest_lot(CuLots lots);

/* The distinct shapes of both sides, sorted. */
CuCounts cu_shapes_of(CuArena *arena, CuLots before, CuLots after);

void cu_append_lots(CuArena *arena, CuLots *lots, CuLots more);

/* By mean, which is `cu` unless the lot is noisy. */
void cu_sort_lots(CuLots lots);

/* When they do not, the code changed, and no part of the difference is put down to noise. */
bool cu_make_same_calls(const CuLot *before, const CuLot *after);

/* `variance` is that of the PDA noise to discount, in steps squared; 0 discounts none. */
CuCostPair cu_pair_of(const CuLot *before, const CuLot *after, double variance);

/* Marks as many samples of both as can be as paired, and returns that number. */
uint64_t cu_take_samples(CuLot *before, CuLot *after);

/* Pairs first with first, and so on, until one side has no sample left. */
CuCostPairs cu_pair_in_order(CuArena *arena, CuLots before, CuLots after, double variance);

#endif
