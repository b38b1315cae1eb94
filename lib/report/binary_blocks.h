/* The blocks that programs and profiles are both drawn with. */
#ifndef CU_BINARY_BLOCKS_H
#define CU_BINARY_BLOCKS_H

#include "document.h"

/* Each shortens its text to `columns`, unless the document is a web page, which wraps it. */
CuText cu_fit_function(const CuDocument *document, CuText name, size_t columns);
CuText cu_fit_place(const CuDocument *document, CuText file, uint64_t line, size_t columns);
CuText cu_fit_source(const CuDocument *document, CuText source, size_t columns);

/* A table, and a note of how many of the `total` rows it leaves out. */
void cu_add_cut_table(CuDocument *document, const CuGrid *grid, size_t total);

/* Errors first, then warnings, then notes. */
void cu_add_advice(CuDocument *document, const CuDiagnostics *diagnostics);

#endif
