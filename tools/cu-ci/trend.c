/* `cu-ci trend`: each scenario of a history file over time. */
#include "base/number.h"
#include "commands.h"
#include "cu-render/render.h"
#include "io/input.h"
#include "io/output.h"
#include "model/policy.h"
#include "report/names.h"

#include <unistd.h>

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
    CU_OPTION("scenario", "NAME", Settings, scenarios,
              "Show this scenario. The end of its name is enough."),
    CU_OPTION("last", "RUNS", Settings, last, "Look at this many of the newest runs."),
};
static const CuOptionGroup trend_options = CU_OPTION_GROUP("Trends", Settings, options);

static bool find_trends(CuInvocation *invocation, const Settings *settings, CuHistory history,
                        CuTrends *trends) {
    CuArena *arena = invocation->arena;
    size_t skipped = settings->last.known ? cu_subtract(history.count, settings->last.value) : 0;
    trends->runs = cu_run_labels(arena, &history, skipped);
    history.items += skipped;
    history.count -= skipped;
    CuSeriesList all = cu_history_series(arena, &history);
    CuTexts names = {0};
    CU_EACH (const CuSeries, series, all)
        *CU_APPEND(arena, names) = series->name;
    bool *selected = cu_arena_array(arena, all.count, sizeof *selected);
    CU_EACH (const CuText, wanted, settings->scenarios) {
        size_t index = 0;
        if (!cu_select_name(invocation->context, arena, &names, *wanted, &index))
            return false;
        selected[index] = true;
    }
    for (size_t i = 0; i < all.count; i++)
        if (selected[i] || !settings->scenarios.count)
            *CU_APPEND(arena, trends->scenarios) =
                cu_follow_series(arena, &trends->runs, &all.items[i], trends->max_regression_pct);
    return true;
}

static bool write_trends(CuInvocation *invocation, const Settings *settings,
                         const CuTrends *trends) {
    const char *path = settings->output.data;
    CuBuffer out = {0};
    CuDocument document = {.writer = settings->format == AS_MARKDOWN ? &cu_markdown_writer
                                                                     : &cu_terminal_writer,
                           .arena = invocation->arena,
                           .out = &out,
                           .colour = !path && cu_wants_colour(STDOUT_FILENO)};
    if (settings->format == AS_JSON)
        cu_encode_document(&out, &cu_trends_schema, trends);
    else
        cu_add_trends(&document, trends);
    bool ok = cu_check_not_an_input(invocation->context, path) &&
              cu_write_file(invocation->context, path, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return ok;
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
    CuTrends trends = {.max_regression_pct = settings->limit_pct.known ? settings->limit_pct.value
                                                                       : CU_DEFAULT_REGRESSION_PCT};
    return find_trends(invocation, settings, history, &trends) &&
           write_trends(invocation, settings, &trends);
}

const CuCommand cu_trend_command = {
    .name = "trend",
    .operands = "FILE",
    .summary = "Show each scenario of a --history file over time: where it stepped, and its creep.",
    .groups = {&trend_options},
    .run = run_trend,
};
