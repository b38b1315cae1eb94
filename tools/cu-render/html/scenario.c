/* The panel of one scenario. */
#include "html.h"

#include "base/number.h"
#include "cu-render/acceptance.h"
#include "cu-render/findings.h"
#include "model/costs.h"
#include "model/function_costs.h"
#include "model/policy.h"
#include "model/stretches.h"
#include "record/records.h"
#include "record/verdict.h"
#include "report/names.h"

#include <inttypes.h>

static CuText describe_cost(CuArena *arena, const CuScenario *scenario) {
    const CuMeasurement *measured = &scenario->measurement;
    CuText words = CU_TEXT("CU");
    if (scenario->policy.statistic)
        words = cu_listed(arena, words,
                          cu_text(cu_enum_name(cu_statistic_names, scenario->policy.statistic)));
    else if (measured->sample_stats && measured->sample_stats->count > 1)
        words = CU_TEXT("Most CU");
    if (measured->total_basis == CU_BASIS_LOWER_BOUND)
        return cu_listed(arena, words, CU_TEXT("lower bound"));
    if (measured->total_basis)
        return cu_listed(arena, words,
                         cu_text(cu_enum_name(cu_basis_names, measured->total_basis)));
    return words;
}

static void put_facts(CuDocument *document, const CuScenario *scenario) {
    const CuMeasurement *measured = &scenario->measurement;
    const CuComparison *change = scenario->baseline_comparison;
    CuGrid facts = {.arena = document->arena};
    cu_grid_cell(&facts, describe_cost(document->arena, scenario));
    cu_grid_units(&facts, measured->total_cu, measured->total_basis);
    if (cu_change_is_known(scenario)) {
        cu_grid_printf(&facts, "From %s to %s%s", cu_grouped(change->baseline_units).text,
                       cu_grouped(change->current_units).text,
                       change->approved ? ", approved" : "");
        cu_grid_change_with_percent(&facts, change->delta_units, change->delta_pct);
    } else if (change) {
        cu_add_fact(&facts, "Baseline", cu_count(change->baseline_units));
    }
    cu_add_fact(&facts, "Budget", cu_budget_of(scenario));
    /* Unlike the call's own CU, `own_cu` also holds the calls that the program makes to itself. */
    if (measured->own_cu.value != measured->total_cu.value)
        cu_add_fact(&facts, "In this program", measured->own_cu);
    if (measured->sample_stats)
        cu_add_fact(&facts, "Samples", cu_count(measured->sample_stats->count));
    cu_add_fact(&facts, "CPIs", measured->cpi_count);
    cu_add_fact(&facts, "CPI depth", measured->cpi_depth);
    cu_add_fact(&facts, "Peak heap bytes", measured->peak_heap_bytes);
    if (scenario->confidence) {
        cu_grid_cell(&facts, CU_TEXT("Confidence"));
        cu_grid_cell(&facts, cu_text(cu_enum_name(cu_level_names, scenario->confidence->level)));
    }
    cu_html_facts(document, &facts);
}

/* A tip is not about this run's change, so it must not push that change out of sight. */
static bool is_tip(const CuDiagnostic *diagnostic) {
    return diagnostic->severity < CU_SEVERITY_WARNING &&
           cu_diagnostic_role(diagnostic) == CU_ROLE_ADVICE;
}

static void put_reasons(CuDocument *document, const CuScenario *scenario) {
    CuTexts reasons = cu_list_reasons(document->arena, scenario);
    bool passed = scenario->status <= CU_STATUS_PASS;
    CU_EACH (const CuText, reason, reasons)
        cu_finding(document,
                   (CuFinding){.word = passed ? "Note:" : cu_status_word(scenario->status),
                               .colour = passed ? CU_DIM : cu_status_colour(scenario->status),
                               .text = *reason});
}

