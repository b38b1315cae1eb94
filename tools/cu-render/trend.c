#include "trend.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"
#include "history.h"
#include "io/input.h"
#include "io/output.h"
#include "model/policy.h"
#include "report/grid.h"

#include <unistd.h>

enum { SPARK_COLUMNS = 16, SHOWN_STEPS = 8 };

typedef enum Format { AS_TABLE = 1, AS_MARKDOWN, AS_JSON } Format;
static const char *const format_names[] = {"table", "markdown", "json", NULL};

typedef struct Settings {
    Format format;
    CuText output;
    CuReal limit_pct;
    CuTexts scenarios;
    CuCount last;
} Settings;

static const CuOption options[] = {
    CU_CHOICE("format", "FORMAT", Settings, format, format_names, "The form of the trend."),
    CU_OPTION("output", "FILE", Settings, output, "Write the trend here."),
    CU_OPTION("max-regression-pct", "PCT", Settings, limit_pct,
              "A larger change between two runs is a step, and smaller ones are creep. 5 unless "
              "set."),
    CU_OPTION("scenario", "NAME", Settings, scenarios, "Show this scenario."),
    CU_OPTION("last", "RUNS", Settings, last, "Look at this many of the newest runs."),
};
static const CuOptionGroup trend_options = CU_OPTION_GROUP("Trends", Settings, options);

/* The change from one run to a later one. */
typedef struct Change {
    CuText from_run;
    CuText to_run;
    uint64_t from_units;
    uint64_t to_units;
    int64_t delta_units;
    CuReal delta_pct;
} Change;

typedef struct Trend {
    CuText name;
    CuCounts units;
    Change whole;
    CU_LIST(Change) steps;
    uint64_t creep_changes;
    int64_t creep_units;
    double creep_pct;
    bool creeping;
    bool gone;
} Trend;

typedef struct Trends {
    CuTexts runs;
    double max_regression_pct;
    CU_LIST(Trend) scenarios;
} Trends;

static const CuField change_fields[] = {
    CU_FIELD(Change, from_run, CU_ALWAYS, "The earlier run's label."),
    CU_FIELD(Change, to_run, CU_ALWAYS, "The later one's."),
    CU_FIELD(Change, from_units, CU_ALWAYS, "The earlier cost."),
    CU_FIELD(Change, to_units, CU_ALWAYS, "The later one."),
    CU_FIELD(Change, delta_units, CU_ALWAYS, "The second less the first."),
    CU_FIELD(Change, delta_pct, CU_OPTIONAL, "Absent when the first is 0."),
};
static const CuShape change_shape = CU_SHAPE("change", Change, change_fields);

static const CuField trend_fields[] = {
    CU_FIELD(Trend, name, CU_ALWAYS, "The scenario's."),
    CU_FIELD(Trend, units, CU_ALWAYS, "Its cost in each run that measured it."),
    CU_NESTED(Trend, whole, CU_ALWAYS, EMBED, change_shape, NULL),
    CU_NESTED(Trend, steps, CU_ALWAYS, LIST, change_shape, "The changes over the limit."),
    CU_FIELD(Trend, creep_changes, CU_ALWAYS, "How many changes were within it."),
    CU_FIELD(Trend, creep_units, CU_ALWAYS, "Their sum."),
    CU_FIELD(Trend, creep_pct, CU_ALWAYS, "Their percentages, compounded."),
    CU_FIELD(Trend, creeping, CU_ALWAYS, "Together they are a rise over the limit."),
    CU_FIELD(Trend, gone, CU_ALWAYS, "The newest run has no figure for it."),
};
static const CuShape trend_shape = CU_SHAPE("trend", Trend, trend_fields);

static const CuField trends_fields[] = {
    CU_FIELD(Trends, runs, CU_ALWAYS, "The label of each, oldest first."),
    CU_FIELD(Trends, max_regression_pct, CU_ALWAYS, "The limit."),
    CU_NESTED(Trends, scenarios, CU_ALWAYS, LIST, trend_shape, "Sorted by name."),
};
static const CuShape trends_shape = CU_SHAPE("trends", Trends, trends_fields);

static Change change_between(const Trends *trends, CuSighting from, CuSighting to) {
    int64_t delta = cu_change(from.cu, to.cu);
    return (Change){.from_run = trends->runs.items[from.run],
                    .to_run = trends->runs.items[to.run],
                    .from_units = from.cu,
                    .to_units = to.cu,
                    .delta_units = delta,
                    .delta_pct = cu_percent((double)delta, from.cu)};
}

