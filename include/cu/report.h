/* The files that users keep: the JSON report and the baseline. schemas/ describes every field. */
#ifndef CU_REPORT_H
#define CU_REPORT_H

#include <cu/binary.h>
#include <cu/scenario.h>

/* Version 1 is cu-profiler's. */
#define CU_BASELINE_VERSION 2

typedef struct CuSummary {
    uint64_t total_scenarios;
    uint64_t passed;
    uint64_t warned;
    uint64_t failed;
    uint64_t unknown;
    uint64_t gated;
    CuCount total_cu;
    CuStatus status;
    uint64_t exit;
    CuVerdicts verdicts;
    CuTotals *input;
} CuSummary;

typedef struct CuMetadata {
    CuText profiler_version;
    uint64_t schema_version;
    CuText backend;
    CuText instrumentation;
    CuText git_commit;
    CuText generated_at;
    CuPairs provenance;
    CuRun *run;
    CuText extra;
} CuMetadata;

/* One scenario in one past run. */
typedef struct CuTrendPoint {
    CuText name;
    uint64_t cu;
} CuTrendPoint;

/* One line of a history file. */
typedef struct CuHistoryEntry {
    uint64_t version;
    CuText commit;
    CuText timestamp;
    CU_LIST(CuTrendPoint) scenarios;
    CuText extra;
} CuHistoryEntry;

typedef CU_LIST(CuHistoryEntry) CuHistory;

typedef struct CuReport {
    CuSummary summary;
    CU_LIST(CuScenario) scenarios;
    CuPrograms programs;
    CuProfiles profiles;
    CU_LIST(CuCoverage) coverage;
    CuMetadata metadata;
    CuText extra;
} CuReport;

typedef struct CuBaseline {
    uint64_t version;
    CU_LIST(CuBaselineEntry) records;
    CuProgramEntries programs;
    CuText extra;
} CuBaseline;

#endif
