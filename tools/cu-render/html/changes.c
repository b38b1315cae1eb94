/* The parts of a scenario's panel that are about change: blame, tests and history. */
#include "html.h"

#include "base/number.h"
#include "cu-render/test_changes.h"
#include "cu-render/trend.h"
#include "cu-render/wording.h"
#include "model/policy.h"
#include "report/names.h"
#include "report/profile_blame.h"

static void put_blame(CuDocument *document, const char *title, const char *heading,
                      const CuBlames *blames) {
    CuGrid grid = cu_grid_of_names(document->arena, heading, "Before", "Now", "Change", NULL);
    CU_EACH (const CuBlame, blame, *blames) {
        cu_grid_cell(&grid, cu_display_name(document->arena, blame->path));
        cu_grid_units(&grid, blame->baseline_units, CU_BASIS_NONE);
        cu_grid_units(&grid, blame->current_units, CU_BASIS_NONE);
        cu_grid_change(&grid, blame->delta_units);
    }
    cu_html_table_part(document, title, CU_TEXT("each row without its calls and scopes"), &grid);
}

void cu_html_code_blame(CuDocument *document, const CuScenario *scenario) {
    const CuComparison *change = scenario->baseline_comparison;
    if (!cu_change_is_known(scenario) || !change->delta_units ||
        !(change->functions.count || change->code))
        return;
    cu_puts(document->out, "<section class=\"code\">");
    cu_html_heading(document, "The code that changed", (CuText){0});
    cu_add_code_blame(document, &change->functions, change->code, CU_MOST_PART_ROWS);
    cu_html_close_part(document);
}

void cu_html_blame(CuDocument *document, const CuScenario *scenario) {
    if (!cu_change_is_known(scenario))
        return;
    const CuComparison *change = scenario->baseline_comparison;
    put_blame(document, "What changed", "Path", &change->blame);
    put_blame(document, "The same change, split at each CPI", "Stretch", &change->stretches);
}

void cu_html_tests(CuDocument *document, const CuScenario *scenario) {
    if (!scenario->tests.count)
        return;
    cu_html_open_part(document, "Tests", cu_text(cu_grouped(scenario->tests.count).text));
    cu_add_test_table(document, scenario);
    cu_html_close_part(document);
}

static void put_steps(CuDocument *document, const CuTrend *trend, double limit_pct) {
    CuGrid steps = cu_grid_of_names(document->arena, "Step at", "Before", "After", "Change", NULL);
    CU_EACH (const CuRunChange, step, trend->steps) {
        cu_grid_cell(&steps, step->to_run);
        cu_grid_count(&steps, cu_count(step->from_units));
        cu_grid_count(&steps, cu_count(step->to_units));
        cu_grid_change_with_percent(&steps, step->delta_units, step->delta_pct);
    }
    cu_table(document, &steps);
    if (!trend->steps.count)
        cu_say(document, "It made no step of more than %g%%.", limit_pct);
    if (trend->creep_changes)
        cu_say(document, "It crept by %s CU (%s) in %s change%s of at most %g%%.",
               cu_signed(trend->creep_units).text, cu_signed_percent(trend->creep_pct).text,
               cu_grouped(trend->creep_changes).text, cu_plural(trend->creep_changes), limit_pct);
    if (trend->gone)
        cu_say(document, "It was last measured at %.*s.", CU_SHOW(trend->whole.to_run));
}

void cu_html_history(CuDocument *document, const CuScenarioView *view) {
    if (!view->series)
        return;
    size_t runs = view->series->sightings.count;
    CuText remark = cu_format(document->arena, "of %s runs", cu_grouped(runs).text);
    if (runs > CU_MOST_CHARTED_RUNS)
        remark = cu_format(document->arena, "%s; the chart has only the newest %d", remark.data,
                           CU_MOST_CHARTED_RUNS);
    CuReal limit = view->scenario->policy.max_regression_pct;
    double limit_pct = limit.known ? limit.value : CU_DEFAULT_REGRESSION_PCT;
    CuTrend trend = cu_follow_series(document->arena, view->runs, view->series, limit_pct);
    cu_html_open_part(document, "History", remark);
    cu_html_history_chart(document, view->runs, view->series);
    put_steps(document, &trend, limit_pct);
    cu_html_close_part(document);
}
