#include "baseline.h"

#include "record/stored.h"

static const CuOption file_options[] = {
    CU_OPTION("baseline", "PATH", CuBaselineSettings, path,
              "The baseline, which must then exist to be compared with; " CU_DEFAULT_BASELINE
              " unless set."),
    CU_OPTION("commit", "HASH", CuBaselineSettings, commit,
              "Record this commit in the baseline, the report and the history."),
    CU_OPTION("timestamp", "TIME", CuBaselineSettings, timestamp,
              "Record this time in the baseline, the report and the history."),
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
              "Do not fail when this run lacks a scenario of the baseline."),
    CU_OPTION("against", "CAPTURE", CuRegressionSettings, against,
              "Compare with this capture in place of a baseline. cu-ci test also takes a git ref; "
              "cu-baseline takes the records of cu-budget."),
    CU_OPTION("base-baseline", "PATH", CuRegressionSettings, base_path,
              "The target branch's baseline, to show the rises that this one approves."),
};
const CuOptionGroup cu_regression_options =
    CU_OPTION_GROUP("Regression limits (cu-baseline)", CuRegressionSettings, regression_options);

typedef struct ApprovalSettings {
    bool all;
    CuTexts also;
    CuText from;
} ApprovalSettings;

static const CuOption approval_options[] = {
    CU_OPTION("all", NULL, ApprovalSettings, all,
              "Approve every scenario that changed; no SCENARIO is then given."),
    CU_OPTION("also", "SCENARIO", ApprovalSettings, also, "Approve this scenario as well."),
    CU_OPTION("from", "REPORT.json", ApprovalSettings, from,
              "Take the figures from this JSON report, such as CI's own."),
};
const CuOptionGroup cu_approval_options =
    CU_OPTION_GROUP("Approving", ApprovalSettings, approval_options);

CuStage *cu_baseline_create(CuInvocation *invocation, CuStage *sink) {
    return cu_comparer_create(cu_settings(invocation, &cu_baseline_options),
                              cu_settings(invocation, &cu_regression_options), sink);
}

CuStage *cu_baseline_create_required(CuInvocation *invocation, CuStage *sink) {
    CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    regression->required = true;
    return cu_baseline_create(invocation, sink);
}

CuStage *cu_baseline_create_for_update(CuInvocation *invocation, CuStage *sink) {
    return cu_comparer_create(cu_settings(invocation, &cu_baseline_options), NULL, sink);
}

bool cu_measure_reference(CuInvocation *invocation, CuEntrySource *source) {
    CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    if (!regression || !regression->against.data || regression->reference)
        return true;
    CuTexts operands = invocation->operands;
    CuGathered gathered;
    cu_gather_open(&gathered, invocation->context, invocation->arena, NULL);
    invocation->operands = (CuTexts){&regression->against, 1, 1};
    if (source(invocation, &gathered.stage))
        regression->reference = cu_gathered_reference(&gathered, regression->against);
    invocation->operands = operands;
    return regression->reference != NULL;
}

/* The first is taken off the operands. */
static bool list_names(CuInvocation *invocation, const ApprovalSettings *approval, CuTexts *names) {
    CuTexts *operands = &invocation->operands;
    if (approval->all)
        return true;
    if (!operands->count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "name the scenario to approve, or give --all");
    *CU_APPEND(invocation->arena, *names) = operands->items[0];
    *operands = (CuTexts){operands->items + 1, operands->count - 1, 0};
    CU_EACH (const CuText, name, approval->also)
        *CU_APPEND(invocation->arena, *names) = *name;
    return true;
}

static bool read_report(CuInvocation *invocation, const char *path, CuGathered *gathered) {
    CuReport report;
    if (invocation->operands.count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--from takes the figures from the report, so %s cannot be read as well",
                       invocation->operands.items[0].data);
    if (!cu_load_report(invocation->context, invocation->arena, path, &report))
        return false;
    cu_gather_report(gathered, &report);
    return true;
}

bool cu_update_from_flags(CuInvocation *invocation, CuUpdateKind kind, CuEntrySource *source,
                          CuStage *sink) {
    const CuBaselineSettings *file = cu_settings(invocation, &cu_baseline_options);
    const ApprovalSettings *approval = cu_settings(invocation, &cu_approval_options);
    CuUpdateSettings settings = {.kind = kind,
                                 .path = file->path.data ? file->path.data : CU_DEFAULT_BASELINE};
    CuGathered gathered;
    cu_gather_open(&gathered, invocation->context, invocation->arena, sink);
    if (approval && !list_names(invocation, approval, &settings.names))
        return false;
    if (approval && approval->from.data)
        return read_report(invocation, approval->from.data, &gathered) &&
               cu_update_baseline(&settings, &gathered);
    return source(invocation, &gathered.stage) && cu_update_baseline(&settings, &gathered);
}
