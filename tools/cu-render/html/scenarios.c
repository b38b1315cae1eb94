/* The table of scenarios. A column that no scenario has a figure for is left out. */
#include "html.h"

#include "base/figures.h"
#include "base/number.h"
#include "model/costs.h"
#include "record/records.h"

#include <stdlib.h>

typedef struct Row {
    const CuScenario *scenario;
    const CuSeries *series; /* NULL unless two runs measured it */
    uint64_t dearest;       /* of all rows */
} Row;

typedef struct Column {
    const char *heading;
    bool (*applies)(const Row *row); /* NULL for always */
    void (*put)(const CuPage *page, const Row *row);
} Column;

static void put_status(const CuPage *page, const Row *row) {
    cu_printf(page->out, "<td data-value=\"%u\">%s</td>", row->scenario->status,
              cu_html_badge(page, row->scenario->status));
}

static void put_cost(const CuPage *page, const Row *row) {
    const CuMeasurement *measured = &row->scenario->measurement;
    cu_html_bar_cell(page, measured->total_cu, measured->total_basis, row->dearest);
}

static bool is_compared(const Row *row) {
    return row->scenario->baseline_comparison || row->scenario->baseline == CU_BASELINE_NEW;
}

static void put_change(const CuPage *page, const Row *row) {
    const CuComparison *change = row->scenario->baseline_comparison;
    if (change)
        cu_html_figure_cell(page, cu_real((double)change->delta_units),
                            cu_html_change(page, change->delta_units, change->delta_pct));
    else
        cu_printf(page->out, "<td class=\"n quiet\" data-value=\"\">%s</td>",
                  is_compared(row) ? "new" : "n/a");
}

static bool has_budget(const Row *row) {
    return row->scenario->policy.budget.known;
}

static void put_budget(const CuPage *page, const Row *row) {
    CuCount cost = row->scenario->measurement.total_cu;
    uint64_t budget = row->scenario->policy.budget.value;
    CuReal used = cost.known ? cu_percent((double)cost.value, budget) : (CuReal){0};
    cu_html_figure_cell(
        page, used,
        cu_format(page->arena, "<span%s>%s%.1f%%</span> <small>of %s</small>",
                  cost.value > budget ? " class=\"up\"" : "",
                  row->scenario->measurement.total_basis == CU_BASIS_LOWER_BOUND ? "≥&nbsp;" : "",
                  used.value, cu_grouped(budget).text)
            .data);
}

static void put_samples(const CuPage *page, const Row *row) {
    const CuSampleStats *stats = row->scenario->measurement.sample_stats;
    cu_html_count_cell(page, stats ? cu_count(stats->count) : (CuCount){0});
}

static void put_cpis(const CuPage *page, const Row *row) {
    cu_html_count_cell(page, row->scenario->measurement.cpi_count);
}

static bool has_series(const Row *row) {
    return row->series;
}

static void put_trend(const CuPage *page, const Row *row) {
    if (!row->series) {
        cu_html_count_cell(page, (CuCount){0});
        return;
    }
    const CuSighting *seen = row->series->sightings.items;
    int64_t change = cu_change(seen[0].cu, seen[row->series->sightings.count - 1].cu);
    cu_printf(page->out,
              "<td class=\"n\" data-value=\"%.15g\" title=\"%s CU since its first run\">",
              (double)change, cu_signed(change).text);
    cu_html_sparkline(page, row->series);
    cu_puts(page->out, "</td>");
}

static const Column columns[] = {
    {"Status", NULL, put_status},         {"#CU", NULL, put_cost},
    {"#Change", is_compared, put_change}, {"#Budget", has_budget, put_budget},
    {"#Samples", NULL, put_samples},      {"#CPIs", NULL, put_cpis},
    {"#Trend", has_series, put_trend},
};

static int64_t change_of(const CuScenario *scenario) {
    return scenario->baseline_comparison ? scenario->baseline_comparison->delta_units : 0;
}

