/* The schemas of the public structs, and records as lines of JSON. */
#ifndef CU_RECORDS_H
#define CU_RECORDS_H

#include "data/schema.h"

#include <cu/report.h>

/* The names of each enum's values, for cu_enum_name. */
extern const char *const cu_outcome_names[];
extern const char *const cu_expected_names[];
extern const char *const cu_basis_names[];
extern const char *const cu_damage_names[];
extern const char *const cu_level_names[];
extern const char *const cu_status_names[];
extern const char *const cu_severity_names[];
extern const char *const cu_statistic_names[];
extern const char *const cu_grouping_names[];

/* records_transaction.c */
extern const CuSchema cu_source_schema, cu_annotation_schema, cu_frame_schema, cu_scope_schema,
    cu_point_schema, cu_transaction_schema, cu_coverage_schema, cu_footprint_schema;
/* records_behavior.c */
extern const CuSchema cu_behavior_schema;
/* records_sequence.c */
extern const CuSchema cu_sequence_schema;
/* records_policy.c */
extern const CuSchema cu_policy_schema, cu_policy_result_schema, cu_verdict_schema,
    cu_diagnostic_schema, cu_rule_schema;
/* records_scenario.c */
extern const CuSchema cu_histogram_schema, cu_sample_schema, cu_trouble_schema,
    cu_description_schema, cu_scenario_schema, cu_run_schema, cu_totals_schema;
/* records_baseline.c */
extern const CuSchema cu_fingerprint_schema, cu_cost_schema, cu_blame_schema, cu_comparison_schema,
    cu_baseline_sample_schema, cu_legend_schema, cu_sample_set_schema, cu_roster_schema,
    cu_test_result_schema, cu_baseline_entry_schema, cu_baseline_schema;
/* records_binary.c */
extern const CuSchema cu_program_schema, cu_program_entry_schema, cu_profile_schema,
    cu_kept_profile_schema, cu_code_change_schema, cu_saving_schema;
/* records_report.c */
extern const CuSchema cu_report_schema, cu_history_entry_schema;

/* The schema's name is the record's `type`. NULL for CU_RECORD_OTHER. */
const CuSchema *cu_record_schema(CuRecordType type);

/* Writes the record's own bytes if it has them, else its body; then a newline. */
void cu_encode_record(CuBuffer *out, const CuRecord *record);

/* Finds the `type` of a line. False when the line is no JSON object with one. */
bool cu_peek_record_type(CuArena *arena, CuText line, CuRecordType *type);

#endif
