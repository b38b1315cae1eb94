/* The table of scenarios. A column that no scenario has a figure for is left out. */
#include "html.h"

#include "base/number.h"
#include "cu-render/wording.h"
#include "model/costs.h"
#include "record/records.h"
#include "report/names.h"

#include <stdlib.h>

typedef struct Row Row;

typedef struct Column {
    const char *heading;
    bool (*applies)(const CuScenarioView *view); /* NULL for always */
    void (*add_cell)(CuGrid *grid, const Row *row);
} Column;

/* What the rows share. */
typedef struct Table {
    CU_LIST(const Column *) columns;
    uint64_t greatest_cost;
} Table;

struct Row {
    CuScenarioView view;
    const Table *table;
};

static void add_status(CuGrid *grid, const Row *row) {
    cu_grid_status(grid, row->view.scenario->status);
}

static void add_cost(CuGrid *grid, const Row *row) {
    const CuMeasurement *measured = &row->view.scenario->measurement;
    cu_grid_bar(grid, measured->total_cu, measured->total_basis, row->table->greatest_cost);
}

static bool is_compared(const CuScenarioView *view) {
    return view->scenario->baseline_comparison || view->scenario->baseline == CU_BASELINE_NEW;
}

static void add_change(CuGrid *grid, const Row *row) {
    const CuScenario *scenario = row->view.scenario;
    const CuComparison *change = scenario->baseline_comparison;
    if (!cu_change_is_known(scenario)) {
        cu_grid_absent(grid, cu_is_new(scenario) ? "new" : "n/a");
        return;
    }
    CuCellDetail *detail =
        cu_grid_change_with_percent(grid, change->delta_units, change->delta_pct);
    /* When the CU column shows another sample, the percentage needs its own base. */
    if (detail->remark.length && change->current_units != scenario->measurement.total_cu.value)
        detail->remark = cu_format(grid->arena, "%.*s of %s", CU_SHOW(detail->remark),
                                   cu_grouped(change->baseline_units).text);
}

static bool has_budget(const CuScenarioView *view) {
    return cu_budget_of(view->scenario).known;
}

static void add_budget(CuGrid *grid, const Row *row) {
    const CuMeasurement *measured = &row->view.scenario->measurement;
    CuCount budget = cu_budget_of(row->view.scenario);
    CuCellDetail *detail = cu_grid_units(grid, budget, CU_BASIS_NONE);
    if (budget.known && measured->total_cu.value > budget.value)
        grid->cells.items[grid->cells.count - 1].colour = CU_RED;
    CuReal used = cu_percent((double)measured->total_cu.value, budget.value);
    if (measured->total_cu.known && used.known)
        detail->remark =
            cu_format(grid->arena, "%s%.1f%% used",
                      measured->total_basis == CU_BASIS_LOWER_BOUND ? "≥ " : "", used.value);
}

static void add_samples(CuGrid *grid, const Row *row) {
    const CuSampleStats *stats = row->view.scenario->measurement.sample_stats;
    cu_grid_units(grid, stats ? cu_count(stats->count) : (CuCount){0}, CU_BASIS_NONE);
}

static void add_cpis(CuGrid *grid, const Row *row) {
    cu_grid_units(grid, row->view.scenario->measurement.cpi_count, CU_BASIS_NONE);
}

static bool has_series(const CuScenarioView *view) {
    return view->series != NULL;
}

static void add_trend(CuGrid *grid, const Row *row) {
    const CuSeries *series = row->view.series;
    if (!series) {
        cu_grid_absent(grid, "n/a");
        return;
    }
    const CuSeriesPoint *seen = series->points.items;
    cu_grid_absent(grid, cu_signed(cu_change(seen[0].cu, seen[series->points.count - 1].cu)).text);
    *cu_detail_last_cell(grid) = (CuCellDetail){.tooltip = CU_TEXT("CU since its first run"),
                                                .picture = cu_html_sparkline(grid->arena, series)};
}

static const Column columns[] = {
    {"Status", NULL, add_status},        {"CU", NULL, add_cost},
    {"Change", is_compared, add_change}, {"Budget", has_budget, add_budget},
    {"Samples", NULL, add_samples},      {"CPIs", NULL, add_cpis},
    {"Trend", has_series, add_trend},
};

static void fill_row(CuGrid *grid, const void *subject) {
    const Row *row = subject;
    for (size_t i = 0; i < row->table->columns.count; i++)
        row->table->columns.items[i]->add_cell(grid, row);
}

static void add_call_keywords(CuKeywords *keywords, const CuFrames *calls) {
    CU_EACH (const CuFrame, call, *calls) {
        cu_add_keyword(keywords, cu_frame_name(keywords->arena, call));
        cu_add_keyword(keywords, call->program_id);
        cu_add_keyword(keywords, call->error);
        cu_add_figure_keyword(keywords, call->units_consumed);
        cu_add_figure_keyword(keywords, call->self_units);
        if (call->named_error)
            cu_add_keyword(keywords, call->named_error->name);
        CU_EACH (const CuText, account, call->accounts)
            cu_add_keyword(keywords, *account);
        add_call_keywords(keywords, &call->children);
    }
}

static void add_path_keywords(CuKeywords *keywords, CuText path) {
    while (path.length)
        cu_add_keyword(keywords, cu_take_path_step(&path));
}

static void add_kept_keywords(CuKeywords *keywords, const CuBaselineEntry *entry) {
    CU_EACH (const CuPair, label, entry->labels)
        cu_add_keyword(keywords, label->key);
    CU_EACH (const CuBaselineSample, sample, entry->samples) {
        CU_EACH (const CuCost, cost, sample->paths)
            add_path_keywords(keywords, cost->name);
        CU_EACH (const CuCost, cost, sample->functions)
            add_path_keywords(keywords, cost->name);
    }
    CU_EACH (const CuLegend, legend, entry->roster.legends)
        CU_EACH (const CuText, path, legend->paths)
            add_path_keywords(keywords, *path);
}

