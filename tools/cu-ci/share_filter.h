/*
 * The stage after a worker's cu-tree. A slice of a file is read from before its start to beyond its
 * end, so that the transactions at both edges come out whole. This stage passes on only those that
 * begin within the slice, and notes what is needed to check that the shares add up to one reading.
 *
 * A push returns false with no error when the input is of a kind that cannot be shared.
 */
#ifndef CU_SHARE_FILTER_H
#define CU_SHARE_FILTER_H

#include "shares.h"

#include <stdatomic.h>

/* The first few transactions after an edge, which the workers on both sides of it read. */
typedef struct CuEdgeView {
    size_t count;
    uint64_t hash;
} CuEdgeView;

typedef struct CuShareFilter {
    CuStage stage;
    CuArena *arena;
    const atomic_bool *abandoned;
    const CuPiece *piece; /* the one being read, which the caller sets */
    CuEdgeView at_start, at_end;
    CuCounts signatures; /* hashes of the first and the last that were passed on */
    uint64_t signature_count;
} CuShareFilter;

/* Stops at the next transaction once `abandoned` is set. */
CuShareFilter cu_share_filter(CuStage *sink, CuArena *arena, const atomic_bool *abandoned);

/* Whether the filters on the two sides of an edge saw the same transactions after it. */
bool cu_agree_on_edge(const CuShareFilter *before, const CuShareFilter *after);

#endif
