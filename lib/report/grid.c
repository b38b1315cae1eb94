#include "grid.h"

#include <inttypes.h>

void cu_grid_coloured(CuGrid *grid, CuText text, CuColour colour) {
    CuCell cell = {.text = cu_copy(grid->arena, text), .colour = colour};
    *CU_APPEND(grid->arena, grid->cells) = cell;
}

void cu_grid_cell(CuGrid *grid, CuText text) {
    cu_grid_coloured(grid, text, CU_PLAIN);
}

void cu_grid_column(CuGrid *grid, const char *heading, CuAlignment alignment) {
    *CU_APPEND(grid->arena, grid->columns) = alignment;
    cu_grid_coloured(grid, cu_text(heading), CU_BOLD);
}

CuGrid cu_grid_of_names(CuArena *arena, const char *heading, ...) {
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, heading, CU_LEFT);
    va_list headings;
    va_start(headings, heading);
    for (const char *next; (next = va_arg(headings, const char *));)
        cu_grid_column(&grid, next, CU_RIGHT);
    va_end(headings);
    return grid;
}

void cu_grid_printf(CuGrid *grid, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CuCell cell = {.text = cu_vformat(grid->arena, format, arguments)};
    va_end(arguments);
    *CU_APPEND(grid->arena, grid->cells) = cell;
}

void cu_grid_count(CuGrid *grid, CuCount count) {
    cu_grid_cell(grid, cu_text(cu_grouped_or_absent(count).text));
}

void cu_grid_plain_count(CuGrid *grid, CuCount count) {
    if (count.known)
        cu_grid_printf(grid, "%" PRIu64, count.value);
    else
        cu_grid_cell(grid, CU_TEXT("n/a"));
}

void cu_grid_change(CuGrid *grid, int64_t change) {
    cu_grid_coloured(grid, cu_text(cu_signed(change).text), cu_change_colour(change));
}

void cu_grid_share(CuGrid *grid, uint64_t part, uint64_t whole) {
    if (whole)
        cu_grid_printf(grid, "%.1f%%", 100 * (double)part / (double)whole);
    else
        cu_grid_cell(grid, CU_TEXT("n/a"));
}

size_t cu_grid_rows(const CuGrid *grid) {
    return grid->columns.count ? grid->cells.count / grid->columns.count - 1 : 0;
}

CuColour cu_change_colour(int64_t change) {
    if (!change)
        return CU_PLAIN;
    return change > 0 ? CU_RED : CU_GREEN;
}
