/* A published table, with what a reader must know under it. cu-lab and cu-parity both print one. */
#ifndef CU_LAB_SHEET_H
#define CU_LAB_SHEET_H

#include "data/shape.h"
#include "grid.h"

#include <cu/policy.h>

typedef enum CuSheetFormat {
    CU_SHEET_UNSET,
    CU_SHEET_TABLE,
    CU_SHEET_MARKDOWN,
    CU_SHEET_CSV,
    CU_SHEET_JSON,
} CuSheetFormat;

extern const char *const cu_sheet_format_names[];

typedef struct CuSheet {
    CuGrid grid;
    CuVerdicts verdicts;
    CuTexts remarks;
    CuPairs provenance;
    const CuShape *shape; /* of `document`, which is the JSON form */
    const void *document;
} CuSheet;

/*
 * Writes to standard output, and sets the context's exit from the verdicts. CSV has no room for
 * prose, so there the text under the table becomes notes.
 */
bool cu_print_sheet(CuContext *context, const CuSheet *sheet, CuSheetFormat format);

#endif
