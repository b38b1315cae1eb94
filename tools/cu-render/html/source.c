/* A profile's source, with CU in the margin. */
#include "html.h"

#include "base/number.h"
#include "io/input.h"

#include <inttypes.h>

enum { CONTEXT_LINES = 2, HOT_PCT = 1, MOST_SOURCE_BYTES = 4 << 20 };

/* The lines of one file that cost anything, in order. */
typedef CU_LIST(CuLineCost) Listing;

static int order_by_line(const void *left, const void *right) {
    return cu_order(((const CuLineCost *)left)->line, ((const CuLineCost *)right)->line);
}

/* A line that was inlined into several functions has a row for each. */
static Listing listing_of(CuArena *arena, const CuLineCosts *lines, CuText file) {
    Listing all = {0};
    CU_EACH (const CuLineCost, line, *lines)
        if (cu_equal(line->file, file))
            *CU_APPEND(arena, all) = *line;
    CU_SORT(all, order_by_line);
    Listing merged = {0};
    CU_EACH (const CuLineCost, line, all) {
        CuLineCost *last = merged.count ? &merged.items[merged.count - 1] : NULL;
        if (last && last->line == line->line)
            last->units = cu_add(last->units, line->units);
        else
            *CU_APPEND(arena, merged) = *line;
    }
    return merged;
}

/* Empty unless the file is inside the project, and still reads as it did when it was profiled. */
static CuTexts read_source(CuArena *arena, CuText file, const Listing *listing) {
    CuContext attempt = {0};
    CuText text = {0};
    CuTexts source = {0};
    if (cu_starts(file, "/") || cu_contains(file, "..") || cu_is(file, "-") ||
        !cu_read_text_file(&attempt, arena, cu_copy(arena, file).data, MOST_SOURCE_BYTES, &text))
        return source;
    while (text.length) {
        CuText line = cu_take_until(&text, '\n');
        cu_take_suffix(&line, "\r");
        *CU_APPEND(arena, source) = line;
    }
    CU_EACH (const CuLineCost, line, *listing)
        if (!line->line || line->line > source.count || !line->text.length ||
            !cu_find(source.items[line->line - 1], cu_trim(line->text)))
            return (CuTexts){0};
    return source;
}

static void add_line(CuGrid *grid, const CuLineCost *line, uint64_t whole) {
    if (line->units) {
        bool is_hot = cu_exceeds_percent((double)line->units, whole, HOT_PCT);
        cu_grid_coloured(grid, cu_text(cu_grouped(line->units).text), is_hot ? CU_BOLD : CU_PLAIN);
        cu_detail_last_cell(grid)->bar_pct = cu_percent((double)line->units, whole);
    } else {
        cu_grid_cell(grid, CU_TEXT(""));
    }
    cu_grid_coloured(grid, cu_format(grid->arena, "%" PRIu64, line->line), CU_DIM);
    cu_grid_cell(grid, line->text);
}

static void add_gap(CuGrid *grid) {
    cu_grid_cell(grid, CU_TEXT(""));
    cu_grid_absent(grid, "⋮");
    cu_grid_cell(grid, CU_TEXT(""));
}

/* Adds the lines from `first` to `last` that the file has, and that cost nothing. */
static void add_context(CuGrid *grid, const CuTexts *source, uint64_t first, uint64_t last) {
    for (uint64_t number = first; number && number <= cu_min(last, source->count); number++)
        add_line(grid, &(CuLineCost){.line = number, .text = source->items[number - 1]}, 0);
}

static void put_file(CuDocument *document, const CuProfile *profile, CuText file) {
    CuArena *arena = document->arena;
    Listing listing = listing_of(arena, &profile->source_lines, file);
    CuTexts source = read_source(arena, file, &listing);
    uint64_t context = source.count ? CONTEXT_LINES : 0;
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, "CU", CU_RIGHT);
    cu_grid_column(&grid, "Line", CU_RIGHT);
    cu_grid_column(&grid, cu_copy(arena, file).data, CU_LEFT);
    uint64_t shown = 0; /* the last line that is in the grid */
    for (size_t i = 0; i < listing.count; i++) {
        CuLineCost line = listing.items[i];
        uint64_t first = cu_max(shown + 1, cu_subtract(line.line, context));
        if (source.count && first == shown + 2)
            first--; /* One line takes no more room than the mark of a gap. */
        if (shown && first > shown + 1)
            add_gap(&grid);
        add_context(&grid, &source, first, line.line - 1);
        if (source.count)
            line.text = source.items[line.line - 1];
        add_line(&grid, &line, profile->total_units);
        shown = cu_add(line.line, context);
        if (i + 1 < listing.count)
            shown = cu_min(shown, listing.items[i + 1].line - 1);
        add_context(&grid, &source, line.line + 1, shown);
    }
    cu_table(document, &grid);
}

/* Files come in the order of their most expensive lines, and each has all its lines that cost. */
void cu_html_source(CuDocument *document, const CuProfile *profile) {
    CuTexts files = {0};
    for (size_t i = 0; i < profile->source_lines.count; i++) {
        CuText file = profile->source_lines.items[i].file;
        if (file.length && !cu_texts_contain(&files, file))
            *CU_APPEND(document->arena, files) = file;
    }
    if (!files.count)
        return;
    cu_puts(document->out, "<section class=\"source\">");
    cu_html_heading(document, "Source",
                    CU_TEXT("a line's CU include the library code and syscalls that it calls"));
    CU_EACH (const CuText, file, files)
        put_file(document, profile, *file);
    cu_html_close_part(document);
}
