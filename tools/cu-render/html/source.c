/* The team's source: a profile's, with CU in the margin, and the lines that never ran. */
#include "html.h"

#include "base/number.h"
#include "io/input.h"
#include "model/line_coverage.h"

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

static void add_unrun_line(CuGrid *grid, uint64_t number, CuText text) {
    cu_grid_coloured(grid, CU_TEXT("never ran"), CU_RED);
    cu_grid_coloured(grid, cu_format(grid->arena, "%" PRIu64, number), CU_DIM);
    cu_grid_cell(grid, text);
}

static bool never_ran(const CuRunCounts *lines, uint64_t number) {
    CU_EACH (const CuRunCount, line, *lines)
        if (line->line == number)
            return !line->runs;
    return false;
}

/* Adds the lines from `first` to `last` that the file has, and that cost nothing. */
static void add_context(CuGrid *grid, const CuTexts *source, const CuRunCounts *runs,
                        uint64_t first, uint64_t last) {
    for (uint64_t number = first; number && number <= cu_min(last, source->count); number++) {
        CuText text = source->items[number - 1];
        if (never_ran(runs, number))
            add_unrun_line(grid, number, text);
        else
            add_line(grid, &(CuLineCost){.line = number, .text = text}, 0);
    }
}

static CuGrid grid_of_source(CuArena *arena, const char *margin, CuText file) {
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, margin, CU_RIGHT);
    cu_grid_column(&grid, "Line", CU_RIGHT);
    cu_grid_column(&grid, cu_copy(arena, file).data, CU_LEFT);
    return grid;
}

static void put_file(CuDocument *document, const CuProfile *profile, CuText file,
                     const CuFileCoverages *coverage) {
    CuArena *arena = document->arena;
    Listing listing = listing_of(arena, &profile->source_lines, file);
    CuTexts source = read_source(arena, file, &listing);
    uint64_t context = source.count ? CONTEXT_LINES : 0;
    CuRunCounts runs = {0};
    CU_EACH (const CuFileCoverage, covered, *coverage)
        runs = cu_equal(covered->file, file) ? covered->lines : runs;
    CuGrid grid = grid_of_source(arena, "CU", file);
    uint64_t shown = 0; /* the last line that is in the grid */
    for (size_t i = 0; i < listing.count; i++) {
        CuLineCost line = listing.items[i];
        uint64_t first = cu_max(shown + 1, cu_subtract(line.line, context));
        if (source.count && first == shown + 2)
            first--; /* One line takes no more room than the mark of a gap. */
        if (shown && first > shown + 1)
            add_gap(&grid);
        add_context(&grid, &source, &runs, first, line.line - 1);
        if (source.count)
            line.text = source.items[line.line - 1];
        add_line(&grid, &line, profile->total_units);
        shown = cu_add(line.line, context);
        if (i + 1 < listing.count)
            shown = cu_min(shown, listing.items[i + 1].line - 1);
        add_context(&grid, &source, &runs, line.line + 1, shown);
    }
    cu_table(document, &grid);
}

/* Files come in the order of their most expensive lines, and each has all its lines that cost. */
void cu_html_source(CuDocument *document, const CuProfile *profile,
                    const CuFileCoverages *coverage) {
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
        put_file(document, profile, *file, coverage);
    cu_html_close_part(document);
}

/* The file must still read as it did at each line that a profile has. */
static CuTexts read_profiled_source(CuArena *arena, const CuProfiles *profiles, CuText file) {
    Listing listing = {0};
    CU_EACH (const CuProfile, profile, *profiles)
        CU_EACH (const CuLineCost, line, profile->source_lines)
            if (cu_equal(line->file, file))
                *CU_APPEND(arena, listing) = *line;
    return read_source(arena, file, &listing);
}

static void put_unrun_lines(CuDocument *document, const CuProfiles *profiles,
                            const CuFileCoverage *file) {
    CuArena *arena = document->arena;
    CuTexts source = read_profiled_source(arena, profiles, file->file);
    CuGrid grid = grid_of_source(arena, "Tests", file->file);
    uint64_t shown = 0;
    CU_EACH (const CuRunCount, line, file->lines) {
        if (line->runs || !line->line)
            continue;
        /* The line above usually has the condition that no test met. */
        uint64_t above = line->line - 1;
        bool shows_above = above > shown && above <= source.count;
        if (shown && above > shown + shows_above)
            add_gap(&grid);
        if (shows_above)
            add_line(&grid, &(CuLineCost){.line = above, .text = source.items[above - 1]}, 0);
        shown = line->line;
        add_unrun_line(&grid, shown, shown <= source.count ? source.items[shown - 1] : CU_TEXT(""));
    }
    cu_open_fold(document,
                 cu_format(arena, "%.*s: %s of %s lines never ran", CU_SHOW(file->file),
                           cu_grouped(file->lines.count - cu_count_run(&file->lines)).text,
                           cu_grouped(file->lines.count).text));
    cu_table(document, &grid);
    cu_close_fold(document);
}

void cu_html_coverage(const CuPage *page, const CuFileCoverages *coverage) {
    CuDocument document = cu_document_on(page, &cu_html_writer);
    size_t lines = 0;
    size_t run = 0;
    CU_EACH (const CuFileCoverage, file, *coverage) {
        lines += file->lines.count;
        run += cu_count_run(&file->lines);
    }
    if (!lines)
        return;
    cu_puts(page->out, "<section class=\"card\"><div class=\"source unrun\">");
    cu_title(&document, CU_TEXT("Lines that never ran"));
    if (run == lines)
        cu_say(&document, "None: the tests ran all %s lines of your source that have code.",
               cu_grouped(lines).text);
    else
        cu_say(&document, "The tests ran %s of the %s lines of your source that have code.",
               cu_grouped(run).text, cu_grouped(lines).text);
    CU_EACH (const CuFileCoverage, file, *coverage)
        if (cu_count_run(&file->lines) < file->lines.count)
            put_unrun_lines(&document, &page->report->profiles, file);
    cu_puts(page->out, "</div></section>\n");
}
