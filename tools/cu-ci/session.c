#include "session.h"

#include "cu-scope/scope.h"
#include "io/output.h"
#include "model/collector.h"
#include "project.h"
#include "replay_needs.h"

enum { MAX_STAGES = 8 };

/* Their logs would otherwise be the input of every command that is given no FILE. */
static void drop_demo_scenarios(CuInvocation *invocation) {
    CuConfigSettings *settings = cu_settings(invocation, &cu_config_options);
    CuConfig *config = CU_NEW(invocation->arena, CuConfig);
    *config = cu_without_demo_scenarios(invocation->arena, settings->loaded);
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
        regression->expects_transactions = config->programs.count && !cu_names_programs(invocation);
    return true;
}

/*
 * Runs `tree`, cu-scope, cu-budget and then the stages that `later` makes, which ends in NULL.
 * The sink is not finished.
 */
static bool run_stages(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *tree,
                       CuStageMaker *const *later, CuStage *sink) {
    CuStageMaker *makers[MAX_STAGES] = {tree, cu_scope_from_flags, cu_budget_from_flags};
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
    return run_stages(invocation, cu_feed_captures, cu_tree_from_flags, later, sink);
}

/* The run's own cu-tree loads the same IDLs, and gives the notes on them. */
static CuStage *make_tree_quietly(CuInvocation *invocation, CuStage *sink) {
    CuVerbosity verbosity = invocation->context->verbosity;
    invocation->context->verbosity = CU_QUIET;
    CuStage *tree = cu_tree_from_flags(invocation, sink);
    invocation->context->verbosity = verbosity;
    return tree;
}

static bool measure_reference(CuInvocation *invocation, CuStage *sink) {
    CuStageMaker *const later[] = {cu_baseline_create_for_update, NULL};
    return run_stages(invocation, cu_feed_captures, make_tree_quietly, later, sink);
}

bool cu_measure_with_luck(CuInvocation *invocation, CuStage *sink) {
    if (!prepare_settings(invocation))
        return false;
    CuReplays replays = cu_begin_replays(invocation);
    cu_add_luck(&replays, (CuReplayChoice){0});
    bool ok = cu_measure_entries(invocation, sink);
    cu_end_replays(&replays);
    return ok;
}

typedef struct Reporter {
    CuInvocation *invocation;
    CuFeeder *feed;
    CuStageMaker *baseline;
    CuReport *report;
    CuTexts notes; /* of the last reading */
} Reporter;

static bool read_inputs(Reporter *reporter) {
    CuInvocation *invocation = reporter->invocation;
    CuCollector collector;
    cu_collector_open(&collector, invocation->context, invocation->arena);
    CuStageMaker *const later[] = {reporter->baseline, cu_diagnose_from_flags, NULL};
    bool ok = cu_measure_reference(invocation, measure_reference) &&
              run_stages(invocation, reporter->feed, cu_tree_from_flags, later, &collector.stage) &&
              collector.stage.finish(&collector.stage);
    *reporter->report = collector.report;
    return ok;
}

static void hold_note(void *listener, const char *note) {
    Reporter *reporter = listener;
    cu_add_text(reporter->invocation->arena, &reporter->notes, "%s", note);
}

/* The inputs may be read again, and only the last reading's notes still hold. */
static bool read_holding_notes(Reporter *reporter, const CuReplays *replays) {
    CuContext *context = reporter->invocation->context;
    CuContext outer = *context;
    CuRegressionSettings *regression = cu_settings(reporter->invocation, &cu_regression_options);
    if (replays->reference.data && regression->reference && regression->reference->records.count)
        regression->reference = NULL;
    reporter->notes = (CuTexts){0};
    context->listen = hold_note;
    context->listener = reporter;
    bool ok = read_inputs(reporter);
    context->listen = outer.listen;
    context->listener = outer.listener;
    return ok;
}

static bool read_until_answered(Reporter *reporter, CuReplays *replays) {
    bool ok = read_holding_notes(reporter, replays);
    for (CuReplayStep *const *step = cu_refining_steps; ok && *step; step++)
        if ((*step)(replays, reporter->report))
            ok = read_holding_notes(reporter, replays);
    CU_EACH (const CuText, note, reporter->notes)
        cu_note(reporter->invocation->context, CU_QUIET, "%s", note->data);
    return ok;
}

bool cu_make_report(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *baseline,
                    CuReport *report) {
    Reporter reporter = {invocation, feed, baseline, report, {0}};
    /* The project's labels depend on the run's own input, and the reference needs the same. */
    if (!cu_check_render_settings(invocation) || !prepare_settings(invocation))
        return false;
    if (feed != cu_feed_captures)
        return read_inputs(&reporter);
    CuReplays replays = cu_begin_replays(invocation);
    bool can_refine = replays.inputs.count && replays.can_read_again;
    bool ok = cu_replay_for_flags(&replays) &&
              (can_refine ? read_until_answered(&reporter, &replays) : read_inputs(&reporter));
    cu_end_replays(&replays);
    return ok;
}
