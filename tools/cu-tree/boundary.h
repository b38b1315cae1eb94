/* Where a transaction ends when the capture does not say, from the chain of `of Y` figures. */
#ifndef CU_BOUNDARY_H
#define CU_BOUNDARY_H

#include "frames.h"

/* Each SBF frame pays 8 CU for each 32 KiB of heap after the first, outside its `consumed` line. */
enum { CU_HEAP_PAGE_BYTES = 32 * 1024, CU_HEAP_PAGE_COST = 8 };

/* How one metered instruction's `of Y` follows from the one before. */
typedef struct CuLink {
    size_t first_builtin;   /* of those between them */
    bool has_previous;      /* there is a metered one before */
    bool holds;             /* they can be of one transaction */
    bool builtins_are_free; /* as they were until 2023 */
    uint64_t heap_cost;     /* what the figures show that each frame paid for its heap */
} CuLink;

CuLink cu_link_to(const CuFrame *instructions, size_t index);

/*
 * The last instruction has just logged `X of Y`. Returns how many before it belong to an earlier
 * transaction: 0 unless Y breaks the chain of what was left.
 */
size_t cu_find_boundary(const CuFrames *instructions);

/*
 * For a transaction that nothing bounds, after its limit has been read from the log. Builtins at
 * either end may be a neighbour's: sets `uncertain_cu`, and drops a limit that rests on them.
 */
void cu_doubt_edges(CuTransaction *transaction);

#endif
