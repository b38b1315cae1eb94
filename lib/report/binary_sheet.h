/* One layout of programs and profiles serves the terminal and Markdown, through these. */
#ifndef CU_BINARY_SHEET_H
#define CU_BINARY_SHEET_H

#include "grid.h"
#include "page.h"

typedef struct CuBinarySheet {
    const CuPage *page;
    CuArena *arena;
    bool markdown;
    bool brief;
} CuBinarySheet;

void cu_sheet_heading(const CuBinarySheet *sheet, CuText text);
void cu_sheet_paragraph(const CuBinarySheet *sheet, CuText text);
/* One finding, under a word such as FAIL. `advice` may be absent. */
void cu_sheet_finding(const CuBinarySheet *sheet, const char *word, CuColour colour, CuText text,
                      CuText advice);
/* Draws nothing for a grid without rows. `left_out` counts the rows that it does not have. */
void cu_sheet_table(const CuBinarySheet *sheet, const CuGrid *grid, size_t left_out);
/* A cell with a share of the whole: `12.5%`. */
void cu_sheet_share(CuGrid *grid, uint64_t part, uint64_t whole);

void cu_draw_programs(const CuBinarySheet *sheet);
void cu_draw_profiles(const CuBinarySheet *sheet);

#endif
