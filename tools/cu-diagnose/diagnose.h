/* cu-diagnose: scenarios in, the same with confidence and diagnostics out, one at a time. */
#ifndef CU_DIAGNOSE_H
#define CU_DIAGNOSE_H

#include "cli/program.h"

typedef struct CuDiagnoseSettings {
    CuSwitch strict;
} CuDiagnoseSettings;

extern const CuOptionGroup cu_diagnose_options;

/* The settings must outlive it. */
CuStage *cu_diagnose_create(const CuDiagnoseSettings *settings, CuStage *sink);

/* Needs cu_diagnose_options. */
CuStageMaker cu_diagnose_from_flags;

#endif
