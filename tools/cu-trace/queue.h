/* Folds a recording's traces while it runs. lib/io/trace_folder.h says how they are handed over. */
#ifndef CU_QUEUE_H
#define CU_QUEUE_H

#include "trace.h"

/*
 * Folds and deletes each transaction's traces until standard input ends, and then writes the
 * capture that came there with its calls and profiles. A run that left no trace is no error: a note
 * says why.
 */
bool cu_filter_capture(CuContext *context, const CuProfilingJob *job, CuText queue_folder);

#endif
