#include "baseline.h"

static const CuOption file_options[] = {
    CU_OPTION("baseline", "PATH", CuBaselineSettings, path,
              "The baseline, which must then exist to be compared with; " CU_DEFAULT_BASELINE
              " unless set."),
    CU_OPTION("commit", "HASH", CuBaselineSettings, commit,
              "Record this commit in the baseline, the report and the history."),
    CU_OPTION("timestamp", "TIME", CuBaselineSettings, timestamp, "Record this time likewise."),
};
const CuOptionGroup cu_baseline_options =
    CU_OPTION_GROUP("The baseline (cu-baseline)", CuBaselineSettings, file_options);

#define LIMIT(name, value_name, member, help)                                                      \
    CU_OPTION(name, value_name, CuRegressionSettings, policy.member, help)

static const CuOption regression_options[] = {
    LIMIT("max-regression-pct", "PCT", max_regression_pct,
          "Fail when a sample rises by more; 5 unless a regression limit is set."),
    LIMIT("max-regression-units", "CU", max_regression_units,
          "Fail when a sample rises by more CU."),
    LIMIT("max-self-regression-pct", "PCT", max_self_regression_pct,
          "Fail when the program's own share of a sample rises by more."),
    LIMIT("max-size-regression-pct", "PCT", max_size_regression_pct,
          "Fail when a program's file grows by more."),
    LIMIT("tolerate-pda-noise", NULL, tolerate_pda_noise,
          "Discount the steps of 1,500 CU that bump searches explain."),
    LIMIT("fail-on-regression", NULL, fail_on_regression,
          "Let the regression limits fail the run, as they do unless this is =false."),
    LIMIT("fail-on-stale-baseline", NULL, fail_on_stale_baseline, "Make a stale baseline exit 4."),
    CU_OPTION("allow-missing", NULL, CuRegressionSettings, allow_missing,
              "Pass over the baseline's scenarios that this run lacks."),
    CU_OPTION("base-baseline", "PATH", CuRegressionSettings, base_path,
              "The target branch's baseline, to show the rises that this one approves."),
};
const CuOptionGroup cu_regression_options =
    CU_OPTION_GROUP("Regression limits (cu-baseline)", CuRegressionSettings, regression_options);

static const CuOption approval_options[] = {
    CU_OPTION("all", NULL, CuApprovalSettings, all,
              "Approve every scenario that changed; no SCENARIO is then given."),
    CU_OPTION("from", "REPORT.json", CuApprovalSettings, from,
              "Take the figures from this JSON report, such as CI's own."),
};
const CuOptionGroup cu_approval_options =
    CU_OPTION_GROUP("Approving", CuApprovalSettings, approval_options);
