/*
 * cu-baseline: scenarios in, the same with their comparison and regression policies out. It holds
 * the baseline, and the scenarios that are not in it, until the input ends.
 */
#ifndef CU_BASELINE_H
#define CU_BASELINE_H

#include "cli/program.h"
#include "record/config.h"

#include <cu/policy.h>

typedef struct CuBaselineSettings {
    CuText path;
    CuText commit;
    CuText timestamp;
} CuBaselineSettings;

typedef struct CuRegressionSettings {
    CuPolicy policy;
    CuText base_path;
    bool allow_missing;
    CuText against;
} CuRegressionSettings;

extern const CuOptionGroup cu_baseline_options;
extern const CuOptionGroup cu_regression_options;

/* Compares with the baseline if there is one. Needs both groups of options. */
CuStageMaker cu_baseline_create;
/* The same, but no baseline is exit 4. */
CuStageMaker cu_baseline_create_required;
/* Only adds each scenario's `baseline_entry`, for an update. Needs cu_baseline_options. */
CuStageMaker cu_baseline_create_for_update;

/* Saving, approving and pruning change the baseline when their input ends whole. */
#define CU_SAVE_SUMMARY "Put the run's scenarios in the baseline, and keep its others."
#define CU_APPROVE_SUMMARY "Accept the current figures of one scenario."
#define CU_PRUNE_SUMMARY "Remove the baseline's scenarios that the run no longer has."

typedef enum CuUpdateKind { CU_SAVE, CU_APPROVE, CU_PRUNE } CuUpdateKind;

typedef struct CuApprovalSettings {
    bool all;
    CuText from;
} CuApprovalSettings;

extern const CuOptionGroup cu_approval_options;

/* Pushes scenarios that have their `baseline_entry` to `update`, and does not finish it. */
typedef bool CuUpdateSource(CuInvocation *invocation, CuStage *update);

/*
 * Needs cu_baseline_options, and cu_approval_options to approve; the name to approve is taken off
 * the front of the operands. Records are passed on to `sink`, which may be NULL.
 */
bool cu_update_baseline(CuInvocation *invocation, CuUpdateKind kind, CuUpdateSource *source,
                        CuStage *sink);

#endif
