/* Runs transactions again with register traces, and has cu-trace fold those. */
#ifndef CU_REPLAY_TRACER_H
#define CU_REPLAY_TRACER_H

#include "capture.h"
#include "cli/tracing.h"
#include "io/output.h"
#include "machine.h"

/* Set the first five members. cu-trace starts with the first transaction. */
typedef struct CuReplayTracer {
    CuInvocation *invocation;
    CuMachine *machine;
    const CuCapture *capture;
    CuText folder; /* for temporary files */
    bool wants_profiles;
    CuText path; /* of what cu-trace writes */
    CuNewFile file;
    CuTracing tracing;
    CuBuffer line;
} CuReplayTracer;

/* The transaction's line in the traced capture has `key` as its `cuPath`. */
bool cu_trace_transaction(CuReplayTracer *tracer, CuArena *arena,
                          const CuRecordedTransaction *transaction, uint64_t key);

/* Must follow in any case. Gives the traced capture, which is absent if nothing was traced. */
bool cu_finish_tracer(CuReplayTracer *tracer, CuText *path);

#endif
