/* The whole output of cu-lab and of cu-parity: one table, and what a reader must know about it. */
#ifndef CU_FIGURE_TABLE_H
#define CU_FIGURE_TABLE_H

#include "data/schema.h"
#include "document.h"

typedef enum CuTableFormat {
    CU_TABLE_UNSET,
    CU_TABLE_TERMINAL,
    CU_TABLE_MARKDOWN,
    CU_TABLE_CSV,
    CU_TABLE_JSON,
} CuTableFormat;

extern const char *const cu_table_format_names[];

typedef struct CuFigureTable {
    CuGrid grid;
    CuVerdicts verdicts;
    CuTexts remarks;
    CuPairs provenance;
    const CuSchema *schema; /* of `record` */
    const void *record;     /* the JSON form */
} CuFigureTable;

/*
 * Writes to standard output, and sets the context's exit from the verdicts. CSV has no room for
 * prose, so there the text under the table becomes notes.
 */
bool cu_print_figure_table(CuContext *context, const CuFigureTable *table, CuTableFormat format);

#endif
