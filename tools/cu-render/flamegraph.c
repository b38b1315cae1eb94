#include "flamegraph.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/map.h"
#include "base/number.h"
#include "base/utf8.h"
#include "formats.h"
#include "report/names.h"

enum { WIDTH = 1200, MARGIN = 16, HEADING_HEIGHT = 56, ROW_HEIGHT = 22, TEXT_INSET = 5 };

/* Of a 12px monospace character, and of the narrowest flame that is worth drawing. */
static const double character_width = 7.3;
static const double thinnest_flame = 0.2;

static const char *colour_of_change(const CuFlame *flame) {
    static const char *const grew[] = {"#f9cfc9", "#f6a59c", CU_GREW_COLOUR};
    static const char *const shrank[] = {"#c5ead8", "#93d8b7", CU_SHRANK_COLOUR};
    const char *const *shades = flame->change > 0 ? grew : shrank;
    double size = (double)cu_magnitude(flame->change);
    if (cu_exceeds_percent(size, flame->total, 10))
        return shades[2];
    return cu_exceeds_percent(size, flame->total, 2) ? shades[1] : shades[0];
}

static bool has_changed(const CuFlame *flame) {
    return flame->compared && flame->change;
}

const char *cu_flame_colour(const CuFlameGraph *graph, const CuFlame *flame) {
    /* No red and no green, which mean a change. */
    static const char *const by_name[] = {"#a9c7f5", "#f5d08c", "#c9b8f2", "#9fd8e8",
                                          "#f3c3a0", "#b4bdf5", "#e6dc9a", "#e3bbe8"};
    if (has_changed(flame))
        return colour_of_change(flame);
    if (flame->compared || cu_starts(flame->name, "(") || (graph->nameless && flame == graph->root))
        return CU_UNCHANGED_COLOUR;
    if (graph->compared)
        return CU_UNCOMPARED_COLOUR;
    /* The instructions of one program, and the functions of one crate, share a colour. */
    CuText name = flame->name;
    return by_name[cu_hash(cu_take_until(&name, ':'), 0) % CU_LENGTH(by_name)];
}

static const char *bound_of(const CuFlame *flame) {
    return flame->lower_bound ? "≥ " : "";
}

CuText cu_flame_figures(CuArena *arena, const CuFlame *flame) {
    CuText total = cu_format(arena, "%s%s", bound_of(flame), cu_grouped(flame->total).text);
    if (!has_changed(flame))
        return total;
    return cu_format(arena, "%s (%s)", total.data, cu_signed(flame->change).text);
}

static CuText describe_change(CuArena *arena, const CuFlameGraph *graph, const CuFlame *flame) {
    if (!flame->compared)
        return CU_TEXT("");
    if (flame->is_new)
        return CU_TEXT("; new since the baseline");
    bool is_split = !graph->in_bytes && flame->own_change && flame->own_change != flame->change;
    if (is_split)
        return cu_format(arena, "; %s against the baseline, and %s without its calls and scopes",
                         cu_signed(flame->change).text, cu_signed(flame->own_change).text);
    if (flame->change)
        return cu_format(arena, "; %s against the baseline", cu_signed(flame->change).text);
    return CU_TEXT("");
}

CuText cu_flame_description(CuArena *arena, const CuFlameGraph *graph, const CuFlame *flame) {
    bool is_scope = cu_starts(flame->name, "[") && cu_ends(flame->name, "]");
    const char *unit = graph->in_bytes ? "bytes" : "CU";
    CuText text = cu_format(arena, ": %s%s %s%s, %.1f%%", bound_of(flame),
                            cu_grouped(flame->total).text, unit, is_scope ? " (estimated)" : "",
                            cu_percent((double)flame->total, graph->root->total).value);
    if (!graph->in_bytes && flame->children.count && flame->own)
        text =
            cu_format(arena, "%s; %s in no frame beneath", text.data, cu_grouped(flame->own).text);
    return cu_join(arena, flame->name, text, describe_change(arena, graph, flame));
}

typedef struct Canvas {
    const CuPage *page;
    const CuFlameGraph *graph;
    double scale; /* pixels for each unit */
} Canvas;

static double width_of(const Canvas *canvas, const CuFlame *flame) {
    return (double)flame->total * canvas->scale;
}

static size_t count_rows(const Canvas *canvas, const CuFlame *flame) {
    size_t below = 0;
    for (size_t i = 0; i < flame->children.count; i++)
        below = cu_max(below, count_rows(canvas, flame->children.items[i]));
    return width_of(canvas, flame) < thinnest_flame ? 0 : below + 1;
}

