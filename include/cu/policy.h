/* Limits, and the results of checking figures against them. schemas/ gives their JSON form. */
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

/* cu-config(5) describes each of these keys. */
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
    CuCount max_heap_bytes;
    CuTexts accept_frames; /* the functions that max_frame_bytes does not apply to */
} CuPolicy;

typedef struct CuPolicyResult {
    CuText policy_id;
    CuStatus status;
    CuSeverity severity;
    CuReal actual;   /* the figure, in the policy's unit */
    CuReal expected; /* the limit */
    CuText message;
    CuText remediation;
} CuPolicyResult;

typedef CU_LIST(CuPolicyResult) CuPolicyResults;

/* A reason for the run to fail. */
typedef struct CuVerdict {
    uint64_t exit; /* a CuExit */
    CuText reason;
} CuVerdict;

typedef CU_LIST(CuVerdict) CuVerdicts;

/* What a diagnostic is to a reader, which decides where a report puts it. */
typedef enum CuDiagnosticRole {
    CU_ROLE_NONE,
    CU_ROLE_ADVICE, /* a way to make the program cheaper or safer */
    CU_ROLE_CAVEAT, /* the figure may mislead */
    CU_ROLE_REASON, /* why the scenario has its status, or what bears on its comparison */
    CU_ROLE_ECHO,   /* it repeats a policy result or the confidence */
} CuDiagnosticRole;

typedef struct CuDiagnostic {
    CuText id;
    CuText title;
    CuSeverity severity;
    CuText scenario;
    CuText evidence;
    CuText recommendation;
    bool rule; /* it is a hit of one of the config's rules */
    CuDiagnosticRole role;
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
