/* Saving, approving and pruning: a stage that changes the baseline when its input ends whole. */
#ifndef CU_UPDATE_H
#define CU_UPDATE_H

#include "options.h"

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
