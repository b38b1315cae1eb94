/* One layout of programs and profiles serves the terminal and Markdown, through these. */
#ifndef CU_BINARY_SHEET_H
#define CU_BINARY_SHEET_H

#include "formats.h"
#include "grid.h"

typedef struct CuSheet {
    const CuPage *page;
    CuArena *arena;
    bool markdown;
    bool brief;
} CuSheet;

void cu_sheet_heading(const CuSheet *sheet, CuText text);
void cu_sheet_paragraph(const CuSheet *sheet, CuText text);
/* One finding, under a word such as FAIL. `advice` may be absent. */
void cu_sheet_finding(const CuSheet *sheet, const char *word, CuColour colour, CuText text,
                      CuText advice);
/* Draws nothing for a grid without rows. `left_out` counts the rows that it does not have. */
void cu_sheet_table(const CuSheet *sheet, const CuGrid *grid, size_t left_out);
/* A cell with a share of the whole: `12.5%`. */
void cu_sheet_share(CuGrid *grid, uint64_t part, uint64_t whole);

void cu_draw_programs(const CuSheet *sheet);
void cu_draw_profiles(const CuSheet *sheet);

#endif
