/* Policy results, verdicts, and the one function that folds them into an exit code. */
#ifndef CU_VERDICT_H
#define CU_VERDICT_H

#include "base/arena.h"

#include <cu/policy.h>

/* Fills in the severity, drops the remediation of a pass, and worsens `status` to the result's. */
void cu_add_result(CuArena *arena, CuPolicyResults *results, CuStatus *status,
                   CuPolicyResult result);

void cu_add_verdict(CuArena *arena, CuVerdicts *verdicts, CuExit code, CuText reason);

/* The gravest of `so_far` and the verdicts. Errors come first, then 3, 1, 4 and 6. */
CuExit cu_fold_verdicts(CuExit so_far, const CuVerdicts *verdicts);

/* NULL when the policy was not applied. */
const CuPolicyResult *cu_find_result(const CuPolicyResults *results, const char *policy_id);

static inline void cu_worsen(CuStatus *status, CuStatus to) {
    if (to > *status)
        *status = to;
}

/* PASS, WARN, UNKNOWN or FAIL. */
const char *cu_status_word(CuStatus status);

#endif
