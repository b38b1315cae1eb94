/* One scenario's samples at its lowest and highest costs: of each cost, the first in the input. */
#ifndef CU_EXTREMES_H
#define CU_EXTREMES_H

#include "base/arena.h"
#include "base/buffer.h"

#include <cu/scenario.h>

enum { CU_KEPT_AT_EACH_END = 8 };

typedef struct CuKept CuKept;

/* Ready for use when zeroed. */
typedef struct CuExtremes {
    size_t count;
    uint64_t costs[2 * CU_KEPT_AT_EACH_END]; /* sorted */
    CuKept *kept[2 * CU_KEPT_AT_EACH_END];
} CuExtremes;

/* Where a sample is to be kept, which must be done before the next call; NULL when it is not. */
CuKept **cu_place_sample(CuExtremes *extremes, uint64_t cu, const CuSource *source);
void cu_keep_sample(CuKept **place, const CuSample *sample, CuBuffer *scratch);

/* Moves those of `part` that belong among these. `line_offset` is as in cu_true_line. */
void cu_absorb_extremes(CuExtremes *extremes, CuExtremes *part, uint64_t line_offset);

/* In order of cost. They borrow from the extremes. */
CuSamples cu_list_extremes(CuArena *arena, const CuExtremes *extremes);
void cu_free_extremes(CuExtremes *extremes);

#endif
