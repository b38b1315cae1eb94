/* `cu-ci baseline save`, `approve` and `prune`. */
#include "commands.h"
#include "session.h"

static bool measure_for_update(CuInvocation *invocation, CuStage *update) {
    CuStageMaker *const later[] = {cu_baseline_create_for_update, NULL};
    return cu_run_stages(invocation, cu_feed_captures, later, update);
}

static bool save(CuInvocation *invocation) {
    return cu_update_baseline(invocation, CU_SAVE, measure_for_update, NULL);
}

static bool approve(CuInvocation *invocation) {
    return cu_update_baseline(invocation, CU_APPROVE, measure_for_update, NULL);
}

static bool prune(CuInvocation *invocation) {
    return cu_update_baseline(invocation, CU_PRUNE, measure_for_update, NULL);
}

const CuCommand cu_save_command = {"baseline save",
                                   "[FILE...]",
                                   CU_SAVE_SUMMARY,
                                   {CU_MEASURING_GROUPS, &cu_binary_options},
                                   .run = save};
const CuCommand cu_approve_command = {
    "baseline approve",
    "SCENARIO [FILE...]",
    CU_APPROVE_SUMMARY,
    {CU_MEASURING_GROUPS, &cu_binary_options, &cu_approval_options},
    .run = approve};
const CuCommand cu_prune_command = {"baseline prune",
                                    "[FILE...]",
                                    CU_PRUNE_SUMMARY,
                                    {CU_MEASURING_GROUPS, &cu_binary_options},
                                    .run = prune};
