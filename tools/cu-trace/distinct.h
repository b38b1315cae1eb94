/* One CuTrace for all the invocations that ran alike, so that memory grows only with those. */
#ifndef CU_DISTINCT_H
#define CU_DISTINCT_H

#include "trace.h"

/* Ready for use when zeroed. */
typedef struct CuDistinctTraces {
    CuArena arena;
    CuMap by_path;
    CU_LIST(CuTrace *) all;
} CuDistinctTraces;

/* Takes over a trace from cu_allocate, and returns the one that is kept for it. */
CuTrace *cu_keep_trace(CuDistinctTraces *traces, CuTrace *trace);

void cu_free_distinct_traces(CuDistinctTraces *traces);

#endif
