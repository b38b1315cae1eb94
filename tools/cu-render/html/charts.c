#include "html.h"

#include "base/escape.h"
#include "base/number.h"
#include "cu-render/flamegraph.h"
#include "cu-render/trend.h"
#include "report/names.h"

enum {
    CHART_WIDTH = 520,
    CHART_HEIGHT = 132,
    PLOT_LEFT = 84,
    PLOT_RIGHT = 512,
    PLOT_TOP = 10,
    PLOT_BOTTOM = 126,
    MOST_BARS = 40,
};

static void put_flame(CuDocument *document, const CuFlameGraph *graph, const CuFlame *flame) {
    CuBuffer *out = document->out;
    CuArena *arena = document->arena;
    uint64_t around = flame->caller ? flame->caller->total : flame->total;
    cu_printf(out,
              "<div class=\"frame\" style=\"width:%.4f%%\"><button style=\"background:%s\" "
              "title=\"",
              cu_percent((double)flame->total, around).value, cu_flame_colour(graph, flame));
    cu_put_xml(out, cu_display_name(arena, cu_flame_description(arena, graph, flame)));
    cu_puts(out, "\"><b><bdi>");
    cu_put_xml(out, cu_display_name(arena, flame->name));
    cu_printf(out, "</bdi></b> <span>%s</span></button>", cu_flame_figures(arena, flame).data);
    cu_puts(out, flame->children.count ? "<div>" : "");
    for (size_t i = 0; i < flame->children.count; i++)
        if (flame->children.items[i]->total)
            put_flame(document, graph, flame->children.items[i]);
    cu_puts(out, flame->children.count ? "</div></div>\n" : "</div>\n");
}

static bool is_all_compared(const CuFlame *flame) {
    for (size_t i = 0; i < flame->children.count; i++)
        if (!is_all_compared(flame->children.items[i]))
            return false;
    return flame->compared || !flame->total;
}

static void put_swatch(CuBuffer *out, const char *colour, const char *meaning) {
    cu_printf(out, "<i style=\"background:%s\"></i>%s", colour, meaning);
}

void cu_html_flames(CuDocument *document, const CuFlameGraph *graph) {
    CuBuffer *out = document->out;
    cu_puts(out, "<figure class=\"flames\">");
    put_flame(document, graph, graph->root);
    cu_puts(out, "<figcaption><output class=\"scripted\">Click or Enter zooms, arrows move, "
                 "Esc zooms out.</output>");
    if (graph->compared) {
        cu_puts(out, "<span class=\"legend\">Total:");
        put_swatch(out, CU_GREW_COLOUR, "grew");
        put_swatch(out, CU_SHRANK_COLOUR, "shrank");
        put_swatch(out, CU_UNCHANGED_COLOUR, "same");
        if (!is_all_compared(graph->root))
            put_swatch(out, CU_UNCOMPARED_COLOUR, "not known");
        cu_puts(out, "</span>");
    }
    cu_puts(out, "</figcaption></figure>\n");
}

static void open_chart(CuBuffer *out, const char *kind, uint64_t bottom, uint64_t top) {
    cu_printf(out,
              "<figure class=\"chart\"><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">"
              "<path class=\"axis\" d=\"M%d %dH%dM%d %dH%d\"/>",
              CHART_WIDTH, CHART_HEIGHT, kind, PLOT_LEFT, PLOT_TOP, PLOT_RIGHT, PLOT_LEFT,
              PLOT_BOTTOM, PLOT_RIGHT);
    cu_printf(out, "<text x=\"%d\" y=\"%d\">%s</text><text x=\"%d\" y=\"%d\">%s</text>",
              PLOT_LEFT - 8, PLOT_BOTTOM + 4, cu_grouped(bottom).text, PLOT_LEFT - 8, PLOT_TOP + 4,
              cu_grouped(top).text);
}

/* The labels of the two ends stand outside the SVG, where long ones can wrap. */
static void close_chart(CuDocument *document, CuText left, CuText right) {
    cu_printf(document->out, "</svg><figcaption style=\"margin-left:%d%%\">",
              100 * PLOT_LEFT / CHART_WIDTH);
    cu_html_inline(document, (CuCell){.text = left});
    cu_html_inline(document, (CuCell){.text = right});
    cu_puts(document->out, "</figcaption></figure>\n");
}

typedef struct Bar {
    uint64_t samples;
    uint64_t low;
    uint64_t high;
} Bar;

/* Returns the most samples in one bar. */
static uint64_t fill_bars(const CuHistogram *costs, Bar bars[MOST_BARS]) {
    double range = (double)cu_max(cu_subtract(costs->max, costs->min), 1);
    uint64_t tallest = 1;
    CU_EACH (const CuBucket, bucket, costs->buckets) {
        double place = (double)cu_subtract(bucket->cu, costs->min) / range;
        Bar *bar = &bars[cu_min(cu_round(place * (MOST_BARS - 1)), MOST_BARS - 1)];
        bar->low = bar->samples ? bar->low : bucket->cu;
        bar->high = bucket->cu;
        bar->samples = cu_add(bar->samples, bucket->count);
        tallest = cu_max(tallest, bar->samples);
    }
    return tallest;
}

