/* From folders of traces to `profile` records. */
#ifndef CU_PROFILER_H
#define CU_PROFILER_H

#include "trace.h"

/* No trace of any of the programs is exit 3. The sink is not finished. */
bool cu_profile_traces(CuContext *context, const CuProfilingJob *job, CuStage *sink);

#endif
