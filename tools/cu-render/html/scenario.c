/* The panel of one scenario. */
#include "html.h"

#include "base/figures.h"
#include "base/number.h"
#include "cu-render/wording.h"
#include "model/costs.h"
#include "record/records.h"

#include <inttypes.h>

static void put_facts(const CuPage *page, const CuScenario *scenario) {
    const CuMeasurement *measured = &scenario->measurement;
    const CuComparison *change = scenario->baseline_comparison;
    const char *statistic = cu_enum_name(cu_statistic_names, scenario->policy.statistic);
    const char *basis = measured->total_basis == CU_BASIS_LOWER_BOUND
                            ? "lower bound"
                            : cu_enum_name(cu_basis_names, measured->total_basis);
    cu_puts(page->out, "<dl class=\"facts\">");
    cu_html_fact(page,
                 cu_format(page->arena, "CU%s%s%s%s", *statistic ? ", " : "", statistic,
                           *basis ? ", " : "", basis)
                     .data,
                 cu_html_count(page, measured->total_cu, measured->total_basis));
    if (change)
        cu_html_fact(
            page,
            cu_format(page->arena, "From %s to %s%s", cu_grouped(change->baseline_units).text,
                      cu_grouped(change->current_units).text, change->approved ? ", approved" : "")
                .data,
            cu_html_change(page, change->delta_units, change->delta_pct));
    if (scenario->policy.budget.known)
        cu_html_fact(page, "Budget", cu_grouped(scenario->policy.budget.value).text);
    if (measured->own_cu.known)
        cu_html_fact(page, "Own CU", cu_grouped(measured->own_cu.value).text);
    if (measured->cpi_depth.known)
        cu_html_fact(page, "CPI depth", cu_grouped(measured->cpi_depth.value).text);
    if (scenario->confidence)
        cu_html_fact(page, "Confidence", cu_enum_name(cu_level_names, scenario->confidence->level));
    cu_puts(page->out, "</dl>\n");
}

static void put_notes(const CuPage *page, const CuScenario *scenario) {
    CuTexts reasons = cu_list_reasons(page->arena, scenario);
    CU_EACH (const CuText, reason, reasons)
        cu_html_note(page, cu_enum_name(cu_status_names, scenario->status), CU_TEXT(""), *reason);
    CuText approval = cu_approval_command(page->arena, page->report, scenario);
    if (approval.length)
        cu_printf(page->out, "<p class=\"note\">If the rise is meant: <code>%s</code></p>\n",
                  cu_html_text(page, approval));
    if (scenario->confidence && scenario->confidence->level != CU_LEVEL_HIGH) {
        CuText all = {0};
        CU_EACH (const CuText, reason, scenario->confidence->reasons)
            all = cu_format(page->arena, "%.*s%s%.*s", CU_SHOW(all), all.length ? "; " : "",
                            CU_SHOW(*reason));
        cu_html_note(page, "info", CU_TEXT("Confidence"), all);
    }
    cu_html_advice(page, &scenario->diagnostics);
}

static void put_flames(const CuPage *page, const CuScenario *scenario) {
    CuFlameGraph graph = cu_scenario_flames(page->arena, page->report, scenario);
    if (!graph.root->total)
        return;
    cu_printf(page->out, "<h4>Where the CU go <small>in the %s</small></h4>\n",
              graph.cheaper_sample ? "sample that changed most, which is not the dearest"
                                   : "dearest sample");
    cu_html_flames(page, &graph);
}

static void put_blame(const CuPage *page, const char *title, const char *headings,
                      const CuBlames *blames) {
    if (!blames->count)
        return;
    cu_printf(page->out, "<section><h4>%s <small>in own CU</small></h4>", title);
    cu_html_open_table(page, headings);
    CU_EACH (const CuBlame, blame, *blames) {
        cu_printf(page->out, "<tr><td class=\"name\">%s</td>", cu_html_name(page, blame->path));
        cu_html_count_cell(page, blame->baseline_units);
        cu_html_count_cell(page, blame->current_units);
        cu_printf(page->out, "<td class=\"n\">%s</td></tr>\n",
                  cu_html_change(page, blame->delta_units, (CuReal){0}));
    }
    cu_html_close_table(page);
    cu_puts(page->out, "</section>\n");
}