void cu_html_histogram(CuDocument *document, const CuHistogram *costs) {
    CuBuffer *out = document->out;
    Bar bars[MOST_BARS] = {0};
    uint64_t tallest = fill_bars(costs, bars);
    open_chart(out, "Samples by cost", 0, tallest);
    double step = (double)(PLOT_RIGHT - PLOT_LEFT) / MOST_BARS;
    for (size_t i = 0; i < MOST_BARS; i++) {
        const Bar *bar = &bars[i];
        /* One sample among thousands must still show. */
        double height = 2 + (PLOT_BOTTOM - PLOT_TOP - 2) * (double)bar->samples / (double)tallest;
        if (!bar->samples)
            continue;
        cu_printf(out,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
                  "<title>%s sample%s at %s%s",
                  PLOT_LEFT + step * (double)i, PLOT_BOTTOM - height, step - 2, height,
                  cu_grouped(bar->samples).text, cu_plural(bar->samples),
                  costs->dropped_bits ? "about " : "", cu_grouped(bar->low).text);
        if (bar->high != bar->low)
            cu_printf(out, " to %s", cu_grouped(bar->high).text);
        cu_puts(out, " CU</title></rect>");
    }
    close_chart(document, cu_format(document->arena, "%s CU", cu_grouped(costs->min).text),
                cu_format(document->arena, "%s CU", cu_grouped(costs->max).text));
}

/* The newest points of a series, and the box that they are drawn in. */
typedef struct Plot {
    const CuSeriesPoint *first;
    const CuSeriesPoint *last;
    uint64_t low;
    uint64_t high;
    double left;
    double right;
    double top;
    double bottom;
} Plot;

static void fit(Plot *plot, const CuSeries *series) {
    plot->first = series->points.items + cu_subtract(series->points.count, CU_MOST_CHARTED_RUNS);
    plot->last = series->points.items + series->points.count - 1;
    plot->low = UINT64_MAX;
    for (const CuSeriesPoint *at = plot->first; at <= plot->last; at++) {
        plot->low = cu_min(plot->low, at->cu);
        plot->high = cu_max(plot->high, at->cu);
    }
    plot->high = cu_chart_top(plot->low, plot->high);
}

static double x_of(const Plot *plot, const CuSeriesPoint *at) {
    double runs = (double)cu_max(plot->last->run - plot->first->run, 1);
    return plot->left + (plot->right - plot->left) * (double)(at->run - plot->first->run) / runs;
}

static double y_of(const Plot *plot, const CuSeriesPoint *at) {
    double range = (double)(plot->high - plot->low);
    double height = range > 0 ? (double)(at->cu - plot->low) / range : 0;
    return plot->bottom - (plot->bottom - plot->top) * height;
}

static bool is_corner(const Plot *plot, const CuSeriesPoint *at) {
    return at == plot->first || at == plot->last || at[-1].cu != at->cu;
}

/* A cost holds until the run that changes it, so the line is a staircase. */
static void put_line(CuBuffer *out, const Plot *plot) {
    cu_puts(out, "<path class=\"line\" d=\"");
    for (const CuSeriesPoint *at = plot->first; at <= plot->last; at++)
        if (is_corner(plot, at))
            cu_printf(out, at == plot->first ? "M%.1f %.1f" : "H%.1fV%.1f", x_of(plot, at),
                      y_of(plot, at));
    cu_puts(out, "\"/>");
}

void cu_html_history_chart(CuDocument *document, const CuTexts *runs, const CuSeries *series) {
    CuBuffer *out = document->out;
    Plot plot = {.left = PLOT_LEFT, .right = PLOT_RIGHT, .top = PLOT_TOP, .bottom = PLOT_BOTTOM};
    fit(&plot, series);
    open_chart(out, "CU by run", plot.low, plot.high);
    put_line(out, &plot);
    for (const CuSeriesPoint *at = plot.first; at <= plot.last; at++) {
        if (!is_corner(&plot, at))
            continue;
        cu_printf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>", x_of(&plot, at),
                  y_of(&plot, at));
        cu_put_xml(out, runs->items[at->run]);
        cu_printf(out, ": %s CU", cu_grouped(at->cu).text);
        if (at != plot.first)
            cu_printf(out, " (%s)", cu_signed(cu_change(at[-1].cu, at->cu)).text);
        cu_puts(out, "</title></circle>");
    }
    close_chart(document, runs->items[plot.first->run], runs->items[plot.last->run]);
}

CuText cu_html_sparkline(CuArena *arena, const CuSeries *series) {
    Plot plot = {.left = 1, .right = 71, .top = 2, .bottom = 14};
    fit(&plot, series);
    CuBuffer out = {0};
    cu_puts(&out, "<svg class=\"spark\" viewBox=\"0 0 72 16\" aria-hidden=\"true\">");
    put_line(&out, &plot);
    cu_puts(&out, "</svg>");
    CuText markup = cu_copy(arena, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return markup;
}
