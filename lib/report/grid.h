/* The cells of a document's table, as plain text. cu_table writes them. */
#ifndef CU_GRID_H
#define CU_GRID_H

#include "base/figures.h"

typedef enum CuColour {
    CU_PLAIN,
    CU_RED,
    CU_GREEN,
    CU_YELLOW,
    CU_MAGENTA,
    CU_DIM,
    CU_BOLD
} CuColour;

typedef enum CuAlignment {
    CU_LEFT,  /* text; in a table that is too wide it loses its middle, or wraps if it is last */
    CU_RIGHT, /* figures, which are never shortened */
    CU_NAME,  /* PROGRAM::Instruction, of which the program's part gives way */
    CU_PATH,  /* a call path or a test's name, which stays whole: it wraps or moves under its row */
} CuAlignment;

/* What only a web page can show of a cell, such as a link. The HTML writer defines it. */
typedef struct CuCellDetail CuCellDetail;

typedef struct CuCell {
    CuText text;
    CuColour colour;
    const CuCellDetail *detail; /* may be NULL */
} CuCell;

/* Set `arena`, add the columns, then add cells row by row. */
typedef struct CuGrid {
    CuArena *arena;
    CU_LIST(CuAlignment) columns;
    CU_LIST(CuCell) cells; /* the headings come first */
} CuGrid;

/* A grid with one column of names, and then one of figures for each heading up to the NULL. */
__attribute__((sentinel)) CuGrid cu_grid_of_names(CuArena *arena, const char *heading, ...);
void cu_grid_column(CuGrid *grid, const char *heading, CuAlignment alignment);
/* Each copies its text. */
void cu_grid_cell(CuGrid *grid, CuText text);
void cu_grid_coloured(CuGrid *grid, CuText text, CuColour colour);
__attribute__((format(printf, 2, 3))) void cu_grid_printf(CuGrid *grid, const char *format, ...);

/* 12,345 or n/a. */
void cu_grid_count(CuGrid *grid, CuCount count);
/* 12345 or n/a, for CSV. */
void cu_grid_plain_count(CuGrid *grid, CuCount count);
/* +12,345 in red, or -7 in green. */
void cu_grid_change(CuGrid *grid, int64_t change);
/* 12.5%, or n/a of nothing. */
void cu_grid_share(CuGrid *grid, uint64_t part, uint64_t whole);

/* Without the headings. */
size_t cu_grid_rows(const CuGrid *grid);

CuColour cu_change_colour(int64_t change);

#endif
