#include "html.h"

#include "base/figures.h"
#include "base/number.h"
#include "cu-render/flamegraph.h"

enum {
    CHART_WIDTH = 520,
    CHART_HEIGHT = 150,
    PLOT_LEFT = 68,
    PLOT_RIGHT = 512,
    PLOT_TOP = 10,
    PLOT_BOTTOM = 126,
    MOST_BARS = 40,
    MOST_RUNS = 200,
};

static void put_frame(const CuPage *page, const CuFlameGraph *graph, const CuFlame *frame,
                      uint64_t parent_total) {
    cu_printf(page->out,
              "<div class=\"frame\" style=\"width:%.4f%%\"><button style=\"background:%s\" "
              "title=\"%s\"><b>%s</b> <span>%s</span></button>",
              cu_percent((double)frame->total, parent_total).value, cu_flame_colour(graph, frame),
              cu_html_text(page, cu_flame_description(page->arena, graph, frame)),
              cu_html_name(page, frame->name), cu_flame_figures(page->arena, frame).data);
    cu_puts(page->out, frame->children.count ? "<div>" : "");
    for (size_t i = 0; i < frame->children.count; i++)
        if (frame->children.items[i]->total)
            put_frame(page, graph, frame->children.items[i], frame->total);
    cu_puts(page->out, frame->children.count ? "</div></div>\n" : "</div>\n");
}

void cu_html_flames(const CuPage *page, const CuFlameGraph *graph) {
    cu_puts(page->out, "<figure class=\"flames\">");
    put_frame(page, graph, graph->root, graph->root->total);
    cu_puts(page->out, "<figcaption><output class=\"scripted\">Click or Enter zooms, arrows move, "
                       "Esc zooms out.</output>");
    if (graph->compared)
        cu_puts(page->out, "<span class=\"legend\">"
                           "<i style=\"background:" CU_DEARER_COLOUR "\"></i>grew"
                           "<i style=\"background:" CU_CHEAPER_COLOUR "\"></i>shrank"
                           "<i style=\"background:" CU_UNCHANGED_COLOUR "\"></i>same</span>");
    cu_puts(page->out, "</figcaption></figure>\n");
}

/* The labels are markup: for the bottom and top of the plot, and then its left and right. */
static void open_chart(const CuPage *page, const char *kind, const char *const labels[4]) {
    cu_printf(page->out,
              "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" "
              "aria-label=\"%s, from %s to %s\"><path class=\"axis\" d=\"M%d %dH%dM%d %dH%d\"/>",
              CHART_WIDTH, CHART_HEIGHT, kind, labels[2], labels[3], PLOT_LEFT, PLOT_TOP,
              PLOT_RIGHT, PLOT_LEFT, PLOT_BOTTOM, PLOT_RIGHT);
    static const struct {
        int x;
        int y;
        const char *anchor;
    } places[] = {{PLOT_LEFT - 8, PLOT_BOTTOM + 4, "end"},
                  {PLOT_LEFT - 8, PLOT_TOP + 4, "end"},
                  {PLOT_LEFT, CHART_HEIGHT - 6, "start"},
                  {PLOT_RIGHT, CHART_HEIGHT - 6, "end"}};
    for (size_t i = 0; i < CU_LENGTH(places); i++)
        cu_printf(page->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>", places[i].x,
                  places[i].y, places[i].anchor, labels[i]);
}

typedef struct Bar {
    uint64_t samples;
    uint64_t low;
    uint64_t high;
} Bar;

/* Returns the most samples in one bar. */
static uint64_t fill_bars(const CuSpread *costs, Bar bars[MOST_BARS]) {
    double range = (double)cu_max(cu_subtract(costs->max, costs->min), 1);
    uint64_t tallest = 1;
    CU_EACH (const CuBucket, bucket, costs->histogram) {
        double place = (double)cu_subtract(bucket->cu, costs->min) / range;
        Bar *bar = &bars[cu_min(cu_round(place * (MOST_BARS - 1)), MOST_BARS - 1)];
        bar->low = bar->samples ? bar->low : bucket->cu;
        bar->high = bucket->cu;
        bar->samples = cu_add(bar->samples, bucket->count);
        tallest = cu_max(tallest, bar->samples);
    }
    return tallest;
}

