/* The programs that a run of cu-trace knows: those that were given, and those that it finds. */
#ifndef CU_TRACER_H
#define CU_TRACER_H

#include "places.h"

/* What the command line asks for. */
typedef struct CuProfilingJob {
    const CuTexts *programs;
    const CuTexts *symbols;
    const CuTexts *folders;
    const CuTexts *logs;
    CuText project;
    bool legacy_cpi_price;
    bool luck_only;
} CuProfilingJob;

/* The programs that traces may be of. */
typedef struct CuTracer {
    const CuProfilingJob *job;
    CuArena arena;
    CuProject project;
    CuBuilds builds;
    CU_LIST(CuPlaces *) programs;
    CuImage blank; /* for the traces of any other */
    CuTexts tried; /* the paths that a search has opened */
} CuTracer;

void cu_open_tracer(CuTracer *tracer, const CuProfilingJob *job);
/* The job's programs, each of which must be one. */
bool cu_take_given_programs(CuContext *context, CuTracer *tracer);
/* Those of the job's and the project's that can be read by now. True when any is new. */
bool cu_search_for_programs(CuContext *context, CuTracer *tracer);
void cu_close_tracer(CuTracer *tracer);

#endif
