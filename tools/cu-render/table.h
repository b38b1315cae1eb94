/* Parts of the terminal report that other formats and `cu-ci explain` share. */
#ifndef CU_TABLE_H
#define CU_TABLE_H

#include "formats.h"

/* The call paths and functions that changed, at most `most` of each. */
void cu_draw_blame(const CuPage *page, const CuComparison *comparison, size_t indent, size_t most);

/* The counts and the verdict. */
void cu_draw_closing(const CuPage *page);

#endif
