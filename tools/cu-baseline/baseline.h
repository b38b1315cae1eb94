/*
 * cu-baseline: scenarios in, the same with their comparison and regression policies out. It keeps
 * the baseline, and the scenarios that have tests or are not in it, until the input ends.
 */
#ifndef CU_BASELINE_H
#define CU_BASELINE_H

#include "cli/program.h"
#include "gather.h"
#include "record/config.h"
#include "update.h"

#include <cu/report.h>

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
    const CuBaseline *reference; /* what `against` measured, which then replaces the baseline */
    bool required;               /* no baseline, or an empty one, is exit 4 */
    bool expects_transactions;   /* a run that has only programs has lost its scenarios */
} CuRegressionSettings;

/*
 * Compares with the baseline if there is one. With no `regression` it only adds each scenario's
 * `baseline_entry`. The settings must outlive it. NULL after an error.
 */
CuStage *cu_comparer_create(const CuBaselineSettings *file, const CuRegressionSettings *regression,
                            CuStage *sink);

extern const CuOptionGroup cu_baseline_options;
extern const CuOptionGroup cu_regression_options;
extern const CuOptionGroup cu_approval_options;

/* Needs cu_baseline_options and cu_regression_options. */
CuStageMaker cu_baseline_create;
/* The same, but no baseline is exit 4. */
CuStageMaker cu_baseline_create_required;
/* Only adds each scenario's `baseline_entry`. Needs cu_baseline_options. */
CuStageMaker cu_baseline_create_for_update;

/* Saving, approving and pruning change the baseline when their input ends whole. */
#define CU_SAVE_SUMMARY "Put the run's tests in the baseline, and keep its others."
#define CU_APPROVE_SUMMARY "Accept the current figures of a scenario."
#define CU_PRUNE_SUMMARY "Remove the baseline's scenarios and tests that the run no longer has."

/* Measures the operands, and pushes scenarios that have their `baseline_entry` to `sink`. */
typedef bool CuEntrySource(CuInvocation *invocation, CuStage *sink);

/*
 * Needs cu_baseline_options, and cu_approval_options to approve; the name to approve is taken off
 * the front of the operands. Records are passed on to `sink`, which may be NULL.
 */
bool cu_update_from_flags(CuInvocation *invocation, CuUpdateKind kind, CuEntrySource *source,
                          CuStage *sink);

/* Measures what --against names, if the command has that flag and it is set. */
bool cu_measure_reference(CuInvocation *invocation, CuEntrySource *source);

#endif
