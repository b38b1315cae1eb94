/*
 * The files that users keep: the JSON report, the history and the baseline. schemas/ gives their
 * JSON form.
 */
#ifndef CU_REPORT_H
#define CU_REPORT_H

#include <cu/behavior.h>
#include <cu/binary.h>
#include <cu/scenario.h>

/* Version 1 is cu-profiler's. */
#define CU_BASELINE_VERSION 4

typedef struct CuSummary {
    uint64_t total_scenarios;
    uint64_t passed;
    uint64_t warned;
    uint64_t failed; /* with the unknown ones */
    uint64_t unknown;
    uint64_t gated;   /* those that a limit covers */
    CuCount total_cu; /* the sum of the scenarios' */
    CuStatus status;
    uint64_t exit;
    CuVerdicts verdicts; /* those of no one scenario */
    CuTotals *input;
} CuSummary;

typedef struct CuMetadata {
    CuText profiler_version;
    uint64_t schema_version;
    CuText backend;         /* "recorded", or the backend of cu-bench */
    CuText instrumentation; /* "on" when a scenario has markers, else "off" */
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
    CuBehaviors behavior;
    CuPrograms programs;
    CuProfiles profiles;
    CU_LIST(CuCoverage) coverage;
    CuMetadata metadata;
    CuText extra;
} CuReport;

/* The programs that one run called. */
typedef struct CuMeasuredBuild {
    CuText id;
    CuPairs programs; /* the address of each, by its hash */
} CuMeasuredBuild;

typedef CU_LIST(CuMeasuredBuild) CuMeasuredBuilds;

typedef struct CuBaseline {
    uint64_t version;
    CU_LIST(CuBaselineEntry) records;
    CuProgramEntries programs;
    CuText extra;
    CuGrouping by; /* with `focus`, how its samples were picked; absent before version 3 */
    CuText focus;
    CuFingerprint fingerprint; /* in the file, the parts that most entries share */
    CuText build;              /* in the file, that of each test that names none of its own */
    CuMeasuredBuilds builds;   /* none before version 4 */
    CuKeptProfiles profiles;   /* of the samples that were traced, sorted by id */
} CuBaseline;

#endif
