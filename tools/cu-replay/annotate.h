/* Adds each call's luck, or its profile too, to a capture. Its logs and costs stay as they are. */
#ifndef CU_REPLAY_ANNOTATE_H
#define CU_REPLAY_ANNOTATE_H

#include "base/map.h"
#include "capture.h"
#include "machine.h"

typedef struct CuAnnotationJob {
    const CuCapture *capture;
    bool wants_profiles;
    const CuMap *tests; /* by name, the only ones to annotate; NULL for all */
    CuTexts costs;      /* if there are any, a transaction or one of its calls must have one */
    CuText folder;      /* for temporary files */
    int output;
} CuAnnotationJob;

bool cu_annotate_by_replay(CuInvocation *invocation, CuMachine *machine,
                           const CuAnnotationJob *job);

#endif
