/* One trace: the program that it is of, its execution, and its profile. */
#ifndef CU_TRACE_H
#define CU_TRACE_H

#include "catalog.h"
#include "stepper.h"

/* Ready for use when zeroed. */
typedef struct CuTrace {
    CuArena arena;
    CuPlaces *program;     /* NULL when it is of none of the catalog's */
    CuExecution execution; /* cu_shrink_trace may free its tree and sites */
    uint64_t units;        /* what its steps add up to */
    uint64_t luck;         /* the part of that which went on rejected bumps */
    CuSearches searches;
    bool shrunk;
    CuProfile profile; /* only its names, unless it has shrunk */
} CuTrace;

/* Steps through the files at `stem`. cu_free_trace must follow, whatever this returns. */
bool cu_read_trace(CuContext *context, const CuCatalog *catalog, CuText stem, CuTrace *trace);

/* For a trace of none of the catalog's programs. Its luck is known, and it can have no profile. */
bool cu_read_trace_alone(CuContext *context, CuCatalog *catalog, CuText stem, CuTrace *trace);

/* What a call with this trace and these own CU spent on rejected bumps. */
CuCount cu_luck_of(const CuTrace *trace, uint64_t logged);

/*
 * Trades the execution for its profile, which is far smaller, unless a log could still change that.
 */
void cu_shrink_trace(CuTrace *trace);

/*
 * Its profile, with the total that the log gave if that is known, which may be lower than the
 * trace's only when it ran out of CU.
 */
CuProfile cu_profile_of(CuArena *arena, CuTrace *trace, CuCount logged);

void cu_free_trace(CuTrace *trace);

#endif
