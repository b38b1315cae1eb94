/* The side-by-side table: what `cu-parity --format json` writes. */
#ifndef CU_PARITY_TABLE_H
#define CU_PARITY_TABLE_H

#include "data/schema.h"

#include <cu/policy.h>

enum { CU_PARITY_TABLE_VERSION = 1 };

typedef enum CuParityOutcome {
    CU_PARITY_UNSET,
    CU_PARITY_ABSENT,
    CU_PARITY_MEASURED,
    CU_PARITY_REJECTED,
    CU_PARITY_ACCEPTED,
    CU_PARITY_FAILED,
    CU_PARITY_UNKNOWN,
} CuParityOutcome;

typedef struct CuParityCell {
    CuText implementation;
    CuParityOutcome outcome;
    CuText scenario;
    CuCount cu;
    CuReal delta_cu;
    CuCount min_cu;
    CuCount max_cu;
    CuCount samples;
    CuText reason;
} CuParityCell;

typedef struct CuParityRow {
    CuText name;
    bool must_fail;
    CU_LIST(CuParityCell) cells;
} CuParityRow;

typedef struct CuImplementation {
    CuText name;
    CuText report;
    CuCount size_bytes;
    CuReal delta_bytes;
    CuPairs provenance;
    CuTexts missing_provenance;
} CuImplementation;

typedef struct CuParityTable {
    uint64_t version;
    CuStatistic statistic;
    CU_LIST(CuImplementation) implementations;
    CU_LIST(CuParityRow) scenarios;
    CuTexts mixed_provenance;
    CuTexts remarks;
    CuVerdicts verdicts;
} CuParityTable;

extern const char *const cu_parity_outcome_names[];
extern const CuSchema cu_parity_table_schema;

#endif
