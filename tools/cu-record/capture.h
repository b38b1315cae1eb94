/* Writes the capture: the command, the provenance, each test's samples, and the exit code. */
#ifndef CU_RECORD_CAPTURE_H
#define CU_RECORD_CAPTURE_H

#include "spool.h"

typedef struct CuRecording {
    const CuTexts *command;
    CuText seed; /* absent under --no-seed */
    bool keeps_state;
    int exit_code;
} CuRecording;

bool cu_write_capture(CuContext *context, const CuRecording *recording, const CuSpool *spool,
                      int output);

#endif
