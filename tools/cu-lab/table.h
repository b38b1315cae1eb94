/* The primitive cost table: what `cu-lab --format json` writes, and `--baseline` reads. */
#ifndef CU_LAB_TABLE_H
#define CU_LAB_TABLE_H

#include "data/schema.h"

#include <cu/policy.h>

enum {
    CU_LAB_TABLE_VERSION = 1,
    CU_LAB_RESOLUTION = 2, /* a bracket cannot tell this many CU from none */
};

typedef enum CuLabFigure { CU_LAB_NO_FIGURE, CU_LAB_NET, CU_LAB_WHOLE } CuLabFigure;

typedef enum CuLabTrend {
    CU_LAB_NOT_COMPARED,
    CU_LAB_NEW,
    CU_LAB_WITHIN_LIMIT,
    CU_LAB_OVER_LIMIT,
    CU_LAB_UNMEASURED,
    CU_LAB_VANISHED,
} CuLabTrend;

typedef struct CuLabChange {
    CuLabTrend status;
    CuLabFigure figure;
    CuCount baseline_cu;
    CuReal delta_cu;
    CuReal delta_pct;
} CuLabChange;

typedef struct CuLabRow {
    CuText primitive;
    CuCount disc;
    CuCount whole_ix_cu;
    CuCount bracketed_cu;
    CuCount net_cu;
    CuText reason;
    CuText category;
    CuText notes;
    CuLabChange *change;
} CuLabRow;

typedef struct CuLabTable {
    uint64_t version;
    CuTexts runs;
    bool confirmed;
    uint64_t overhead_cu;
    CuText probe;
    uint64_t resolution_cu;
    CU_LIST(CuLabRow) primitives;
    CuText baseline;
    CuPairs provenance;
    CuTexts missing_provenance;
    CuTexts mixed_provenance;
    CuTexts remarks;
    CuVerdicts verdicts;
} CuLabTable;

extern const char *const cu_lab_trend_names[];
extern const CuSchema cu_lab_table_schema;

#endif
