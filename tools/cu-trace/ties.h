/* Ties the folded traces of a recording to the frames of its capture. */
#ifndef CU_TIES_H
#define CU_TIES_H

#include "trace.h"

/* One trace of a transaction. Equal invocations share their CuTrace. */
typedef struct CuHandedTrace {
    CuTrace *trace;
    bool in_order; /* the files were numbered as the invocations ended, and not named by a hash */
    bool taken;    /* a frame has it */
} CuHandedTrace;

typedef CU_LIST(CuHandedTrace) CuHandedTraces;

/*
 * `handed` gives the CuHandedTraces for each `cuTraces` name. Writes a profile for each trace and
 * total that a frame had, with the list of those frames. Also tells whether the capture has any
 * transaction.
 */
bool cu_write_tied_profiles(CuContext *context, CuText capture, const CuMap *handed, CuStage *sink,
                            bool *has_samples);

#endif
