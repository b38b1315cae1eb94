#include "records.h"

static const CuField summary_fields[] = {
    CU_FIELD(CuSummary, total_scenarios, CU_ALWAYS, "How many scenarios there are."),
    CU_FIELD(CuSummary, passed, CU_ALWAYS, "Those that pass."),
    CU_FIELD(CuSummary, warned, CU_ALWAYS, "Those that warn."),
    CU_FIELD(CuSummary, failed, CU_ALWAYS, "Those that fail or are unknown."),
    CU_FIELD(CuSummary, unknown, CU_ALWAYS, "Those that are unknown."),
    CU_FIELD(CuSummary, gated, CU_ALWAYS, "Those that a limit covers."),
    CU_FIELD(CuSummary, total_cu, CU_OPTIONAL, "The sum of the scenarios' total_cu."),
    CU_ENUM(CuSummary, status, CU_OPTIONAL, cu_status_names, "The run's."),
    CU_FIELD(CuSummary, exit, CU_ALWAYS, "The run's exit code."),
    CU_NESTED(CuSummary, verdicts, CU_OPTIONAL, LIST, cu_verdict_schema,
              "Those of no one scenario."),
    CU_NESTED(CuSummary, input, CU_OPTIONAL, POINTER, cu_totals_schema, "What was read."),
};
static const CuSchema summary_schema = CU_SCHEMA("summary", CuSummary, summary_fields);

static const CuField metadata_fields[] = {
    CU_FIELD(CuMetadata, profiler_version, CU_ALWAYS, "The release that wrote it."),
    CU_FIELD(CuMetadata, schema_version, CU_OPTIONAL, "1. cu-profiler's reports have none."),
    CU_FIELD(CuMetadata, backend, CU_ALWAYS, "`recorded`, or the backend of cu-bench."),
    CU_FIELD(CuMetadata, instrumentation, CU_ALWAYS,
             "`on` when a scenario has markers, else `off`."),
    CU_FIELD(CuMetadata, git_commit, CU_OPTIONAL, "The value of --commit."),
    CU_FIELD(CuMetadata, generated_at, CU_OPTIONAL, "The value of --timestamp."),
    CU_FIELD(CuMetadata, provenance, CU_OPTIONAL, "From --provenance and the capture, sorted."),
    CU_NESTED(CuMetadata, run, CU_OPTIONAL, POINTER, cu_run_schema, "The run's settings."),
};
static const CuSchema metadata_schema = CU_OPEN_SCHEMA("metadata", CuMetadata, metadata_fields);

static const CuField report_fields[] = {
    CU_NESTED(CuReport, summary, CU_REQUIRED, OBJECT, summary_schema, "The verdict, and counts."),
    CU_NESTED(CuReport, scenarios, CU_REQUIRED, LIST, cu_scenario_schema, "Sorted by name."),
    CU_NESTED(CuReport, behavior, CU_OPTIONAL, LIST, cu_behavior_schema,
              "What a replayed build does otherwise, by instruction, account and field."),
    CU_NESTED(CuReport, programs, CU_OPTIONAL, LIST, cu_program_schema, "From cu-elf."),
    CU_NESTED(CuReport, profiles, CU_OPTIONAL, LIST, cu_profile_schema, "From cu-trace."),
    CU_NESTED(CuReport, coverage, CU_OPTIONAL, LIST, cu_coverage_schema, "One for each IDL."),
    CU_NESTED(CuReport, metadata, CU_ALWAYS, OBJECT, metadata_schema, "How it was made."),
};
const CuSchema cu_report_schema = CU_OPEN_SCHEMA("report", CuReport, report_fields);

static const CuField point_fields[] = {CU_FIELD(CuTrendPoint, cu, CU_ALWAYS, NULL)};
static const CuSchema point_schema = CU_SCHEMA_AS(CU_AS_VALUE, CuTrendPoint, point_fields);

static const CuField history_fields[] = {
    CU_FIELD(CuHistoryEntry, version, CU_REQUIRED, "1."),
    CU_FIELD(CuHistoryEntry, commit, CU_OPTIONAL, "The value of --commit or GITHUB_SHA."),
    CU_FIELD(CuHistoryEntry, timestamp, CU_OPTIONAL, "The value of --timestamp."),
    CU_NESTED(CuHistoryEntry, scenarios, CU_REQUIRED, MAP, point_schema,
              "The total_cu of each scenario with an exact one."),
};
const CuSchema cu_history_entry_schema = CU_OPEN_SCHEMA("history", CuHistoryEntry, history_fields);
