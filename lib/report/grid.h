/* A table of text, and paragraphs, for a terminal, Markdown or CSV. All of it is escaped here. */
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
    CU_LEFT, /* text; on a terminal it gives way when the table is too wide */
    CU_RIGHT,
} CuAlignment;

typedef struct CuCell {
    CuText text;
    CuColour colour;
} CuCell;

/* Set `arena`, add the columns, then add cells row by row. */
typedef struct CuGrid {
    CuArena *arena;
    CU_LIST(CuAlignment) columns;
    CU_LIST(CuCell) cells; /* the headings come first */
} CuGrid;

void cu_grid_column(CuGrid *grid, const char *heading, CuAlignment alignment);
/* Each copies its text. */
void cu_grid_cell(CuGrid *grid, CuText text);
void cu_grid_coloured(CuGrid *grid, CuText text, CuColour colour);
__attribute__((format(printf, 2, 3))) void cu_grid_printf(CuGrid *grid, const char *format, ...);

/* Within CU_PAGE_COLUMNS, where eliding the text columns can do it. */
void cu_grid_to_text(const CuGrid *grid, CuBuffer *out, size_t indent, bool colour);
void cu_grid_to_markdown(const CuGrid *grid, CuBuffer *out);
void cu_grid_to_csv(const CuGrid *grid, CuBuffer *out);

/* Terminal text in a colour; CU_PLAIN writes no escape code. */
void cu_put_coloured(CuBuffer *out, CuText text, CuColour colour);

#endif