static void put_frames(const CuPage *page, const CuFrames *frames, size_t indent, uint64_t whole) {
    CU_EACH (const CuFrame, frame, *frames) {
        cu_printf(page->out, "<tr><td class=\"name\" style=\"--indent:%zu\" title=\"%s\">%s",
                  indent, cu_html_text(page, frame->program_id),
                  cu_html_name(page, cu_frame_name(page->arena, frame)));
        if (frame->status == CU_OUTCOME_FAILED)
            cu_printf(page->out, " <span class=\"up\">failed: %s %s</span>",
                      frame->named_error ? cu_html_text(page, frame->named_error->name) : "",
                      cu_html_text(page, frame->error));
        cu_puts(page->out, "</td>");
        cu_html_count_cell(page, frame->self_units);
        cu_html_bar_cell(page, frame->units_consumed, frame->basis, whole);
        cu_puts(page->out, "</tr>\n");
        put_frames(page, &frame->children, indent + 1, whole);
    }
}

static void put_tree(const CuPage *page, const CuScenario *scenario) {
    const CuSource *source = scenario->measurement.source;
    if (!scenario->call_tree || !scenario->call_tree->children.count)
        return;
    cu_puts(page->out, "<section><h4>Call tree <small>of the dearest sample");
    if (source)
        cu_printf(page->out, ", %s:%" PRIu64, cu_html_text(page, source->file), source->line);
    cu_puts(page->out, "</small></h4>");
    uint64_t whole = 0;
    CU_EACH (const CuFrame, frame, scenario->call_tree->children)
        whole = cu_add(whole, frame->units_consumed.value);
    cu_html_open_table(page, "Call|#Own|#Total");
    put_frames(page, &scenario->call_tree->children, 0, whole);
    cu_html_close_table(page);
    cu_puts(page->out, "</section>\n");
}

static void put_scopes(const CuPage *page, const CuScopes *scopes) {
    if (!scopes->count)
        return;
    cu_puts(page->out, "<section><h4>Scopes <small>estimated, without their markers</small></h4>");
    cu_html_open_table(page, "Scope|#CU|#Share");
    CU_EACH (const CuScope, scope, *scopes) {
        cu_printf(page->out, "<tr><td class=\"name\" style=\"--indent:%" PRIu64 "\">%s",
                  scope->nesting, cu_html_text(page, scope->name));
        CU_EACH (const CuText, warning, scope->warnings)
            cu_printf(page->out, " <small>%s</small>", cu_html_text(page, *warning));
        cu_puts(page->out, "</td>");
        cu_html_count_cell(page, scope->units_estimated);
        cu_html_figure_cell(
            page, scope->percentage_of_total,
            cu_format(page->arena, "%.1f%%", scope->percentage_of_total.value).data);
        cu_puts(page->out, "</tr>\n");
    }
    cu_html_close_table(page);
    cu_puts(page->out, "</section>\n");
}

static void put_samples(const CuPage *page, const CuScenario *scenario) {
    const CuSampleStats *stats = scenario->measurement.sample_stats;
    const CuSpread *costs = scenario->state            ? &scenario->state->costs
                            : scenario->baseline_entry ? scenario->baseline_entry->costs
                                                       : NULL;
    if (!stats || !costs || costs->min == costs->max)
        return;
    const char *about = stats->resolution ? "about " : "";
    cu_printf(page->out, "<section><h4>%s samples <small>median %s%s, p95 %s%s</small></h4>",
              cu_grouped(stats->count).text, about, cu_grouped(stats->median).text, about,
              cu_grouped(stats->p95).text);
    cu_html_histogram(page, costs);
    cu_puts(page->out, "</section>\n");
}

void cu_html_scenario(const CuPage *page, const CuScenario *scenario, const CuSeries *series) {
    const CuComparison *change = scenario->baseline_comparison;
    if (scenario->about.description.length)
        cu_printf(page->out, "<p class=\"quiet\">%s</p>\n",
                  cu_html_text(page, scenario->about.description));
    put_facts(page, scenario);
    put_flames(page, scenario);
    put_notes(page, scenario);
    cu_puts(page->out, "<div class=\"parts\">\n");
    if (change) {
        put_blame(page, "What changed", "Path|#Baseline|#Now|#Change", &change->blame);
        put_blame(page, "Functions that changed", "Function|#Baseline|#Now|#Change",
                  &change->functions);
    }
    put_tree(page, scenario);
    put_scopes(page, &scenario->scopes);
    put_samples(page, scenario);
    if (series) {
        cu_printf(page->out, "<section><h4>History <small>of %s runs</small></h4>",
                  cu_grouped(series->sightings.count).text);
        cu_html_trend(page, series);
        cu_puts(page->out, "</section>\n");
    }
    cu_puts(page->out, "</div>\n");
}