static void put_findings(CuDocument *document, const CuScenarioView *view) {
    const CuScenario *scenario = view->scenario;
    const CuBehavior *behavior = cu_behavior_of(view->page->report, scenario);
    if (behavior)
        cu_finding(
            document,
            (CuFinding){.word = behavior->allowed ? "Allowed:" : "FAIL",
                        .colour = behavior->allowed ? CU_YELLOW : CU_RED,
                        .text = CU_TEXT("this instruction behaves differently, as the top of the "
                                        "page shows. The status here is of its CU alone.")});
    put_reasons(document, scenario);
    CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics)
        if (cu_is_advice(diagnostic) && !is_tip(diagnostic) && !cu_is_reason(scenario, diagnostic))
            cu_finding(document,
                       cu_advice_finding(document->arena, diagnostic, diagnostic->evidence));
    cu_add_acceptance(document, view->page, &(CuScenarioOrder){&scenario, 1, 1});
    const CuConfidence *confidence = scenario->confidence;
    if (confidence && confidence->level != CU_LEVEL_HIGH)
        CU_EACH (const CuText, reason, confidence->reasons)
            cu_finding(document, (CuFinding){.word = "Confidence:", .text = *reason});
}

static void put_tips(CuDocument *document, const CuScenario *scenario) {
    CuDiagnostics tips = {0};
    CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics)
        if (is_tip(diagnostic))
            *CU_APPEND(document->arena, tips) = *diagnostic;
    if (!tips.count)
        return;
    cu_open_fold(document,
                 cu_format(document->arena, "%zu tip%s", tips.count, cu_plural(tips.count)));
    cu_html_advice(document, &tips);
    cu_close_fold(document);
}

static void put_flames(CuDocument *document, const CuScenarioView *view) {
    CuFlameGraph graph = cu_scenario_flames(document->arena, view->page->report, view->scenario);
    if (!graph.root->total)
        return;
    CuText remark = CU_TEXT("in the most expensive sample");
    if (graph.cheaper_sample)
        remark = CU_TEXT("in the sample that was compared, which is not the most expensive");
    const CuComparison *change = view->scenario->baseline_comparison;
    if (graph.compared && change->test.length)
        remark = cu_format(document->arena, "%s, from %.*s", remark.data, CU_SHOW(change->test));
    cu_html_heading(document, "Where the CU go", remark);
    cu_html_flames(document, &graph);
}

static void add_calls(CuGrid *grid, const CuFrame *caller, size_t indent, uint64_t whole);

/* A stretch's row stands between its calls, so only the tooltip names them. */
static void add_stretch(CuGrid *grid, const CuStretches *all, size_t index, size_t indent) {
    const CuStretch *stretch = &all->items[index];
    const char *place = "between calls";
    if (index == 0)
        place = "before the next call";
    else if (index + 1 == all->count)
        place = "after the calls";
    cu_grid_coloured(grid, cu_format(grid->arena, "own, %s", place), CU_DIM);
    *cu_detail_last_cell(grid) = (CuCellDetail){
        .indent = indent,
        .tooltip = cu_display_name(grid->arena, stretch->name),
        .remark = cu_text(stretch->spans_builtin ? "includes a call to a built-in program" : NULL)};
    cu_grid_absent(grid, cu_grouped(stretch->units).text);
    cu_grid_cell(grid, CU_TEXT(""));
}

static void add_call(CuGrid *grid, const CuFrame *call, size_t indent, uint64_t whole) {
    CuArena *arena = grid->arena;
    bool failed = call->status == CU_OUTCOME_FAILED;
    cu_grid_coloured(grid, cu_display_name(arena, cu_frame_name(arena, call)),
                     failed ? CU_RED : CU_PLAIN);
    CuCellDetail *detail = cu_detail_last_cell(grid);
    *detail = (CuCellDetail){.indent = indent, .tooltip = call->program_id};
    CuText error =
        call->named_error ? cu_listed(arena, call->named_error->name, call->error) : call->error;
    if (call->units_at_fault.known)
        detail->remark = cu_format(arena, "faulted after %s CU: %.*s",
                                   cu_grouped(call->units_at_fault.value).text, CU_SHOW(error));
    else if (failed)
        detail->remark = cu_join(arena, CU_TEXT("failed: "), error);
    cu_grid_units(grid, call->self_units, CU_BASIS_NONE);
    cu_grid_bar(grid, call->units_consumed, call->basis, whole);
    add_calls(grid, call, indent + 1, whole);
}

