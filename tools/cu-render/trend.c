#include "trend.h"

#include "base/number.h"
#include "report/names.h"
#include "wording.h"

enum { SPARK_COLUMNS = 16, SHOWN_STEPS = 8 };

static const CuField change_fields[] = {
    CU_FIELD(CuRunChange, from_run, CU_ALWAYS, "The earlier run's label."),
    CU_FIELD(CuRunChange, to_run, CU_ALWAYS, "The later one's."),
    CU_FIELD(CuRunChange, from_units, CU_ALWAYS, "The earlier cost."),
    CU_FIELD(CuRunChange, to_units, CU_ALWAYS, "The later one."),
    CU_FIELD(CuRunChange, delta_units, CU_ALWAYS, "The second less the first."),
    CU_FIELD(CuRunChange, delta_pct, CU_OPTIONAL, "Absent when the first is 0."),
};
static const CuSchema change_schema = CU_SCHEMA("change", CuRunChange, change_fields);

static const CuField trend_fields[] = {
    CU_FIELD(CuTrend, name, CU_ALWAYS, "The scenario's."),
    CU_FIELD(CuTrend, units, CU_ALWAYS, "Its cost in each run that measured it."),
    CU_NESTED(CuTrend, whole, CU_ALWAYS, EMBED, change_schema, NULL),
    CU_NESTED(CuTrend, steps, CU_ALWAYS, LIST, change_schema, "The changes over the limit."),
    CU_FIELD(CuTrend, creep_changes, CU_ALWAYS, "How many changes were within it."),
    CU_FIELD(CuTrend, creep_units, CU_ALWAYS, "Their sum."),
    CU_FIELD(CuTrend, creep_pct, CU_ALWAYS, "Their percentages, compounded."),
    CU_FIELD(CuTrend, creeping, CU_ALWAYS, "Together they are a rise over the limit."),
    CU_FIELD(CuTrend, gone, CU_ALWAYS, "The newest run has no figure for it."),
};
static const CuSchema trend_schema = CU_SCHEMA("trend", CuTrend, trend_fields);

static const CuField trends_fields[] = {
    CU_FIELD(CuTrends, runs, CU_ALWAYS, "The label of each, oldest first."),
    CU_FIELD(CuTrends, max_regression_pct, CU_ALWAYS, "The limit."),
    CU_NESTED(CuTrends, scenarios, CU_ALWAYS, LIST, trend_schema, "Sorted by name."),
};
const CuSchema cu_trends_schema = CU_SCHEMA("trends", CuTrends, trends_fields);

static CuRunChange change_between(const CuTexts *runs, CuSeriesPoint from, CuSeriesPoint to) {
    int64_t delta = cu_change(from.cu, to.cu);
    return (CuRunChange){.from_run = runs->items[from.run],
                         .to_run = runs->items[to.run],
                         .from_units = from.cu,
                         .to_units = to.cu,
                         .delta_units = delta,
                         .delta_pct = cu_percent((double)delta, from.cu)};
}

CuTrend cu_follow_series(CuArena *arena, const CuTexts *runs, const CuSeries *series,
                         double limit_pct) {
    const CuSeriesPoint *first = series->points.items;
    const CuSeriesPoint *last = first + series->points.count - 1;
    CuTrend trend = {.name = series->name,
                     .whole = change_between(runs, *first, *last),
                     .gone = last->run + 1 < runs->count};
    uint64_t rises = 0;
    uint64_t falls = 0;
    double growth = 1;
    for (const CuSeriesPoint *at = first; at <= last; at++) {
        *CU_APPEND(arena, trend.units) = at->cu;
        if (at == first || at[-1].cu == at->cu)
            continue;
        CuRunChange change = change_between(runs, at[-1], *at);
        if (cu_exceeds_percent((double)cu_magnitude(change.delta_units), change.from_units,
                               limit_pct)) {
            *CU_APPEND(arena, trend.steps) = change;
            continue;
        }
        trend.creep_changes++;
        rises = cu_add(rises, cu_subtract(change.to_units, change.from_units));
        falls = cu_add(falls, cu_subtract(change.from_units, change.to_units));
        growth *= (double)change.to_units / (double)change.from_units;
    }
    trend.creep_units = cu_change(falls, rises);
    trend.creep_pct = cu_tidy(100 * (growth - 1));
    trend.creeping = trend.creep_changes > 1 && trend.creep_pct > limit_pct;
    return trend;
}

uint64_t cu_chart_top(uint64_t low, uint64_t high) {
    const uint64_t a_tenth_more = cu_add(low, low / 10);
    return cu_max(high, cu_max(a_tenth_more, cu_add(low, 10)));
}

