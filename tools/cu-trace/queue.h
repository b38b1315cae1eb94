/* Profiles a recording while it runs. lib/io/trace_folder.h says how its hooks hand traces over. */
#ifndef CU_QUEUE_H
#define CU_QUEUE_H

#include "trace.h"

/*
 * Folds and deletes each transaction's traces until standard input ends, and then writes the
 * profiles of the calls in the job's one log. Memory grows with the distinct paths that were run.
 * A run that left no trace is no error: a note says why.
 */
bool cu_profile_queue(CuContext *context, const CuProfilingJob *job, CuText queue_folder,
                      CuStage *sink);

#endif
