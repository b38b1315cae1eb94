/* One trace: the program that it is of, its replay, and its profile. */
#ifndef CU_TRACE_H
#define CU_TRACE_H

#include "replay.h"
#include "tracer.h"

/* It starts zeroed. */
typedef struct CuTrace {
    CuArena arena;
    CuPlaces *program; /* NULL when it is of none of the tracer's */
    CuTraced traced;   /* cu_shrink_trace may free its tree and sites */
    uint64_t units;    /* what the replay adds up to */
    bool shrunk;
    CuProfile profile; /* only its names, unless it has shrunk */
} CuTrace;

/* Replays the files at `stem`. cu_free_trace must follow, whatever this returns. */
bool cu_read_trace(CuContext *context, const CuTracer *tracer, CuText stem, CuTrace *trace);

/* Whether a frame whose own CU were `units` can be this one, given what the trace leaves open. */
bool cu_could_cost(const CuTrace *trace, uint64_t units, bool failed);

/* Trades the replay for its profile, which is far smaller, unless a log could still change that. */
void cu_shrink_trace(CuTrace *trace);

/*
 * Its profile, with the total that the log gave if that is known, which may be lower than the
 * trace's only as far as cu_could_cost allows. A trace that stopped gives a profile only once.
 */
CuProfile cu_profile_of(CuArena *arena, CuTrace *trace, CuCount logged);

void cu_free_trace(CuTrace *trace);

#endif
