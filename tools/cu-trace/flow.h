/* Paths through the code around a search's loop, which a run may not have taken. */
#ifndef CU_FLOW_H
#define CU_FLOW_H

#include "sbf/routines.h"
#include "sites.h"

/* The steps from each of two syscalls to the first instruction that both lead to. */
typedef struct CuWaysOut {
    uint64_t first_steps;
    uint64_t second_steps;
} CuWaysOut;

/* For syscalls that both return `result`. Both are 0 if the code does not show where they meet. */
CuWaysOut cu_ways_out(const CuImage *image, size_t first_slot, size_t second_slot, CuCount result);

/*
 * The fewest steps from the call at `last` to another call of what `first` calls, where the two are
 * in a loop, in their function or a caller near it. Absent when there is no such loop.
 */
CuCount cu_steps_to_repeat(const CuImage *image, const CuSite *last, const CuSite *first);

#endif
