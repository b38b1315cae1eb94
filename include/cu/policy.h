/* Limits, and what holding a figure to them gives. schemas/ describes every field. */
#ifndef CU_POLICY_H
#define CU_POLICY_H

#include <cu/base.h>

/* From the best to the worst. */
typedef enum CuStatus {
    CU_STATUS_NONE,
    CU_STATUS_PASS,
    CU_STATUS_WARN,
    CU_STATUS_UNKNOWN,
    CU_STATUS_FAIL
} CuStatus;

typedef enum CuSeverity {
    CU_SEVERITY_NONE,
    CU_SEVERITY_INFO,
    CU_SEVERITY_WARNING,
    CU_SEVERITY_ERROR
} CuSeverity;

typedef enum CuStatistic {
    CU_STATISTIC_NONE,
    CU_STATISTIC_MIN,
    CU_STATISTIC_MEDIAN,
    CU_STATISTIC_MEAN,
    CU_STATISTIC_P95,
    CU_STATISTIC_MAX,
    CU_STATISTIC_SUM,
} CuStatistic;

typedef struct CuPolicy {
    CuCount budget;
    CuReal warn_at_budget_pct;
    CuReal min_margin_pct;
    CuReal max_regression_pct;
    CuCount max_regression_units;
    CuReal max_self_regression_pct;
    CuCount max_cpi_count;
    CuCount max_cpi_depth;
    CuReal max_unattributed_pct;
    CuReal instrumentation_overhead_warn_pct;
    CuCount max_size_bytes;
    CuReal max_size_regression_pct;
    CuCount max_frame_bytes;
    CuStatistic statistic;
    CuSwitch tolerate_pda_noise;
    CuSwitch fail_on_budget;
    CuSwitch fail_on_regression;
    CuSwitch fail_on_stale_baseline;
    CuSwitch fail_on_low_confidence;
} CuPolicy;

typedef struct CuPolicyResult {
    CuText policy_id;
    CuStatus status;
    CuSeverity severity;
    CuReal actual;
    CuReal expected;
    CuText message;
    CuText remediation;
} CuPolicyResult;

typedef CU_LIST(CuPolicyResult) CuPolicyResults;

typedef struct CuVerdict {
    uint64_t exit;
    CuText reason;
} CuVerdict;

typedef CU_LIST(CuVerdict) CuVerdicts;

typedef struct CuDiagnostic {
    CuText id;
    CuText title;
    CuSeverity severity;
    CuText scenario;
    CuText evidence;
    CuText recommendation;
    bool rule;
} CuDiagnostic;

typedef CU_LIST(CuDiagnostic) CuDiagnostics;

/* A diagnostic of the user's own, as a jq expression over a scenario record. */
typedef struct CuRule {
    CuText id;
    CuText when;
    CuSeverity severity;
    CuText message;
} CuRule;

typedef CU_LIST(CuRule) CuRules;

#endif
