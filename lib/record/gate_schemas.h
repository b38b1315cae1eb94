/* The schemas of what a scenario keeps of its tests and transactions. */
#ifndef CU_GATE_SCHEMAS_H
#define CU_GATE_SCHEMAS_H

#include "records.h"
#include "records_binary.h"

/* records_baseline.c */
extern const CuSchema cu_legend_schema, cu_sample_set_schema, cu_roster_schema,
    cu_test_result_schema;
/* records_transaction.c */
/* records_sequence.c */
extern const CuSchema cu_sequence_schema;

#endif