void cu_html_histogram(const CuPage *page, const CuSpread *costs) {
    Bar bars[MOST_BARS] = {0};
    uint64_t tallest = fill_bars(costs, bars);
    CuFigure most = cu_grouped(tallest);
    const char *const labels[] = {
        "0", most.text, cu_format(page->arena, "%s CU", cu_grouped(costs->min).text).data,
        cu_format(page->arena, "%s CU", cu_grouped(costs->max).text).data};
    open_chart(page, "Samples by cost", labels);
    double step = (double)(PLOT_RIGHT - PLOT_LEFT) / MOST_BARS;
    for (size_t i = 0; i < MOST_BARS; i++) {
        const Bar *bar = &bars[i];
        /* One sample among thousands must still show. */
        double height = 2 + (PLOT_BOTTOM - PLOT_TOP - 2) * (double)bar->samples / (double)tallest;
        if (!bar->samples)
            continue;
        cu_printf(page->out,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
                  "<title>%s sample%s at %s%s",
                  PLOT_LEFT + step * (double)i, PLOT_BOTTOM - height, step - 2, height,
                  cu_grouped(bar->samples).text, cu_plural(bar->samples),
                  costs->dropped_bits ? "about " : "", cu_grouped(bar->low).text);
        if (bar->high != bar->low)
            cu_printf(page->out, " to %s", cu_grouped(bar->high).text);
        cu_puts(page->out, " CU</title></rect>");
    }
    cu_puts(page->out, "</svg>\n");
}

/* The newest sightings of a series, and the box that they are drawn in. */
typedef struct Plot {
    const CuSighting *first;
    const CuSighting *last;
    uint64_t low;
    uint64_t high;
    double left;
    double right;
    double top;
    double bottom;
} Plot;

static void fit(Plot *plot, const CuSeries *series) {
    plot->first = series->sightings.items + cu_subtract(series->sightings.count, MOST_RUNS);
    plot->last = series->sightings.items + series->sightings.count - 1;
    plot->low = UINT64_MAX;
    for (const CuSighting *at = plot->first; at <= plot->last; at++) {
        plot->low = cu_min(plot->low, at->cu);
        plot->high = cu_max(plot->high, at->cu);
    }
}

static double x_of(const Plot *plot, const CuSighting *at) {
    double runs = (double)cu_max(plot->last->run - plot->first->run, 1);
    return plot->left + (plot->right - plot->left) * (double)(at->run - plot->first->run) / runs;
}

static double y_of(const Plot *plot, const CuSighting *at) {
    double range = (double)(plot->high - plot->low);
    double height = range > 0 ? (double)(at->cu - plot->low) / range : 0;
    return plot->bottom - (plot->bottom - plot->top) * height;
}

static bool is_corner(const Plot *plot, const CuSighting *at) {
    return at == plot->first || at == plot->last || at[-1].cu != at->cu;
}

/* A cost holds until the run that changes it, so the line is a staircase. */
static void put_line(const CuPage *page, const Plot *plot) {
    cu_puts(page->out, "<path class=\"line\" d=\"");
    for (const CuSighting *at = plot->first; at <= plot->last; at++)
        if (is_corner(plot, at))
            cu_printf(page->out, at == plot->first ? "M%.1f %.1f" : "H%.1fV%.1f", x_of(plot, at),
                      y_of(plot, at));
    cu_puts(page->out, "\"/>");
}

static const char *label_of(const CuPage *page, const CuSighting *at) {
    return cu_html_text(page, cu_run_label(page->arena, &page->history, at->run));
}

void cu_html_trend(const CuPage *page, const CuSeries *series) {
    Plot plot = {.left = PLOT_LEFT, .right = PLOT_RIGHT, .top = PLOT_TOP, .bottom = PLOT_BOTTOM};
    fit(&plot, series);
    CuFigure low = cu_grouped(plot.low);
    CuFigure high = cu_grouped(plot.high);
    const char *const labels[] = {low.text, plot.high > plot.low ? high.text : "",
                                  label_of(page, plot.first), label_of(page, plot.last)};
    open_chart(page, "CU by run", labels);
    put_line(page, &plot);
    for (const CuSighting *at = plot.first; at <= plot.last; at++) {
        if (!is_corner(&plot, at))
            continue;
        cu_printf(page->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>%s: %s CU",
                  x_of(&plot, at), y_of(&plot, at), label_of(page, at), cu_grouped(at->cu).text);
        if (at != plot.first)
            cu_printf(page->out, " (%s)", cu_signed(cu_change(at[-1].cu, at->cu)).text);
        cu_puts(page->out, "</title></circle>");
    }
    cu_puts(page->out, "</svg>\n");
}

void cu_html_sparkline(const CuPage *page, const CuSeries *series) {
    Plot plot = {.left = 1, .right = 71, .top = 2, .bottom = 14};
    fit(&plot, series);
    cu_puts(page->out, "<svg class=\"spark\" viewBox=\"0 0 72 16\" aria-hidden=\"true\">");
    put_line(page, &plot);
    cu_puts(page->out, "</svg>");
}