static Trend follow(CuArena *arena, const Trends *trends, const CuSeries *series) {
    const CuSighting *first = series->sightings.items;
    const CuSighting *last = first + series->sightings.count - 1;
    Trend trend = {.name = series->name,
                   .whole = change_between(trends, *first, *last),
                   .gone = last->run + 1 < trends->runs.count};
    uint64_t rises = 0;
    uint64_t falls = 0;
    double growth = 1;
    for (const CuSighting *at = first; at <= last; at++) {
        *CU_APPEND(arena, trend.units) = at->cu;
        if (at == first || at[-1].cu == at->cu)
            continue;
        Change change = change_between(trends, at[-1], *at);
        if (cu_exceeds_percent((double)cu_magnitude(change.delta_units), change.from_units,
                               trends->max_regression_pct)) {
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
    trend.creeping = trend.creep_changes > 1 && trend.creep_pct > trends->max_regression_pct;
    return trend;
}

static bool find_trends(CuInvocation *invocation, const Settings *settings, CuHistory history,
                        Trends *trends) {
    CuArena *arena = invocation->arena;
    size_t skipped = settings->last.known ? cu_subtract(history.count, settings->last.value) : 0;
    for (size_t run = skipped; run < history.count; run++)
        *CU_APPEND(arena, trends->runs) = cu_run_label(arena, &history, run);
    history.items += skipped;
    history.count -= skipped;
    CuTexts names = {0};
    CuSeriesList all = cu_history_series(arena, &history);
    CU_EACH (const CuSeries, series, all) {
        *CU_APPEND(arena, names) = series->name;
        if (!settings->scenarios.count || cu_texts_contain(&settings->scenarios, series->name))
            *CU_APPEND(arena, trends->scenarios) = follow(arena, trends, series);
    }
    CU_EACH (const CuText, name, settings->scenarios)
        if (!cu_texts_contain(&names, *name))
            return cu_fail(invocation->context, CU_EXIT_USAGE,
                           "no run has a scenario `%.*s`; leave out --scenario to see their names",
                           CU_SHOW(*name));
    return true;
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
        double height = (double)(cu - low) / (double)cu_max(high - low, 1);
        size_t bar = cu_round(height * (double)highest_bar);
        line = cu_join(arena, line, cu_text(bars[bar < highest_bar ? bar : highest_bar]));
    }
    return line;
}

static CuText change_in_words(CuArena *arena, int64_t units, CuReal percent) {
    if (!units || !percent.known)
        return cu_format(arena, "%s", cu_signed(units).text);
    return cu_format(arena, "%s (%s)", cu_signed(units).text,
                     cu_signed_percent(percent.value).text);
}

static CuGrid tabulate(CuArena *arena, const Trends *trends) {
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, "Scenario", CU_LEFT);
    static const char *const headings[] = {"Trend", "First", "Last", "Change", "Steps", "Creep"};
    for (size_t i = 0; i < CU_LENGTH(headings); i++)
        cu_grid_column(&grid, headings[i], CU_RIGHT);
    CU_EACH (const Trend, trend, trends->scenarios) {
        int64_t delta = trend->whole.delta_units;
        cu_grid_cell(&grid, cu_shorten_addresses(arena, trend->name));
        cu_grid_cell(&grid, sparkline(arena, &trend->units));
        cu_grid_printf(&grid, "%s", cu_grouped(trend->whole.from_units).text);
        cu_grid_printf(&grid, "%s", cu_grouped(trend->whole.to_units).text);
        cu_grid_coloured(&grid, change_in_words(arena, delta, trend->whole.delta_pct),
                         delta > 0   ? CU_RED
                         : delta < 0 ? CU_GREEN
                                     : CU_PLAIN);
        cu_grid_printf(&grid, "%zu", trend->steps.count);
        cu_grid_coloured(
            &grid,
            cu_text(trend->creep_changes ? cu_signed_percent(trend->creep_pct).text : "none"),
            trend->creeping ? CU_YELLOW : CU_PLAIN);
    }
    return grid;
}

