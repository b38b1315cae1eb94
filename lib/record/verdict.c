#include "verdict.h"

void cu_add_result(CuArena *arena, CuPolicyResults *results, CuStatus *status,
                   CuPolicyResult result) {
    result.severity = result.status == CU_STATUS_PASS   ? CU_SEVERITY_INFO
                      : result.status == CU_STATUS_WARN ? CU_SEVERITY_WARNING
                                                        : CU_SEVERITY_ERROR;
    if (result.status == CU_STATUS_PASS)
        result.remediation = (CuText){0};
    cu_worsen(status, result.status);
    *CU_APPEND(arena, *results) = result;
}

void cu_add_verdict(CuArena *arena, CuVerdicts *verdicts, CuExit code, CuText reason) {
    *CU_APPEND(arena, *verdicts) = (CuVerdict){code, reason};
}

static size_t rank(uint64_t code) {
    static const CuExit mildest_first[] = {CU_EXIT_OK, CU_EXIT_CONFIDENCE, CU_EXIT_BASELINE,
                                           CU_EXIT_POLICY, CU_EXIT_UNMEASURED};
    size_t at = 0;
    while (at < CU_LENGTH(mildest_first) && mildest_first[at] != code)
        at++;
    return at;
}

CuExit cu_fold_verdicts(CuExit so_far, const CuVerdicts *verdicts) {
    CU_EACH (const CuVerdict, verdict, *verdicts)
        if (rank(verdict->exit) > rank(so_far))
            so_far = verdict->exit <= UINT8_MAX ? (CuExit)verdict->exit : CU_EXIT_DATA;
    return so_far;
}

const CuPolicyResult *cu_find_result(const CuPolicyResults *results, const char *policy_id) {
    CU_EACH (const CuPolicyResult, result, *results)
        if (cu_is(result->policy_id, policy_id))
            return result;
    return NULL;
}

const char *cu_status_word(CuStatus status) {
    static const char *const words[] = {"UNKNOWN", "PASS", "WARN", "UNKNOWN", "FAIL"};
    return words[status];
}
