#include "collector.h"

#include "base/number.h"
#include "behavior.h"
#include "policy.h"
#include "provenance.h"
#include "record/records.h"
#include "record/verdict.h"

/* A gate that the user asked for must not be lost with the stage that holds it. */
static bool check_stages(const CuCollector *collector, const CuScenario *scenario) {
    const CuPolicy *policy = &scenario->policy;
    const CuRun *run = collector->report.metadata.run;
    bool regression =
        (cu_has_regression_limit(policy) && cu_is_on(policy->fail_on_regression, true)) ||
        cu_is_on(policy->fail_on_stale_baseline, false) || policy->max_size_regression_pct.known;
    if (regression && !scenario->baseline)
        return cu_fail(
            collector->stage.context, CU_EXIT_USAGE,
            "`%.*s` has a regression limit that nothing checked: put cu-baseline before cu-render",
            CU_SHOW(scenario->name));
    if (!scenario->confidence &&
        (cu_is_on(policy->fail_on_low_confidence, false) || (run && run->rules.count)))
        return cu_fail(
            collector->stage.context, CU_EXIT_USAGE,
            "the config has `rules` or fail_on_low_confidence, which nothing checked: put "
            "cu-diagnose before cu-render");
    return true;
}

/* Across shards, an instruction is uncovered only if it is so in each. */
static void add_coverage(CuArena *arena, CuReport *report, const CuCoverage *coverage) {
    CU_EACH (CuCoverage, known, report->coverage)
        if (cu_equal(known->label, coverage->label)) {
            size_t kept = 0;
            CU_EACH (const CuText, name, known->uncovered)
                if (cu_texts_contain(&coverage->uncovered, *name))
                    known->uncovered.items[kept++] = *name;
            known->uncovered.count = kept;
            if (!known->ran_as.length)
                known->ran_as = cu_copy(arena, coverage->ran_as);
            return;
        }
    CuCoverage copy = *coverage;
    cu_own(arena, &cu_coverage_schema, &copy);
    *CU_APPEND(arena, report->coverage) = copy;
}

#define KEEP(arena, list, schema, item)                                                            \
    cu_own(arena, &(schema), memcpy(CU_APPEND(arena, list), item, sizeof *(item)))

static bool push(CuStage *stage, CuRecord *record) {
    CuCollector *collector = (CuCollector *)stage;
    CuArena *arena = collector->arena;
    CuReport *report = &collector->report;
    switch (record->type) {
    case CU_RECORD_SCENARIO:
        record->scenario->state = NULL;
        KEEP(arena, report->scenarios, cu_scenario_schema, record->scenario);
        return check_stages(collector, record->scenario);
    case CU_RECORD_PROGRAM:
        KEEP(arena, report->programs, cu_program_schema, record->program);
        return true;
    case CU_RECORD_PROFILE:
        KEEP(arena, report->profiles, cu_profile_schema, record->profile);
        return true;
    case CU_RECORD_BEHAVIOR:
        cu_group_behavior(arena, &report->behavior, record->behavior);
        return true;
    case CU_RECORD_VERDICT:
        KEEP(arena, report->summary.verdicts, cu_verdict_schema, record->verdict);
        return true;
    case CU_RECORD_RUN:
        report->metadata.run = cu_clone(arena, &cu_run_schema, record->run);
        return true;
    case CU_RECORD_TOTALS:
        report->summary.input = cu_clone(arena, &cu_totals_schema, record->totals);
        return true;
    case CU_RECORD_PROVENANCE:
        cu_provenance_add(arena, &report->metadata.provenance, record->provenance);
        return true;
    case CU_RECORD_COVERAGE:
        add_coverage(arena, report, record->coverage);
        return true;
    default:
        return !cu_is_log_event(record->type) ||
               cu_fail_missing_stage(stage->context, record->type);
    }
}

static void count_scenario(CuReport *report, const CuScenario *scenario) {
    CuSummary *summary = &report->summary;
    summary->total_scenarios++;
    if (scenario->status == CU_STATUS_PASS)
        summary->passed++;
    if (scenario->status == CU_STATUS_WARN)
        summary->warned++;
    if (scenario->status >= CU_STATUS_UNKNOWN)
        summary->failed++;
    if (scenario->status == CU_STATUS_UNKNOWN)
        summary->unknown++;
    if (scenario->gated)
        summary->gated++;
    if (scenario->measurement.total_cu.known)
        summary->total_cu =
            cu_count(cu_add(summary->total_cu.value, scenario->measurement.total_cu.value));
    if (scenario->measurement.instrumentation_overhead_pct.known)
        report->metadata.instrumentation = CU_TEXT("on");
}

static void summarise(CuCollector *collector) {
    CuReport *report = &collector->report;
    CuSummary *summary = &report->summary;
    CU_EACH (const CuScenario, scenario, report->scenarios)
        count_scenario(report, scenario);
    if (summary->input && summary->input->problem.length)
        cu_add_verdict(collector->arena, &summary->verdicts, CU_EXIT_UNMEASURED,
                       summary->input->problem);
    CuExit input_code = cu_fold_verdicts(CU_EXIT_OK, &summary->verdicts);
    cu_judge_behavior(collector->arena, &report->behavior, &summary->verdicts);
    CuExit code = cu_fold_verdicts(CU_EXIT_OK, &summary->verdicts);
    bool measured = report->scenarios.count || report->programs.count || report->profiles.count;
    summary->status = measured && !input_code ? CU_STATUS_PASS : CU_STATUS_UNKNOWN;
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        code = cu_fold_verdicts(code, &scenario->verdicts);
        cu_worsen(&summary->status, scenario->status);
    }
    CU_EACH (const CuProgram, program, report->programs) {
        code = cu_fold_verdicts(code, &program->verdicts);
        cu_worsen(&summary->status, program->status);
    }
    if (code && summary->status < CU_STATUS_UNKNOWN)
        summary->status = CU_STATUS_FAIL;
    summary->exit = code;
}

static bool finish(CuStage *stage) {
    CuReport *report = &((CuCollector *)stage)->report;
    CuMetadata *metadata = &report->metadata;
    CU_SORT(report->scenarios, cu_order_by_name);
    CU_SORT(metadata->provenance, cu_order_by_name);
    metadata->profiler_version = CU_TEXT(CU_VERSION);
    metadata->schema_version = CU_SCHEMA_VERSION;
    metadata->backend =
        cu_or(cu_pairs_get(&metadata->provenance, CU_TEXT("backend")), CU_TEXT("recorded"));
    metadata->instrumentation = CU_TEXT("off");
    if (metadata->run) {
        metadata->git_commit = metadata->run->commit;
        metadata->generated_at = metadata->run->timestamp;
    }
    summarise((CuCollector *)stage);
    return true;
}

void cu_collector_open(CuCollector *collector, CuContext *context, CuArena *arena) {
    *collector = (CuCollector){.stage = {.push = push, .finish = finish, .context = context},
                               .arena = arena};
}
