/* The blocks that programs and profiles are both drawn with. */
#ifndef CU_BINARY_BLOCKS_H
#define CU_BINARY_BLOCKS_H

#include "document.h"

/* How wide a name or a line of source may be. A web page wraps them, and so has no limit. */
static inline size_t cu_columns_in(const CuDocument *document, size_t columns) {
    return document->writer == &cu_html_writer ? SIZE_MAX : columns;
}

/* A table, and a note of how many of the `total` rows it leaves out. */
void cu_add_cut_table(CuDocument *document, const CuGrid *grid, size_t total);

/* Errors first, then warnings, then notes. */
void cu_add_advice(CuDocument *document, const CuDiagnostics *diagnostics);

#endif
