#include "records.h"

const char *const cu_status_names[] = {"pass", "warn", "unknown", "fail", NULL};
const char *const cu_severity_names[] = {"info", "warning", "error", NULL};
const char *const cu_statistic_names[] = {"min", "median", "mean", "p95", "max", "sum", NULL};

static const char *const role_names[] = {"advice", "caveat", "reason", "echo", NULL};

#define LIMIT(member, doc) CU_FIELD(CuPolicy, member, CU_OPTIONAL, doc)

static const CuField policy_fields[] = {
    LIMIT(budget, "Fail when a sample costs more CU."),
    LIMIT(warn_at_budget_pct, "Warn when this share of the budget is used."),
    LIMIT(min_margin_pct, "Warn when less than this share of the budget is left."),
    LIMIT(max_regression_pct,
          "Fail when a sample rises by more. 5 unless a regression limit is set."),
    LIMIT(max_regression_units, "Fail when a sample rises by more CU."),
    LIMIT(max_self_regression_pct, "Fail when the program's own share of a sample rises by more."),
    LIMIT(max_cpi_count, "Fail when a sample makes more CPIs."),
    LIMIT(max_cpi_depth, "Fail when a sample's CPIs nest deeper."),
    LIMIT(max_unattributed_pct, "Warn when more lies in neither a direct CPI nor a scope."),
    LIMIT(instrumentation_overhead_warn_pct, "Warn when markers and readings cost a larger share."),
    LIMIT(max_size_bytes, "Fail when a program's file is larger."),
    LIMIT(max_size_regression_pct, "Fail when a program's file grows by more."),
    LIMIT(max_frame_bytes, "Fail when a function's stack frame is larger. 4096 unless set."),
    CU_ENUM(CuPolicy, statistic, CU_OPTIONAL, cu_statistic_names,
            "Apply the limits to this one figure of the samples."),
    LIMIT(tolerate_pda_noise, "Discount the steps of 1,500 CU that bump searches explain."),
    LIMIT(fail_on_budget, "Whether a failed absolute limit fails the run. True unless set."),
    LIMIT(fail_on_regression, "Whether a failed regression limit fails the run. True unless set."),
    LIMIT(fail_on_stale_baseline, "Whether a stale baseline is exit 4. False unless set."),
    LIMIT(fail_on_low_confidence, "Whether Low or Unknown confidence is exit 6. False unless set."),
    LIMIT(max_heap_bytes, "Fail when a traced call uses more of the heap."),
    LIMIT(accept_frames, "The functions that max_frame_bytes does not apply to."),
};
const CuSchema cu_policy_schema = CU_SCHEMA("policy", CuPolicy, policy_fields);

static const CuField result_fields[] = {
    CU_FIELD(CuPolicyResult, policy_id, CU_REQUIRED,
             "The policy's key; `absolute_max_cu` for `budget`."),
    CU_ENUM(CuPolicyResult, status, CU_REQUIRED, cu_status_names,
            "Whether the figure is within the limit."),
    CU_ENUM(CuPolicyResult, severity, CU_ALWAYS, cu_severity_names, "Follows the status."),
    CU_FIELD(CuPolicyResult, actual, CU_OPTIONAL, "The figure, in the policy's unit."),
    CU_FIELD(CuPolicyResult, expected, CU_OPTIONAL, "The limit."),
    CU_FIELD(CuPolicyResult, message, CU_ALWAYS, "Both, in words."),
    CU_FIELD(CuPolicyResult, remediation, CU_OPTIONAL, "What to do about it."),
};
const CuSchema cu_policy_result_schema = CU_SCHEMA("policy_result", CuPolicyResult, result_fields);

static const CuField verdict_fields[] = {
    CU_FIELD(CuVerdict, exit, CU_REQUIRED, "The exit code that it calls for."),
    CU_FIELD(CuVerdict, reason, CU_ALWAYS, "Why."),
};
const CuSchema cu_verdict_schema = CU_SCHEMA("verdict", CuVerdict, verdict_fields);

static const CuField diagnostic_fields[] = {
    CU_FIELD(CuDiagnostic, id, CU_REQUIRED, "A built-in id, or that of a rule."),
    CU_FIELD(CuDiagnostic, title, CU_ALWAYS, "The finding, in a few words."),
    CU_ENUM(CuDiagnostic, severity, CU_ALWAYS, cu_severity_names, "How much it matters."),
    CU_FIELD(CuDiagnostic, scenario, CU_OPTIONAL, "The scenario's name."),
    CU_FIELD(CuDiagnostic, evidence, CU_ALWAYS, "The figures behind it."),
    CU_FIELD(CuDiagnostic, recommendation, CU_ALWAYS, "What to do about it."),
    CU_FIELD(CuDiagnostic, rule, CU_OPTIONAL, "It is a hit of one of the config's rules."),
    CU_ENUM(CuDiagnostic, role, CU_OPTIONAL, role_names,
            "Advice, a caveat on the figure, a reason for the status, or an echo of a result."),
};
const CuSchema cu_diagnostic_schema = CU_SCHEMA("diagnostic", CuDiagnostic, diagnostic_fields);

static const CuField rule_fields[] = {
    CU_FIELD(CuRule, id, CU_REQUIRED, "The id of the diagnostic that a hit gives."),
    CU_FIELD(CuRule, when, CU_REQUIRED, "A jq expression over a scenario record."),
    CU_ENUM(CuRule, severity, CU_OPTIONAL, cu_severity_names,
            "`error` makes a hit exit 1. `warning` unless set."),
    CU_FIELD(CuRule, message, CU_OPTIONAL, "What a hit says."),
};
const CuSchema cu_rule_schema = CU_SCHEMA("rule", CuRule, rule_fields);
