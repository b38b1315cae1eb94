/* --profile: traces the tests as they run, and replays what their runtime cannot trace. */
#ifndef CU_RECORD_PROFILING_H
#define CU_RECORD_PROFILING_H

#include "capture.h"
#include "cli/options.h"

/* --program. */
extern const CuOptionGroup cu_profiled_program_options;

/* Runs the tests, and writes their capture to the descriptor `output`. */
typedef bool CuRecorder(CuInvocation *invocation, CuRecording *recording, int output);

bool cu_record_with_profiles(CuInvocation *invocation, CuRecorder *record, CuRecording *recording,
                             int output);

#endif
