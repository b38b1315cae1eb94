/* A trace is the files STEM.regs and STEM.insns, with STEM.program_id and STEM.exec.sha256. */
#ifndef CU_TRACE_FILES_H
#define CU_TRACE_FILES_H

#include "stepper.h"

/* The paths in one folder, each list sorted. */
typedef struct CuTraceFolder {
    CuTexts stems;
    CuTexts logs;
    CuTexts folders;
} CuTraceFolder;

/* A path that is one trace's .regs file counts as a folder with that trace alone. */
bool cu_list_traces(CuContext *context, CuArena *arena, CuText path, CuTraceFolder *folder);

/* The first line of a small file. It stays as it was when there is no such file. */
bool cu_read_label(CuContext *context, CuArena *arena, CuText path, CuText *label);

/* Streams the steps to a stepper. A fault of a step is no error here. */
bool cu_read_steps(CuContext *context, CuText stem, CuStepper *stepper, CuStepFault *fault);

#endif
