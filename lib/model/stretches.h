/*
 * The parts of a frame's own cost that lie before, between and after its CPIs. The `of Y` figure
 * of each `consumed` line says how much was left when that call began, which places them.
 */
#ifndef CU_STRETCHES_H
#define CU_STRETCHES_H

#include "base/arena.h"

#include <cu/scenario.h>

typedef struct CuStretch {
    CuText name;      /* "before A", "between A and B" or "after B"; a repeated callee is "B #2" */
    uint64_t units;   /* with the fee for the CPI that ends it */
    size_t next_call; /* the index of the child that ends it, or their count for the last one */
    bool spans_builtin; /* it calls a builtin, which logs no figure; the name says which */
} CuStretch;

typedef CU_LIST(CuStretch) CuStretches;

/* In order; they add up to its self_units. Empty unless a CPI of it logged its figures. */
CuStretches cu_find_stretches(CuArena *arena, const CuFrame *frame);

/*
 * Those of a whole sample, sorted, apart from the well-known programs that it calls. All but the
 * names in a sole top-level frame begin with `PATH: `.
 */
CuCosts cu_stretch_costs(CuArena *arena, const CuFrames *instructions);

#endif
