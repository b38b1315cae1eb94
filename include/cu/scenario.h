/* What cu-budget writes, and cu-baseline and cu-diagnose add to. schemas/ describes every field. */
#ifndef CU_SCENARIO_H
#define CU_SCENARIO_H

#include <cu/policy.h>
#include <cu/transaction.h>

typedef enum CuGrouping {
    CU_BY_NONE,
    CU_BY_INSTRUCTION,
    CU_BY_PROGRAM,
    CU_BY_FILE,
    CU_BY_TEST
} CuGrouping;

/* How a scenario came by its samples. */
typedef enum CuOrigin {
    CU_ORIGIN_NONE,
    CU_ORIGIN_AUTOMATIC,
    CU_ORIGIN_MATCH,
    CU_ORIGIN_FILE,
    CU_ORIGIN_NAMED,
    CU_ORIGIN_TEST,
    CU_ORIGIN_UNSEEN,
} CuOrigin;

typedef enum CuBaselineState {
    CU_BASELINE_NOT_RUN,
    CU_BASELINE_ABSENT,
    CU_BASELINE_NEW,
    CU_BASELINE_FOUND,
    CU_BASELINE_VANISHED,
} CuBaselineState;

typedef struct CuBucket {
    uint64_t cu;
    uint64_t count;
} CuBucket;

typedef CU_LIST(CuBucket) CuBuckets;

/* A multiset of costs. All but the histogram stay exact when low bits are dropped. */
typedef struct CuSpread {
    uint64_t count;
    uint64_t min;
    uint64_t max;
    uint64_t sum;
    uint64_t dropped_bits;
    CuBuckets histogram;
} CuSpread;

/* One instruction or one whole transaction, with its tree. */
typedef struct CuSample {
    CuTransaction run;
    CuCount transaction_cu;
} CuSample;

typedef CU_LIST(CuSample) CuSamples;

typedef struct CuTrouble {
    CuSource source;
    CuText code;
    CuText message;
} CuTrouble;

/* All that is needed to merge a scenario with the same one from another run. */
typedef struct CuState {
    CuSpread costs;
    CuSpread own;
    uint64_t seen;
    uint64_t failed;
    uint64_t succeeded;
    uint64_t damaged;
    uint64_t unsound;
    uint64_t nameless;
    uint64_t unbalanced;
    uint64_t inferred;
    uint64_t live;
    uint64_t logged_sum;
    uint64_t max_cpi_count;
    uint64_t max_cpi_depth;
    CuCounts shapes;
    CuTrouble *trouble;
    CuSamples samples;
} CuState;

typedef struct CuSampleStats {
    uint64_t count;
    uint64_t min;
    uint64_t median;
    uint64_t max;
    double mean;
    uint64_t p95;
    uint64_t sum;
    double variance;
    double std_dev;
    double cv;
    uint64_t resolution;
} CuSampleStats;

typedef struct CuInstructionCost {
    uint64_t index;
    CuText program_id;
    CuText label;
    CuText instruction;
    CuCount consumed;
} CuInstructionCost;

typedef struct CuMeasurement {
    CuCount total_cu;
    CuBasis total_basis;
    CuCount consumed;
    CuCount logged_cu;
    CuCount own_cu;
    CuCount transaction_cu;
    CuCount requested_limit;
    CuCount over_requested;
    CuCount unit_price;
    CuCount writable_accounts;
    CuCount cpi_count;
    CuCount cpi_depth;
    CuReal unattributed_pct;
    CuReal instrumentation_overhead_pct;
    CU_LIST(CuInstructionCost) per_instruction;
    CuSampleStats *sample_stats;
    uint64_t failed_samples;
    uint64_t damaged_samples;
    CuSwitch simulation_success;
    CuSource *source;
    CuText signature;
    CuText error;
} CuMeasurement;

typedef struct CuFingerprint {
    CuText scenario_hash;
    CuText fixture_hash;
    CuText config_hash;
    CuText program_binary_hash;
    CuText runtime;
} CuFingerprint;

/* The own CU of one call path, scope or function. */
typedef struct CuCost {
    CuText path;
    uint64_t units;
} CuCost;

typedef CU_LIST(CuCost) CuCosts;

typedef struct CuBaselineSample {
    uint64_t cu;
    CuCount own_cu;
    CuCosts paths;
    CuCosts functions;
} CuBaselineSample;

/* An entry without `costs` was written by cu-profiler, and holds a sum of `logged_cu`. */
typedef struct CuBaselineEntry {
    CuText name;
    CuText scenario;
    uint64_t actual_units;
    CuCount budget;
    CuText timestamp;
    CuText git_commit;
    CuFingerprint fingerprint;
    CuText profiler_version;
    CuText instrumentation;
    CuLevel confidence;
    bool approved;
    CuText program_id;
    CuText instruction;
    CuExpected expected;
    CuTexts tags;
    CuPairs labels;
    CuSpread *costs;
    CuSpread *own;
    CU_LIST(CuBaselineSample) samples;
    CuText extra;
} CuBaselineEntry;

typedef struct CuBlame {
    CuText path;
    int64_t delta_units;
    CuCount baseline_units;
    CuCount current_units;
} CuBlame;

typedef CU_LIST(CuBlame) CuBlames;

typedef struct CuComparison {
    bool matched;
    CuTexts stale_reasons;
    uint64_t baseline_units;
    uint64_t current_units;
    int64_t delta_units;
    CuReal delta_pct;
    CuReal own_delta_units;
    CuCount baseline_samples;
    CuText baseline_name;
    bool approved;
    bool improved;
    bool legacy;
    bool program_changed;
    CuTexts notes;
    CuBlames blame;
    CuBlames functions;
} CuComparison;

typedef struct CuConfidence {
    CuLevel level;
    CuTexts reasons;
} CuConfidence;

/* What the config says about a scenario, apart from its limits and how it picks samples. */
typedef struct CuDescription {
    CuText description;
    CuTexts tags;
    bool critical;
    CuText owner;
    CuJson metadata;
    CuExpected expected;
} CuDescription;

typedef struct CuScenario {
    CuText name;
    CuStatus status;
    CuOrigin origin;
    bool declared;
    bool gated;
    CuText program_id;
    CuText instruction;
    CuDescription about;
    CuText unknown_reason;
    CuMeasurement measurement;
    CuFrame *call_tree;
    CuScopes scopes;
    CuPoints points;
    CuPolicyResults policy_results;
    CuBaselineState baseline;
    CuComparison *baseline_comparison;
    CuConfidence *confidence;
    CuDiagnostics diagnostics;
    CuTexts parser_warnings;
    CuTexts raw_logs;
    CuPolicy policy;
    CuFingerprint fingerprint;
    CuVerdicts verdicts;
    CuBaselineEntry *baseline_entry;
    CuState *state;
    CuText extra;
} CuScenario;

/* Comes before the scenarios: the settings that later stages need. */
typedef struct CuRun {
    CuText project;
    CuText config;
    CuGrouping by;
    CuText focus;
    CuText logs_dir;
    CuTexts scenarios;
    CuTexts tags;
    CuPolicy defaults;
    CuRules rules;
    CuText default_format;
    CuText baseline;
    CuText commit;
    CuText timestamp;
    CuText extra;
} CuRun;

/* Comes after the scenarios: what the input held in all. */
typedef struct CuTotals {
    uint64_t transactions;
    CuCount transactions_cu;
    uint64_t inexact_transactions;
    uint64_t file_count;
    CuTexts files;
} CuTotals;

#endif
