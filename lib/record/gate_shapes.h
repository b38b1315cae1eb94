/* The shapes of what a scenario keeps of its tests and transactions. */
#ifndef CU_GATE_SHAPES_H
#define CU_GATE_SHAPES_H

#include "records.h"
#include "records_binary.h"

/* records_baseline.c */
extern const CuShape cu_legend_shape, cu_sample_set_shape, cu_roster_shape, cu_test_result_shape;
/* records_transaction.c */
/* records_sequence.c */
extern const CuShape cu_sequence_shape;

#endif