/* The stretches of the caller's own cost stand between its calls, in the order that they ran. */
static void add_calls(CuGrid *grid, const CuFrame *caller, size_t indent, uint64_t whole) {
    CuStretches stretches = {0};
    if (indent)
        stretches = cu_find_stretches(grid->arena, caller);
    size_t next = 0;
    for (size_t i = 0; i <= caller->children.count; i++) {
        for (; next < stretches.count && stretches.items[next].next_call == i; next++)
            add_stretch(grid, &stretches, next, indent);
        if (i < caller->children.count)
            add_call(grid, &caller->children.items[i], indent, whole);
    }
}

static void put_tree(CuDocument *document, const CuScenario *scenario) {
    if (!scenario->call_tree)
        return;
    const CuSource *source = scenario->measurement.source;
    CuText remark = CU_TEXT("of the most expensive sample");
    if (source)
        remark = cu_format(document->arena, "%s, %.*s:%" PRIu64, remark.data, CU_SHOW(source->file),
                           source->line);
    uint64_t whole = 0;
    CU_EACH (const CuFrame, call, scenario->call_tree->children)
        whole = cu_add(whole, call->units_consumed.value);
    CuGrid grid = cu_grid_of_names(document->arena, "Call", "Own", "Total", NULL);
    add_calls(&grid, scenario->call_tree, 0, whole);
    cu_html_table_part(document, "Call tree", remark, &grid);
}

static void put_samples(CuDocument *document, const CuScenario *scenario) {
    const CuSampleStats *stats = scenario->measurement.sample_stats;
    const CuHistogram *costs = scenario->baseline_entry ? scenario->baseline_entry->costs : NULL;
    if (!stats || !costs || costs->min == costs->max)
        return;
    const char *about = stats->resolution ? "about " : "";
    cu_html_open_part(document, "Samples by cost",
                      cu_format(document->arena, "median %s%s, p95 %s%s", about,
                                cu_grouped(stats->median).text, about,
                                cu_grouped(stats->p95).text));
    cu_html_histogram(document, costs);
    cu_html_close_part(document);
}

static void put_profiles(CuDocument *document, const CuScenarioView *view) {
    CuGrid grid =
        cu_grid_of_names(document->arena, "Program and first test", "Calls", "Own CU", NULL);
    CU_EACH (const CuProfileView, linked, view->profiles) {
        const CuProfile *profile = linked->profile;
        cu_grid_cell(&grid, linked->title_in_scenario);
        cu_detail_last_cell(&grid)->link = cu_panel_id(document->arena, "profile", linked->key);
        cu_grid_count(&grid, cu_count(cu_profile_calls(profile)));
        cu_grid_units(&grid, cu_count(profile->total_units), profile->total_basis);
    }
    cu_html_table_part(document, "Profiles", CU_TEXT("by function and source line"), &grid);
}

void cu_html_scenario(CuDocument *document, const CuScenarioView *view) {
    const CuScenario *scenario = view->scenario;
    if (scenario->about.description.length)
        cu_paragraph(document, scenario->about.description);
    put_facts(document, scenario);
    put_findings(document, view);
    cu_html_code_blame(document, scenario);
    put_flames(document, view);
    cu_html_tests(document, scenario);
    cu_puts(document->out, "<div class=\"parts\">\n");
    cu_html_blame(document, scenario);
    put_tree(document, scenario);
    cu_html_scopes(document, scenario);
    put_profiles(document, view);
    put_samples(document, scenario);
    cu_html_history(document, view);
    cu_puts(document->out, "</div>\n");
    put_tips(document, scenario);
}
