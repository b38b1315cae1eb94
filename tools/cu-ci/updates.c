/* `cu-ci baseline save`, `approve` and `prune`. */
#include "commands.h"
#include "session.h"

static bool save(CuInvocation *invocation) {
    return cu_update_from_flags(invocation, CU_SAVE, cu_measure_entries, NULL);
}

static bool approve(CuInvocation *invocation) {
    return cu_update_from_flags(invocation, CU_APPROVE, cu_measure_entries, NULL);
}

static bool prune(CuInvocation *invocation) {
    return cu_update_from_flags(invocation, CU_PRUNE, cu_measure_entries, NULL);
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