static CuTexts findings_of(CuArena *arena, const Trend *trend, double limit_pct) {
    CuTexts findings = {0};
    size_t hidden = cu_subtract(trend->steps.count, SHOWN_STEPS);
    if (hidden)
        *CU_APPEND(arena, findings) = cu_format(
            arena, "has %zu earlier step%s, which --format json lists", hidden, cu_plural(hidden));
    for (size_t i = hidden; i < trend->steps.count; i++) {
        const Change *step = &trend->steps.items[i];
        *CU_APPEND(arena, findings) =
            cu_format(arena, "stepped %s at %.*s: %s to %s CU, %s",
                      step->delta_units > 0 ? "up" : "down", CU_SHOW(step->to_run),
                      cu_grouped(step->from_units).text, cu_grouped(step->to_units).text,
                      change_in_words(arena, step->delta_units, step->delta_pct).data);
    }
    if (trend->creeping)
        *CU_APPEND(arena, findings) =
            cu_format(arena, "crept by %s in %s changes, none of them over %g%%",
                      change_in_words(arena, trend->creep_units, cu_real(trend->creep_pct)).data,
                      cu_grouped(trend->creep_changes).text, limit_pct);
    if (trend->gone)
        *CU_APPEND(arena, findings) =
            cu_format(arena, "was last measured at %.*s", CU_SHOW(trend->whole.to_run));
    return findings;
}

static void put_sentence(CuBuffer *out, bool markdown, const char *bullet, CuText sentence) {
    if (!markdown) {
        cu_put_wrapped(out, 0, sentence);
        return;
    }
    cu_puts(out, bullet);
    cu_put_markdown(out, sentence);
    cu_putc(out, '\n');
}

static void put_for_people(CuBuffer *out, CuArena *arena, const Trends *trends, bool markdown,
                           bool colour) {
    const CuTexts *runs = &trends->runs;
    put_sentence(out, markdown, "### ",
                 cu_format(arena, "CU over %zu run%s, from %.*s to %.*s", runs->count,
                           cu_plural(runs->count), CU_SHOW(runs->items[0]),
                           CU_SHOW(runs->items[runs->count - 1])));
    cu_putc(out, '\n');
    CuGrid grid = tabulate(arena, trends);
    if (markdown)
        cu_grid_to_markdown(&grid, out);
    else
        cu_grid_to_text(&grid, out, 0, colour);
    cu_putc(out, '\n');
    size_t before_findings = out->length;
    CU_EACH (const Trend, trend, trends->scenarios) {
        CuText name = cu_shorten_addresses(arena, trend->name);
        CuTexts findings = findings_of(arena, trend, trends->max_regression_pct);
        CU_EACH (const CuText, finding, findings)
            put_sentence(out, markdown, "- ",
                         cu_format(arena, "%.*s %s.", CU_SHOW(name), finding->data));
    }
    if (out->length == before_findings)
        cu_printf(out, "No step and no creep over %g%%.\n", trends->max_regression_pct);
}

static bool run_trend(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    const Settings *settings = cu_settings(invocation, &trend_options);
    if (invocation->operands.count != 1)
        return cu_fail(context, CU_EXIT_USAGE, "trend needs one FILE, the one given to --history");
    if (settings->last.known && !settings->last.value)
        return cu_fail(context, CU_EXIT_USAGE, "--last must be at least 1");
    const char *path = invocation->operands.items[0].data;
    CuHistory history = {0};
    if (!cu_load_history(context, invocation->arena, path, &history))
        return false;
    if (!history.count)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s holds no run; add one with `cu-ci run --history %s`", path, path);
    Trends trends = {.max_regression_pct = settings->limit_pct.known ? settings->limit_pct.value
                                                                     : CU_DEFAULT_REGRESSION_PCT};
    if (!find_trends(invocation, settings, history, &trends))
        return false;
    CuBuffer out = {0};
    if (settings->format == AS_JSON)
        cu_encode_document(&out, &trends_shape, &trends);
    else
        put_for_people(&out, invocation->arena, &trends, settings->format == AS_MARKDOWN,
                       !settings->output.data && cu_wants_colour(STDOUT_FILENO));
    bool ok = cu_check_not_an_input(context, settings->output.data) &&
              cu_write_file(context, settings->output.data, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return ok;
}

const CuCommand cu_trend_command = {
    .name = "trend",
    .operands = "FILE",
    .summary = "Show each scenario of a --history file over time: where it stepped, and its creep.",
    .groups = {&trend_options},
    .run = run_trend,
};
