/*
 * cu-baseline: scenarios in, the same with their comparison and regression policies out. It holds
 * the baseline, and the scenarios that are not in it, until the input ends.
 */
#ifndef CU_BASELINE_H
#define CU_BASELINE_H

#include "program.h"

#include <cu/policy.h>

#define CU_DEFAULT_BASELINE ".cu/baseline.json"

typedef struct CuBaselineSettings {
    CuText path;
    CuText commit;
    CuText timestamp;
} CuBaselineSettings;

typedef struct CuRegressionSettings {
    CuPolicy policy;
    CuText base_path;
    bool allow_missing;
} CuRegressionSettings;

extern const CuOptionGroup cu_baseline_options;
extern const CuOptionGroup cu_regression_options;

/* Compares with the baseline if there is one. Needs both groups of options. */
CuStageMaker cu_baseline_create;
/* The same, but no baseline is exit 4. */
CuStageMaker cu_baseline_create_required;
/* Only adds each scenario's `baseline_entry`, for an update. Needs cu_baseline_options. */
CuStageMaker cu_baseline_create_for_update;

#endif
