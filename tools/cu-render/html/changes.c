/* The parts of a scenario's panel that are about change: blame, tests and history. */
#include "html.h"

#include "base/number.h"
#include "cu-render/test_changes.h"
#include "cu-render/trend.h"
#include "cu-render/wording.h"
#include "model/costs.h"
#include "model/policy.h"
#include "report/names.h"
#include "report/profile_blame.h"

static void put_blame(CuDocument *document, const char *title, const char *heading, CuText remark,
                      const CuBlames *blames) {
    CuGrid grid = cu_grid_of_names(document->arena, heading, "Before", "Now", "Change", NULL);
    CU_EACH (const CuBlame, blame, *blames) {
        cu_grid_cell(&grid, cu_display_name(document->arena, blame->path));
        if (blame->baseline_units.known || blame->current_units.known) {
            cu_grid_units(&grid, blame->baseline_units, CU_BASIS_NONE);
            cu_grid_units(&grid, blame->current_units, CU_BASIS_NONE);
        } else {
            cu_grid_cell(&grid, CU_TEXT(""));
            cu_grid_cell(&grid, CU_TEXT(""));
        }
        cu_grid_change(&grid, blame->delta_units);
    }
    cu_html_table_part(document, title, remark, &grid);
}

/* Unsigned arithmetic, so that a damaged report's sum wraps. */
static void add_to_change(CuBlame *row, uint64_t change) {
    row->delta_units = (int64_t)((uint64_t)row->delta_units + change);
}

/* A row that is made of several has no figures but its change. */
static CuBlame *merge_into(CuArena *arena, CuBlames *calls, CuText path) {
    CU_EACH (CuBlame, call, *calls)
        if (cu_equal(call->path, path)) {
            *call = (CuBlame){.path = path, .delta_units = call->delta_units};
            return call;
        }
    CuBlame *call = CU_APPEND(arena, *calls);
    *call = (CuBlame){.path = path};
    return call;
}

/* The change in each call's own CU, with its scopes. */
static CuBlames changes_by_call(CuArena *arena, const CuBlames *paths) {
    CuBlames calls = {0};
    CU_EACH (const CuBlame, row, *paths)
        if (!cu_contains(row->path, CU_PATH_SEPARATOR "["))
            *CU_APPEND(arena, calls) = *row;
    CU_EACH (const CuBlame, row, *paths) {
        const char *scope = cu_find(row->path, CU_TEXT(CU_PATH_SEPARATOR "["));
        if (scope)
            add_to_change(merge_into(arena, &calls, cu_span(row->path.data, scope)),
                          (uint64_t)row->delta_units);
    }
    return calls;
}

/* Only the stretches of a sole top-level call do not begin with their call's path. */
static CuText call_of_stretch(CuArena *arena, const CuScenario *scenario, CuText stretch) {
    const char *end = cu_find(stretch, CU_TEXT(": "));
    const CuFrame *tree = scenario->call_tree;
    if (end)
        return cu_span(stretch.data, end);
    return tree && tree->children.count == 1 ? cu_frame_name(arena, tree->children.items)
                                             : scenario->name;
}

static int order_by_change(const void *left, const void *right) {
    const CuBlame *a = left;
    const CuBlame *b = right;
    int order = cu_order(cu_magnitude(b->delta_units), cu_magnitude(a->delta_units));
    return order ? order : cu_compare(a->path, b->path);
}

/* The stretches, and what they leave of each call's change, so that the rows add up. */
static CuBlames split_at_cpis(CuArena *arena, const CuScenario *scenario) {
    const CuComparison *change = scenario->baseline_comparison;
    CuBlames calls = changes_by_call(arena, &change->blame);
    CuBlames rows = {0};
    CuTexts split = {0};
    CU_EACH (const CuBlame, stretch, change->stretches) {
        CuText call = call_of_stretch(arena, scenario, stretch->path);
        add_to_change(merge_into(arena, &calls, call), -(uint64_t)stretch->delta_units);
        *CU_APPEND(arena, split) = call;
        *CU_APPEND(arena, rows) = *stretch;
    }
    CU_EACH (CuBlame, call, calls) {
        if (cu_texts_contain(&split, call->path))
            call->path = cu_join(arena, call->path, CU_TEXT(": where it makes no CPI"));
        if (call->delta_units)
            *CU_APPEND(arena, rows) = *call;
    }
    CU_SORT(rows, order_by_change);
    return rows;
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
    put_blame(document, "What changed", "Path", CU_TEXT("each row without its calls and scopes"),
              &change->blame);
    if (!change->stretches.count)
        return;
    CuBlames rows = split_at_cpis(document->arena, scenario);
    put_blame(document, "The same change, split at each CPI", "Stretch or call",
              cu_format(document->arena, "%s CU in all", cu_signed(change->delta_units).text),
              &rows);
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

static double step_limit_of(const CuScenario *scenario) {
    CuReal limit = scenario->policy.max_regression_pct;
    return limit.known ? limit.value : CU_DEFAULT_REGRESSION_PCT;
}

void cu_add_history_keywords(CuKeywords *keywords, const CuScenarioView *view) {
    if (!view->series)
        return;
    const CuSeriesPoint *seen = view->series->points.items;
    size_t count = view->series->points.count;
    size_t first = cu_subtract(count, CU_MOST_CHARTED_RUNS);
    for (size_t i = first; i < count; i++)
        if (i == first || i + 1 == count || seen[i].cu != seen[i - 1].cu)
            cu_add_keyword(keywords, view->page->history.items[seen[i].run].commit);
    CuTrend trend =
        cu_follow_series(keywords->arena, view->runs, view->series, step_limit_of(view->scenario));
    CU_EACH (const CuRunChange, step, trend.steps)
        cu_add_keyword(keywords, step->to_run);
}

void cu_html_history(CuDocument *document, const CuScenarioView *view) {
    if (!view->series)
        return;
    size_t runs = view->series->points.count;
    CuText remark = cu_format(document->arena, "of %s runs", cu_grouped(runs).text);
    if (runs > CU_MOST_CHARTED_RUNS)
        remark = cu_format(document->arena, "%s; the chart has only the newest %d", remark.data,
                           CU_MOST_CHARTED_RUNS);
    double limit_pct = step_limit_of(view->scenario);
    CuTrend trend = cu_follow_series(document->arena, view->runs, view->series, limit_pct);
    cu_html_open_part(document, "History", remark);
    cu_html_history_chart(document, view->runs, view->series);
    put_steps(document, &trend, limit_pct);
    cu_html_close_part(document);
}