static void add_change_keywords(CuKeywords *keywords, const CuComparison *change) {
    cu_add_figure_keyword(keywords, cu_count(change->baseline_units));
    cu_add_figure_keyword(keywords, cu_count(change->current_units));
    CU_EACH (const CuBlame, blame, change->blame)
        add_path_keywords(keywords, blame->path);
    CU_EACH (const CuBlame, blame, change->functions)
        add_path_keywords(keywords, blame->path);
    if (change->code)
        CU_EACH (const CuCodeBlame, line, change->code->lines)
            cu_add_line_keyword(keywords, line->file, line->line);
}

static void list_keywords(CuKeywords *keywords, const void *subject) {
    const CuScenarioView *view = &((const Row *)subject)->view;
    const CuScenario *scenario = view->scenario;
    cu_add_keyword(keywords, scenario->program_id);
    cu_add_keyword(keywords, scenario->about.owner);
    cu_add_keyword(keywords, scenario->measurement.signature);
    CU_EACH (const CuText, tag, scenario->about.tags)
        cu_add_keyword(keywords, *tag);
    if (scenario->call_tree)
        add_call_keywords(keywords, &scenario->call_tree->children);
    CU_EACH (const CuScope, scope, scenario->scopes)
        cu_add_keyword(keywords, cu_format(keywords->arena, "[%.*s]", CU_SHOW(scope->name)));
    CU_EACH (const CuTestResult, test, scenario->tests) {
        cu_add_keyword(keywords, test->name);
        cu_add_figure_keyword(keywords, test->baseline_units);
        cu_add_figure_keyword(keywords, test->current_units);
    }
    CU_EACH (const CuProfileView, linked, view->profiles)
        cu_add_profile_keywords(keywords, linked->profile);
    cu_add_history_keywords(keywords, view);
    if (scenario->baseline_entry)
        add_kept_keywords(keywords, scenario->baseline_entry);
    if (scenario->baseline_comparison)
        add_change_keywords(keywords, scenario->baseline_comparison);
}

static void draw_panel(CuDocument *document, const void *subject) {
    cu_html_scenario(document, &((const Row *)subject)->view);
}

/* What the reader came for is first: the worst status, the greatest rise, the greatest cost. */
static int order_by_concern(const void *left, const void *right) {
    const CuScenario *a = ((const Row *)left)->view.scenario;
    const CuScenario *b = ((const Row *)right)->view.scenario;
    if (a->status != b->status)
        return cu_order(b->status, a->status);
    if (cu_known_change(a) != cu_known_change(b))
        return cu_known_change(a) > cu_known_change(b) ? -1 : 1;
    int by_cost = cu_order(b->measurement.total_cu.value, a->measurement.total_cu.value);
    return by_cost ? by_cost : cu_compare(a->name, b->name);
}

static const CuSeries *series_of(const CuSeriesList *history, CuText name) {
    if (!history->count)
        return NULL;
    const CuSeries *series =
        bsearch(&name, history->items, history->count, sizeof *history->items, cu_order_by_name);
    return series && series->points.count > 1 ? series : NULL;
}

typedef CU_LIST(Row) Rows;

static void share_out_profiles(const CuPage *page, Rows *rows) {
    CuMap by_name = {0};
    CU_EACH (Row, row, *rows)
        cu_map_put(&by_name, row->view.scenario->name, row);
    CuProfileViews profiles = cu_view_profiles(page->arena, &page->report->profiles);
    CU_EACH (const CuProfileView, linked, profiles) {
        Row *row = cu_map_get(&by_name, linked->profile->scenario);
        if (row)
            *CU_APPEND(page->arena, row->view.profiles) = *linked;
    }
    cu_map_free(&by_name);
}

void cu_html_scenarios(const CuPage *page) {
    CuArena *arena = page->arena;
    CuSeriesList history = cu_history_series(arena, &page->history);
    CuTexts runs = cu_run_labels(arena, &page->history, 0);
    Table table = {0};
    Rows rows = {0};
    CU_EACH (const CuScenario, scenario, page->report->scenarios) {
        table.greatest_cost = cu_max(table.greatest_cost, scenario->measurement.total_cu.value);
        CuScenarioView view = {.page = page,
                               .scenario = scenario,
                               .runs = &runs,
                               .series = series_of(&history, scenario->name)};
        *CU_APPEND(arena, rows) = (Row){view, &table};
    }
    share_out_profiles(page, &rows);
    CU_SORT(rows, order_by_concern);
    CuBrowser browser = {.title = "Scenarios",
                         .kind = "scenario",
                         .headings = cu_grid_of_names(arena, "Scenario", NULL),
                         .fill_row = fill_row,
                         .list_keywords = list_keywords,
                         .draw_panel = draw_panel};
    for (const Column *column = columns; column < columns + CU_LENGTH(columns); column++) {
        bool shown = !column->applies;
        for (size_t i = 0; !shown && i < rows.count; i++)
            shown = column->applies(&rows.items[i].view);
        if (shown) {
            *CU_APPEND(arena, table.columns) = column;
            cu_grid_column(&browser.headings, column->heading, CU_RIGHT);
        }
    }
    CU_EACH (const Row, row, rows) {
        const CuScenario *scenario = row->view.scenario;
        *CU_APPEND(arena, browser.entries) = (CuBrowserEntry){
            .name = scenario->name,
            .remark =
                cu_text(cu_behavior_of(page->report, scenario) ? "behaves differently" : NULL),
            .status = scenario->status,
            .subject = row};
    }
    cu_html_browser(page, &browser);
}
