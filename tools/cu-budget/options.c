#include "budget.h"
#include "cli/config_options.h"

#include "record/records.h"
#include "record/stored.h"

#include <sys/stat.h>

#define LIMIT(name, value_name, member, help)                                                      \
    CU_OPTION(name, value_name, CuBudgetSettings, policy.member, help)

static const CuOption options[] = {
    CU_CHOICE("by", "GROUPING", CuBudgetSettings, by, cu_grouping_names, "What makes a scenario."),
    CU_OPTION("focus", "PROGRAM", CuBudgetSettings, focus,
              "Sample the outermost frames of this address or label, at any depth."),
    CU_OPTION("scenario", "NAME", CuBudgetSettings, scenarios, "Keep only this scenario."),
    CU_OPTION("tag", "TAG", CuBudgetSettings, tags, "Keep only scenarios with this tag."),
    CU_OPTION("ignore", "PATTERN", CuBudgetSettings, ignore,
              "Give no row to this program, or to the scenarios that fit this shell pattern."),
    CU_OPTION("logs-dir", "DIR", CuBudgetSettings, logs_dir,
              "Where NAME.log is the scenario NAME; " CU_DEFAULT_LOGS_DIR " unless set."),
    LIMIT("budget", "CU", budget, "Fail when a sample costs more."),
    LIMIT("max-size-bytes", "BYTES", max_size_bytes, "Fail when a program's file is larger."),
    CU_CHOICE("statistic", "NAME", CuBudgetSettings, policy.statistic, cu_statistic_names,
              "Apply the limits to this one figure of the samples, for live traffic."),
    LIMIT("fail-on-budget", NULL, fail_on_budget,
          "Let the absolute limits fail the run, as they do unless this is =false."),
    CU_OPTION("raw-logs", NULL, CuBudgetSettings, raw_logs,
              "Put the most expensive sample's log lines in each scenario."),
    /* These are mostly set once, in the config, so the footnote stands for them. */
    LIMIT("warn-at-budget-pct", "PCT", warn_at_budget_pct, NULL),
    LIMIT("min-margin-pct", "PCT", min_margin_pct, NULL),
    LIMIT("max-cpi-count", "N", max_cpi_count, NULL),
    LIMIT("max-cpi-depth", "N", max_cpi_depth, NULL),
    LIMIT("max-unattributed-pct", "PCT", max_unattributed_pct, NULL),
    LIMIT("instrumentation-overhead-warn-pct", "PCT", instrumentation_overhead_warn_pct, NULL),
    LIMIT("max-frame-bytes", "BYTES", max_frame_bytes, NULL),
    LIMIT("max-heap-bytes", "BYTES", max_heap_bytes, NULL),
    CU_OPTION("samples", "N", CuBudgetSettings, samples, NULL), /* cu-profiler's; no effect */
};
const CuOptionGroup cu_budget_options = CU_FOOTNOTED_GROUP(
    "Scenarios and absolute limits (cu-budget)", CuBudgetSettings, options,
    "Each other limit in cu-config(5) is a flag too, such as --max-cpi-count N.");

/* A baseline that cannot be read is left for cu-baseline to report. */
static void read_saved_grouping(CuArena *arena, CuBudgetSettings *settings) {
    static const CuField fields[] = {
        CU_FIELD(CuBaseline, version, CU_OPTIONAL, NULL),
        CU_ENUM(CuBaseline, by, CU_OPTIONAL, cu_grouping_names, NULL),
        CU_FIELD(CuBaseline, focus, CU_OPTIONAL, NULL),
    };
    static const CuSchema schema = CU_SCHEMA("baseline", CuBaseline, fields);
    static const CuStoredFormat format = {"baseline", &schema, offsetof(CuBaseline, version),
                                          CU_BASELINE_VERSION, ""};
    const char *path = settings->baseline.data ? settings->baseline.data : CU_DEFAULT_BASELINE;
    struct stat status;
    /* A pipe can be read only once, and that is for cu-baseline. */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    CuArena text = {0};
    CuBaseline head = {0};
    if (cu_load_stored(&(CuContext){0}, &text, &format, &head, path)) {
        settings->saved_by = head.by;
        settings->saved_focus = cu_copy(arena, head.focus);
    }
    cu_arena_free(&text);
}

CuStage *cu_budget_from_flags(CuInvocation *invocation, CuStage *sink) {
    CuBudgetSettings *settings = cu_settings(invocation, &cu_budget_options);
    const CuConfigSettings *config = cu_settings(invocation, &cu_config_options);
    settings->config = cu_config(invocation);
    settings->config_flag = config->path;
    read_saved_grouping(invocation->arena, settings);
    return settings->config ? cu_budget_create(settings, sink) : NULL;
}
