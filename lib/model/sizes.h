/* The sizes of programs, and what they cost. */
#ifndef CU_SIZES_H
#define CU_SIZES_H

#include "base/figures.h"

#include <cu/binary.h>

/* Lamports as SOL, to four decimals, or to as many as it takes for some not to read as none. */
CuFigure cu_sol(uint64_t lamports);
CuFigure cu_signed_sol(int64_t lamports);

/* Sorts by name, and makes one item of those that share a name. */
void cu_sum_sizes_by_name(CuSizes *sizes);

/* For CU_SORT of CuSizes: the largest first, then by name. */
int cu_order_by_size(const void *a, const void *b);

#endif
