#include "grid.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"

enum { GAP = 2, NARROWEST_TEXT = 12 };

void cu_grid_coloured(CuGrid *grid, CuText text, CuColour colour) {
    CuCell cell = {cu_copy(grid->arena, text), colour};
    *CU_APPEND(grid->arena, grid->cells) = cell;
}

void cu_grid_cell(CuGrid *grid, CuText text) {
    cu_grid_coloured(grid, text, CU_PLAIN);
}

void cu_grid_column(CuGrid *grid, const char *heading, CuAlignment alignment) {
    *CU_APPEND(grid->arena, grid->columns) = alignment;
    cu_grid_coloured(grid, cu_text(heading), CU_BOLD);
}

void cu_grid_printf(CuGrid *grid, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CuCell cell = {cu_vformat(grid->arena, format, arguments), CU_PLAIN};
    va_end(arguments);
    *CU_APPEND(grid->arena, grid->cells) = cell;
}

void cu_put_coloured(CuBuffer *out, CuText text, CuColour colour) {
    static const int codes[] = {0, 31, 32, 33, 35, 2, 1};
    if (colour)
        cu_printf(out, "\x1b[%dm", codes[colour]);
    cu_put_terminal(out, text);
    if (colour)
        cu_puts(out, "\x1b[0m");
}

static size_t *fit_widths(const CuGrid *grid, size_t room) {
    size_t count = grid->columns.count;
    size_t *widths = cu_arena_array(grid->arena, count, sizeof *widths);
    for (size_t i = 0; i < grid->cells.count; i++)
        widths[i % count] =
            cu_max(widths[i % count], cu_min(cu_display_width(grid->cells.items[i].text), room));
    for (;;) {
        size_t total = GAP * (count - 1);
        size_t *widest = NULL;
        for (size_t i = 0; i < count; i++) {
            total += widths[i];
            if (grid->columns.items[i] == CU_LEFT && (!widest || widths[i] > *widest))
                widest = &widths[i];
        }
        if (total <= room || !widest || *widest <= NARROWEST_TEXT)
            return widths;
        --*widest;
    }
}

void cu_grid_to_text(const CuGrid *grid, CuBuffer *out, size_t indent, bool colour) {
    size_t count = grid->columns.count;
    if (!count)
        return;
    const size_t *widths = fit_widths(grid, CU_PAGE_COLUMNS - indent);
    size_t owed = indent; /* Spaces are written only before text, so that no line ends in them. */
    for (size_t i = 0; i < grid->cells.count; i++) {
        size_t column = i % count;
        CuText text = cu_elide(grid->arena, grid->cells.items[i].text, widths[column]);
        size_t padding = cu_subtract(widths[column], cu_display_width(text));
        bool right = grid->columns.items[column] == CU_RIGHT;
        owed += right ? padding : 0;
        if (text.length) {
            cu_put_repeated(out, ' ', owed);
            cu_put_coloured(out, text, colour ? grid->cells.items[i].colour : CU_PLAIN);
            owed = 0;
        }
        owed += GAP + (right ? 0 : padding);
        if (column + 1 == count) {
            cu_putc(out, '\n');
            owed = indent;
        }
    }
}

void cu_grid_to_markdown(const CuGrid *grid, CuBuffer *out) {
    size_t count = grid->columns.count;
    for (size_t i = 0; count && i < grid->cells.count; i++) {
        cu_puts(out, "| ");
        cu_put_markdown(out, grid->cells.items[i].text);
        cu_puts(out, (i + 1) % count ? " " : " |\n");
        if (i + 1 == count) {
            CU_EACH (const CuAlignment, alignment, grid->columns)
                cu_puts(out, *alignment == CU_RIGHT ? "|--:" : "|---");
            cu_puts(out, "|\n");
        }
    }
}

void cu_grid_to_csv(const CuGrid *grid, CuBuffer *out) {
    size_t count = grid->columns.count;
    for (size_t i = 0; count && i < grid->cells.count; i++) {
        cu_put_csv(out, grid->cells.items[i].text);
        cu_putc(out, (i + 1) % count ? ',' : '\n');
    }
}
