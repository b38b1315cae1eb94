#ifndef CU_RECORD_EXPLAIN_H
#define CU_RECORD_EXPLAIN_H

#include "capture.h"

/* Tells the user what the hooks complained of, and if nothing was recorded, why. */
void cu_explain_recording(CuContext *context, const CuRecording *recording, const CuSpool *spool);

#endif