/* What the reader came for is first: the worst status, the greatest rise, the greatest cost. */
static int order_by_concern(const void *left, const void *right) {
    const CuScenario *a = ((const Row *)left)->scenario;
    const CuScenario *b = ((const Row *)right)->scenario;
    if (a->status != b->status)
        return cu_order(b->status, a->status);
    if (change_of(a) != change_of(b))
        return change_of(a) > change_of(b) ? -1 : 1;
    int by_cost = cu_order(b->measurement.total_cu.value, a->measurement.total_cu.value);
    return by_cost ? by_cost : cu_compare(a->name, b->name);
}

typedef CU_LIST(Row) Rows;

static Rows rows_of(const CuPage *page) {
    CuSeriesList history = cu_history_series(page->arena, &page->history);
    uint64_t dearest = 0;
    CU_EACH (const CuScenario, scenario, page->report->scenarios)
        dearest = cu_max(dearest, scenario->measurement.total_cu.value);
    Rows rows = {0};
    CU_EACH (const CuScenario, scenario, page->report->scenarios) {
        const CuSeries *series = history.items
                                     ? bsearch(&scenario->name, history.items, history.count,
                                               sizeof *history.items, cu_order_by_name)
                                     : NULL;
        *CU_APPEND(page->arena, rows) =
            (Row){scenario, series && series->sightings.count > 1 ? series : NULL, dearest};
    }
    CU_SORT(rows, order_by_concern);
    return rows;
}

static void put_words(CuBuffer *out, const CuText *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cu_put(out, words[i]);
        cu_puts(out, words[i].length ? " " : "");
    }
}

static void put_frame_words(CuBuffer *out, const CuFrame *frame) {
    CuText words[] = {cu_program_name(frame), frame->instruction};
    if (frame->depth)
        put_words(out, words, CU_LENGTH(words));
    CU_EACH (const CuFrame, child, frame->children)
        put_frame_words(out, child);
}

static size_t index_of(const CuPage *page, const Row *row) {
    return (size_t)(row->scenario - page->report->scenarios.items);
}

static void open_row(const CuPage *page, const Row *row) {
    const CuScenario *scenario = row->scenario;
    CuBuffer keywords = {0};
    CuText words[] = {cu_text(cu_enum_name(cu_status_names, scenario->status)),
                      scenario->about.owner, scenario->program_id};
    put_words(&keywords, words, CU_LENGTH(words));
    put_words(&keywords, scenario->about.tags.items, scenario->about.tags.count);
    if (scenario->call_tree)
        put_frame_words(&keywords, scenario->call_tree);
    cu_html_open_row(page, "scenario", index_of(page, row), scenario->name,
                     cu_buffer_text(&keywords));
    cu_buffer_free(&keywords);
}

void cu_html_scenarios(const CuPage *page) {
    Rows rows = rows_of(page);
    bool shown[CU_LENGTH(columns)] = {0};
    CuText headings = CU_TEXT("Scenario");
    for (size_t i = 0; i < CU_LENGTH(columns); i++) {
        CU_EACH (const Row, row, rows)
            shown[i] |= !columns[i].applies || columns[i].applies(row);
        if (shown[i])
            headings = cu_format(page->arena, "%s|%s", headings.data, columns[i].heading);
    }
    cu_html_open_list(page, "Scenarios", headings.data);
    CU_EACH (const Row, row, rows) {
        open_row(page, row);
        for (size_t i = 0; i < CU_LENGTH(columns); i++)
            if (shown[i])
                columns[i].put(page, row);
        cu_puts(page->out, "</tr>\n");
    }
    cu_html_close_list(page);
    CU_EACH (const Row, row, rows) {
        cu_html_open_panel(page, "scenario", index_of(page, row), row->scenario->name,
                           row->scenario->status);
        cu_html_scenario(page, row->scenario, row->series);
        cu_puts(page->out, "</article>\n");
    }
    cu_puts(page->out, "</section>\n");
}