/* Names share their start, the program or the crate, so it is the end that is kept. */
static void put_fitted(CuBuffer *out, CuText text, size_t columns) {
    size_t width = cu_display_width(text);
    if (width > columns) {
        cu_puts(out, "…");
        columns--;
    }
    while (text.length && width > columns) {
        const char *start = text.data;
        cu_take_character(&text);
        width = cu_subtract(width, cu_display_width(cu_span(start, text.data)));
    }
    cu_put_xml(out, text);
}

static void put_flame(const Canvas *canvas, const CuFlame *flame, double x, size_t row) {
    enum { FEWEST_COLUMNS = 3 };
    CuBuffer *out = canvas->page->out;
    CuArena *arena = canvas->page->arena;
    double width = width_of(canvas, flame);
    size_t y = HEADING_HEIGHT + row * ROW_HEIGHT;
    if (width < thinnest_flame)
        return;
    cu_puts(out, "<g><title>");
    cu_put_xml(out, cu_flame_description(arena, canvas->graph, flame));
    cu_printf(out,
              "</title><rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" rx=\"2\" "
              "fill=\"%s\"/>",
              x, y, width > 3 ? width - 1 : width, ROW_HEIGHT - 1,
              cu_flame_colour(canvas->graph, flame));
    size_t columns = cu_round((width - 2 * TEXT_INSET) / character_width - 0.5);
    if (columns >= FEWEST_COLUMNS) {
        cu_printf(out, "<text x=\"%.2f\" y=\"%zu\">", x + TEXT_INSET, y + 15);
        CuText name = cu_display_name(arena, flame->name);
        CuText figures = cu_flame_figures(arena, flame);
        put_fitted(out, name, columns);
        /* A figure that was cut short would read as another. */
        if (cu_display_width(name) + cu_display_width(figures) < columns)
            cu_printf(out, " %s", figures.data);
        cu_puts(out, "</text>");
    }
    cu_puts(out, "</g>\n");
    for (size_t i = 0; i < flame->children.count; i++) {
        put_flame(canvas, flame->children.items[i], x, row + 1);
        x += width_of(canvas, flame->children.items[i]);
    }
}

static const char *caption_of(const CuFlameGraph *graph) {
    if (!graph->root->total)
        return "Nothing was measured.";
    if (graph->compared)
        return "A red frame's total grew against the baseline, and a green one's shrank. Point at "
               "a frame for its figures.";
    return "A frame is as wide as its share, above its parts. Point at one for its figures.";
}

static const char *title_of(const CuReport *report, const CuFlameGraph *graph) {
    if (report->scenarios.count && graph->cheaper_sample)
        return "Compute units of one sample of each scenario: the one that was compared";
    if (report->scenarios.count)
        return "Compute units of the most expensive sample of each scenario";
    return graph->in_bytes ? "Program size in bytes" : "Compute units of all traced calls";
}

static int order_by_total(const void *left, const void *right) {
    const CuFlame *a = *(CuFlame *const *)left;
    const CuFlame *b = *(CuFlame *const *)right;
    if (a->total != b->total)
        return cu_order(b->total, a->total);
    return cu_compare(a->name, b->name);
}

/* The SVG has no script, so that GitHub and image viewers show it. */
void cu_render_flamegraph(const CuPage *page) {
    CuFlameGraph graph = cu_report_flames(page->arena, page->report, CU_COMPARED_SAMPLE);
    if (page->report->scenarios.count)
        graph.root->name = CU_TEXT("sum of these samples");
    CU_SORT(graph.root->children, order_by_total);
    Canvas canvas = {page, &graph, (WIDTH - 2 * MARGIN) / (double)cu_max(graph.root->total, 1)};
    size_t height = HEADING_HEIGHT + count_rows(&canvas, graph.root) * ROW_HEIGHT + MARGIN;
    cu_printf(page->out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
              "viewBox=\"0 0 %d %zu\" font-family=\"ui-monospace, Menlo, Consolas, monospace\" "
              "font-size=\"12\" fill=\"#1b2330\">\n"
              "<style>@media (prefers-color-scheme: dark) "
              "{ .paper { fill: #11151c } .heading { fill: #e4e9f0 } }</style>\n"
              "<rect class=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n"
              "<text class=\"heading\" x=\"%d\" y=\"26\" font-size=\"16\" font-weight=\"bold\">"
              "%s</text>\n<text class=\"heading\" x=\"%d\" y=\"44\">%s</text>\n",
              WIDTH, height, WIDTH, height, MARGIN, title_of(page->report, &graph), MARGIN,
              caption_of(&graph));
    put_flame(&canvas, graph.root, MARGIN, 0);
    cu_puts(page->out, "</svg>\n");
}
