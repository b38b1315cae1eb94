#include "session.h"

#include "cu-scope/scope.h"

#include "io/output.h"
#include "model/collector.h"
#include "project.h"

enum { MAX_STAGES = 8 };

static bool has_program_flag(const CuInvocation *invocation) {
    const char *settings = cu_settings(invocation, &cu_binary_options);
    const CuOption *option = cu_find_option(&cu_binary_options, CU_TEXT("program"));
    return settings && ((const CuTexts *)(settings + option->offset))->count;
}

/* Their logs would otherwise be the input of every command that is given no FILE. */
static void drop_demo_scenarios(CuInvocation *invocation) {
    CuConfigSettings *settings = cu_settings(invocation, &cu_config_options);
    CuConfig *config = CU_NEW(invocation->arena, CuConfig);
    *config = *settings->loaded;
    memset(&config->scenario, 0, sizeof config->scenario);
    CU_EACH (const CuScenarioConfig, scenario, settings->loaded->scenario)
        if (!scenario->demo)
            *CU_APPEND(invocation->arena, config->scenario) = *scenario;
    settings->loaded = config;
}

/* Tells each stage what only the flags of another say. */
static bool prepare_settings(CuInvocation *invocation) {
    const CuConfig *config = cu_config(invocation);
    const CuBaselineSettings *baseline = cu_settings(invocation, &cu_baseline_options);
    CuBudgetSettings *budget = cu_settings(invocation, &cu_budget_options);
    CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    if (!config)
        return false;
    if (!invocation->operands.count && (config->inputs.count || cu_file_exists(CU_KEPT_CAPTURE)))
        drop_demo_scenarios(invocation);
    cu_name_project_programs(invocation);
    if (baseline)
        budget->baseline = baseline->path;
    /* Only --program asks for a run of programs alone. The config's are in every run. */
    if (regression)
        regression->expects_transactions = config->programs.count && !has_program_flag(invocation);
    return true;
}

/*
 * Runs cu-tree, cu-scope, cu-budget and then the stages that `later` makes, which ends in NULL.
 * The sink is not finished.
 */
static bool run_stages(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *const *later,
                       CuStage *sink) {
    CuStageMaker *makers[MAX_STAGES] = {cu_tree_from_flags, cu_scope_from_flags,
                                        cu_budget_from_flags};
    size_t count = 3;
    while (*later && count < MAX_STAGES)
        makers[count++] = *later++;
    /* A stage needs its sink, so the last is made first; a bad config is still the first error. */
    CuStage *stages[MAX_STAGES + 1] = {0};
    stages[count] = sink;
    bool ok = prepare_settings(invocation);
    for (size_t i = count; ok && i-- > 0;)
        ok = (stages[i] = makers[i](invocation, stages[i + 1])) != NULL;
    ok = ok && feed(invocation, stages[0]);
    for (size_t i = 0; ok && i < count; i++)
        ok = stages[i]->finish(stages[i]);
    for (size_t i = 0; i < count; i++)
        if (stages[i])
            stages[i]->destroy(stages[i]);
    return ok;
}

bool cu_measure_entries(CuInvocation *invocation, CuStage *sink) {
    CuStageMaker *const later[] = {cu_baseline_create_for_update, NULL};
    return run_stages(invocation, cu_feed_captures, later, sink);
}

bool cu_make_report(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *baseline,
                    CuReport *report) {
    CuCollector collector;
    cu_collector_open(&collector, invocation->context, invocation->arena);
    CuStageMaker *const later[] = {baseline, cu_diagnose_from_flags, NULL};
    /* The project's labels depend on the run's own input, and the reference needs the same. */
    bool ok = cu_check_render_settings(invocation) && prepare_settings(invocation) &&
              cu_measure_reference(invocation, cu_measure_entries) &&
              run_stages(invocation, feed, later, &collector.stage) &&
              collector.stage.finish(&collector.stage);
    *report = collector.report;
    return ok;
}