/* Where there are more runs than columns, a column shows the last of its runs. */
static CuText sparkline(CuArena *arena, const CuCounts *units) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t highest_bar = CU_LENGTH(bars) - 1;
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    CU_EACH (const uint64_t, cu, *units) {
        low = cu_min(low, *cu);
        high = cu_max(high, *cu);
    }
    CuText line = CU_TEXT("");
    size_t columns = cu_min(units->count, SPARK_COLUMNS);
    for (size_t column = 1; column <= columns; column++) {
        uint64_t cu = units->items[column * units->count / columns - 1];
        double height = (double)(cu - low) / (double)cu_max(cu_chart_top(low, high) - low, 1);
        size_t bar = cu_round(height * (double)highest_bar);
        line = cu_join(arena, line, cu_text(bars[cu_min(bar, highest_bar)]));
    }
    return line;
}

static CuGrid tabulate(CuArena *arena, const CuTrends *trends) {
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, "Scenario", CU_NAME);
    static const char *const headings[] = {"Trend", "First", "Last", "Change", "Steps", "Creep"};
    for (size_t i = 0; i < CU_LENGTH(headings); i++)
        cu_grid_column(&grid, headings[i], CU_RIGHT);
    CU_EACH (const CuTrend, trend, trends->scenarios) {
        int64_t delta = trend->whole.delta_units;
        cu_grid_cell(&grid, cu_display_name(arena, trend->name));
        cu_grid_cell(&grid, sparkline(arena, &trend->units));
        cu_grid_count(&grid, cu_count(trend->whole.from_units));
        cu_grid_count(&grid, cu_count(trend->whole.to_units));
        cu_grid_coloured(&grid, cu_describe_change(arena, delta, trend->whole.delta_pct),
                         cu_change_colour(delta));
        cu_grid_count(&grid, cu_count(trend->steps.count));
        cu_grid_coloured(
            &grid,
            cu_text(trend->creep_changes ? cu_signed_percent(trend->creep_pct).text : "none"),
            trend->creeping ? CU_YELLOW : CU_PLAIN);
    }
    return grid;
}

/* Each is the rest of a sentence that starts with the name. */
static CuTexts findings_of(CuArena *arena, const CuTrend *trend, double limit_pct) {
    CuTexts findings = {0};
    size_t hidden = cu_subtract(trend->steps.count, SHOWN_STEPS);
    if (hidden)
        cu_add_text(arena, &findings, "has %zu earlier step%s, which --format json lists", hidden,
                    cu_plural(hidden));
    for (size_t i = hidden; i < trend->steps.count; i++) {
        const CuRunChange *step = &trend->steps.items[i];
        cu_add_text(arena, &findings, "stepped %s at %.*s: %s to %s CU, %s",
                    step->delta_units > 0 ? "up" : "down", CU_SHOW(step->to_run),
                    cu_grouped(step->from_units).text, cu_grouped(step->to_units).text,
                    cu_describe_change(arena, step->delta_units, step->delta_pct).data);
    }
    if (trend->creeping)
        cu_add_text(arena, &findings, "crept by %s in %s changes, none of them over %g%%",
                    cu_describe_change(arena, trend->creep_units, cu_real(trend->creep_pct)).data,
                    cu_grouped(trend->creep_changes).text, limit_pct);
    if (trend->gone)
        cu_add_text(arena, &findings, "was last measured at %.*s", CU_SHOW(trend->whole.to_run));
    return findings;
}

void cu_add_trends(CuDocument *document, const CuTrends *trends) {
    CuArena *arena = document->arena;
    const CuTexts *runs = &trends->runs;
    cu_title(document, cu_format(arena, "CU over %zu run%s, from %.*s to %.*s", runs->count,
                                 cu_plural(runs->count), CU_SHOW(runs->items[0]),
                                 CU_SHOW(runs->items[runs->count - 1])));
    CuGrid grid = tabulate(arena, trends);
    cu_table(document, &grid);
    bool steady = true;
    CU_EACH (const CuTrend, trend, trends->scenarios) {
        CuText name = cu_display_name(arena, trend->name);
        CuTexts findings = findings_of(arena, trend, trends->max_regression_pct);
        CU_EACH (const CuText, finding, findings) {
            cu_item(document, cu_format(arena, "%.*s %.*s.", CU_SHOW(name), CU_SHOW(*finding)));
            steady = false;
        }
    }
    if (steady)
        cu_say(document, "No step and no creep over %g%%.", trends->max_regression_pct);
}
