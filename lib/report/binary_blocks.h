/* The blocks that programs and profiles are both drawn with. */
#ifndef CU_BINARY_BLOCKS_H
#define CU_BINARY_BLOCKS_H

#include "document.h"

/* A table, and a note of how many of the `total` rows it leaves out. */
void cu_add_cut_table(CuDocument *document, const CuGrid *grid, size_t total);

/* Errors first, then warnings, then notes. */
void cu_add_advice(CuDocument *document, const CuDiagnostics *diagnostics);

#endif
