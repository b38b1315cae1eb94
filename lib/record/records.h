/* The shapes of the public structs, and records as lines of JSON. */
#ifndef CU_RECORDS_H
#define CU_RECORDS_H

#include "data/shape.h"

#include <cu/report.h>

/* The names of each enum's values, for cu_enum_name. */
extern const char *const cu_outcome_names[], *const cu_expected_names[],
                                                 *const cu_basis_names[],
                                                     *const cu_damage_names[],
                                                         *const cu_level_names[],
                                                             *const cu_status_names[],
                                                                 *const cu_severity_names[],
                                                                     *const cu_statistic_names[],
                                                                         *const cu_grouping_names[];

/* records_transaction.c */
extern const CuShape cu_source_shape, cu_search_shape, cu_annotation_shape, cu_frame_shape,
    cu_scope_shape, cu_point_shape, cu_transaction_shape, cu_coverage_shape;
extern const CuShape cu_footprint_shape;
/* records_behavior.c */
extern const char *const cu_behavior_names[];
extern const CuShape cu_behavior_shape;
/* records_policy.c */
extern const CuShape cu_policy_shape, cu_policy_result_shape, cu_verdict_shape, cu_diagnostic_shape,
    cu_rule_shape;
/* records_scenario.c */
extern const CuShape cu_spread_shape, cu_sample_shape, cu_baseline_sample_shape, cu_trouble_shape,
    cu_description_shape, cu_scenario_shape, cu_run_shape, cu_totals_shape;
/* records_baseline.c */
extern const CuShape cu_fingerprint_shape, cu_cost_shape, cu_blame_shape, cu_comparison_shape,
    cu_baseline_entry_shape, cu_baseline_shape;
/* records_binary.c */
extern const CuShape cu_program_shape, cu_program_entry_shape, cu_profile_shape;
/* records_report.c */
extern const CuShape cu_summary_shape, cu_metadata_shape, cu_report_shape, cu_history_entry_shape;

/* The shape's name is the record's `type`. NULL for CU_RECORD_OTHER. */
const CuShape *cu_record_shape(CuRecordType type);

/* Writes the record's own bytes if it has them, else its body; then a newline. */
void cu_encode_record(CuBuffer *out, const CuRecord *record);

/* Finds the `type` of a line. False when the line is no JSON object with one. */
bool cu_peek_record_type(CuArena *arena, CuText line, CuRecordType *type);

#endif
