/* What cu-budget writes, and cu-baseline and cu-diagnose add to. schemas/ gives their JSON form. */
#ifndef CU_SCENARIO_H
#define CU_SCENARIO_H

#include <cu/binary.h>
#include <cu/policy.h>
#include <cu/sequence.h>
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
    CU_ORIGIN_AUTOMATIC, /* instructions of one name or program */
    CU_ORIGIN_MATCH,     /* instructions that fit a `match` rule */
    CU_ORIGIN_FILE,      /* the whole transactions of a file */
    CU_ORIGIN_NAMED,     /* the whole transactions after a CU_SCENARIO line */
    CU_ORIGIN_TEST,      /* the instructions of one test */
    CU_ORIGIN_UNSEEN,    /* it stands for whatever a damaged log hides */
} CuOrigin;

typedef enum CuBaselineState {
    CU_BASELINE_NOT_RUN,  /* cu-baseline has not seen it */
    CU_BASELINE_ABSENT,   /* there is no baseline */
    CU_BASELINE_NEW,      /* only the run has it */
    CU_BASELINE_FOUND,    /* both have it */
    CU_BASELINE_VANISHED, /* only the baseline has it */
} CuBaselineState;

typedef struct CuBucket {
    uint64_t cu;
    uint64_t count;
} CuBucket;

typedef CU_LIST(CuBucket) CuBuckets;

/* A multiset of costs. All but the buckets stay exact when low bits are dropped. */
typedef struct CuHistogram {
    uint64_t count;
    uint64_t min;
    uint64_t max;
    uint64_t sum;
    uint64_t dropped_bits; /* the low bits of a cost that are cleared to find its bucket */
    CuBuckets buckets;
} CuHistogram;

/* One instruction or one whole transaction, with its tree. */
typedef struct CuSample {
    CuTransaction run;
    CuCount transaction_cu; /* the exact cost of the transaction that it is part of */
    uint64_t shape;         /* as in CuSampleSet */
    CuTexts profiles;       /* the ids of the profiles of its traced frames */
    bool limit_requested;   /* its transaction has a Compute Budget instruction that may set one */
} CuSample;

typedef CU_LIST(CuSample) CuSamples;

/* The names of the parts that a sample's cost is split into. Samples share one. */
typedef struct CuLegend {
    CuText id; /* a hash of the rest */
    uint64_t shape;
    CuTexts paths;     /* call paths and [scopes], sorted */
    CuTexts stretches; /* the parts of a frame's own cost around its CPIs */
} CuLegend;

typedef CU_LIST(CuLegend) CuLegends;

/* Samples with the same shape, cost and luck. Only those of a named test have a legend or luck. */
typedef struct CuSampleSet {
    uint64_t cu;
    uint64_t called_cu;   /* the part of `cu` that other programs spent */
    uint64_t repeats;     /* how many samples there are after the first */
    uint64_t shape;       /* a 32-bit hash of which programs it calls, and in what order */
    CuText legend;        /* the id of one of its scenario's */
    CuCounts units;       /* one figure for each of the legend's paths, then for each stretch */
    CuCount luck;         /* the part of `cu` that went on rejected bumps */
    uint64_t called_luck; /* the part of that which other programs spent */
    CuCounts path_luck;   /* the same for each of the legend's paths; empty when there is none */
    CuTexts profiles;     /* the ids of the profiles of its traced frames */
    CuSource source;      /* where the first sample begins; not in a baseline */
} CuSampleSet;

typedef CU_LIST(CuSampleSet) CuSampleSets;

/* What one test contributed to one scenario. */
typedef struct CuTestSamples {
    CuText name;
    CuText former_name;   /* the baseline's name for it, once a rename is followed; in no record */
    CuSampleSets samples; /* in the order that they were first sent */
    CuText accounts;      /* a hash of its transactions' accounts, when the capture has them */
    CuCounts digests;     /* what `accounts` is made from; not in a baseline */
    uint64_t sends;       /* a 32-bit hash of its instructions apart from keys; 0 when not known */
    bool hashed;          /* its roster has the hash of each program that it called */
    CuText build;         /* in a baseline, the id of those programs in its `builds` */
    uint64_t failed;      /* its samples that failed */
    uint64_t diverted;    /* its calls that went to another scenario because they failed */
    bool pooled;          /* it has too many distinct samples, so only the histogram has them */
} CuTestSamples;

typedef CU_LIST(CuTestSamples) CuTests;

/* A scenario's samples, in the form that pairing them with another run's needs. */
typedef struct CuRoster {
    CuTests tests;             /* sorted by name */
    CuLegends legends;         /* sorted by id */
    CuPairs program_hashes;    /* of those its tests called, sorted, each with its address */
    CuSampleSets unnamed;      /* those of no test, sorted */
    bool too_many_unnamed;     /* so `unnamed` is empty, and only the histogram has them */
    uint64_t unnamed_failed;   /* as CuTestSamples.failed */
    uint64_t unnamed_diverted; /* as CuTestSamples.diverted */
} CuRoster;

typedef struct CuTrouble {
    CuSource source;
    CuText code;
    CuText message;
} CuTrouble;

/* All that is needed to merge a scenario with the same one from another run. */
typedef struct CuState {
    CuHistogram costs;
    CuHistogram own; /* the program's own shares; empty until a sample calls another program */
    uint64_t seen;   /* all samples, with a figure or not; the next eight count some of them */
    uint64_t failed;
    uint64_t succeeded;
    uint64_t damaged;    /* from a damaged transaction */
    uint64_t unsound;    /* with no exact figure, so no gate can pass them */
    uint64_t nameless;   /* the damage may have taken their instruction's name */
    uint64_t unbalanced; /* with unbalanced scope markers */
    uint64_t inferred;   /* whole transactions whose boundary was inferred */
    uint64_t live;       /* repeats of one input that cu-bench ran */
    uint64_t unverified; /* those that replay could not run again; they are not in `seen` */
    uint64_t logged_sum; /* of their `consumed` lines, which is what cu-profiler compares */
    uint64_t max_cpi_count;
    uint64_t max_cpi_depth;
    CuCounts shapes;    /* the lowest hashes of the call trees that have no instruction name */
    CuTrouble *trouble; /* the first damage in the input */
    CuSamples samples;  /* one for each of the 8 lowest and 8 highest costs */
    CuRoster roster;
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
    double cv;           /* std_dev over mean */
    uint64_t resolution; /* the width of a bucket, when the histogram was coarsened */
} CuSampleStats;

typedef struct CuInstructionCost {
    uint64_t index;
    CuText program_id;
    CuText label;
    CuText instruction;
    CuCount consumed;
} CuInstructionCost;

/* A figure is that of the most expensive sample, unless its comment says otherwise. */
typedef struct CuMeasurement {
    CuCount total_cu; /* or the policy's statistic */
    CuBasis total_basis;
    CuCount consumed;       /* total_cu again, under cu-profiler's name */
    CuCount logged_cu;      /* the sum of its top-level `consumed` lines */
    CuCount own_cu;         /* without the other programs that it calls */
    CuCount transaction_cu; /* the cost of its whole transaction */
    CuCount requested_limit;
    CuCount over_requested; /* what the transaction left of its limit */
    CuCount unit_price;     /* in micro-lamports */
    CuCount writable_accounts;
    CuCount cpi_count;       /* the most in any sample */
    CuCount cpi_depth;       /* the deepest in any sample */
    CuReal unattributed_pct; /* the share in neither a direct CPI nor a measured scope */
    CuReal instrumentation_overhead_pct;
    CU_LIST(CuInstructionCost) per_instruction;
    CuSampleStats *sample_stats; /* over all samples */
    uint64_t failed_samples;
    uint64_t damaged_samples;
    CuSwitch simulation_success; /* no sample failed */
    CuSource *source;
    CuText signature;
    CuText error;
    CuCount peak_heap_bytes; /* the most in any traced sample */
    CuCount peak_call_depth; /* likewise */
} CuMeasurement;

/* What a scenario's figures depend on. A change of any but the program makes a baseline stale. */
typedef struct CuFingerprint {
    CuText scenario_hash; /* of its match rule and expected outcome */
    CuText fixture_hash;
    CuText config_hash; /* of --by and --focus */
    CuText program_binary_hash;
    CuText runtime;
} CuFingerprint;

/* Where one sample's CU went. */
typedef struct CuBaselineSample {
    uint64_t cu;
    CuCount own_cu;
    CuCosts paths;
    CuCosts functions; /* only in what version 2 stored; loading makes a profile of them */
    CuCosts stretches;
    uint64_t shape;   /* as in CuSampleSet */
    CuTexts profiles; /* ids in the baseline's `profiles` */
} CuBaselineSample;

/* An entry without `costs` was written by cu-profiler, and holds a sum of `logged_cu`. */
typedef struct CuBaselineEntry {
    CuText name;
    CuText scenario;    /* the name again, as cu-profiler writes it */
    CuText former_name; /* the baseline's name for it, once its row is followed; in no record */
    uint64_t actual_units;
    CuCount budget;
    CuText timestamp;
    CuText git_commit;
    CuFingerprint fingerprint;
    CuText profiler_version;
    CuText instrumentation; /* "on" when its logs held markers, else "off" */
    CuLevel confidence;
    bool approved;
    CuText program_id;
    CuText instruction;
    CuText first_byte; /* of a recorded instruction's data, as `0x02`, when that is not its name */
    CuExpected expected;
    CuTexts tags;
    CuPairs labels; /* the name that each program id has in the paths */
    CuHistogram *costs;
    CuHistogram *own;                  /* NULL when no sample calls another program */
    CU_LIST(CuBaselineSample) samples; /* the 8 lowest and 8 highest costs */
    CuText extra;
    CuRoster roster; /* empty before version 3 */
} CuBaselineEntry;

typedef struct CuBlame {
    CuText path;
    int64_t delta_units;
    CuCount baseline_units; /* absent when it is new */
    CuCount current_units;  /* absent when it is gone */
} CuBlame;

typedef CU_LIST(CuBlame) CuBlames;

/* Of one pair of samples: the furthest over its limit, else the most expensive that changed. */
typedef struct CuComparison {
    bool matched; /* the baseline is not stale */
    CuTexts stale_reasons;
    uint64_t baseline_units; /* what the runtime charged, as is the next */
    uint64_t current_units;
    int64_t delta_units; /* the change that was held to the limit */
    int64_t noise_units; /* the rest of their difference, which the keys made */
    CuReal delta_pct;
    CuReal own_delta_units; /* the part of delta_units in the program's own code */
    CuCount baseline_samples;
    CuText baseline_name; /* the entry's name, when it is another */
    bool approved;        /* the change is against --base-baseline, and the baseline accepts it */
    bool improved;        /* a sample fell by more than the limit, and none rose */
    bool against_capture; /* and not a baseline, so there is nothing to save */
    bool legacy;          /* the entry is cu-profiler's */
    bool program_changed;
    bool test_changed; /* the pair's programs are unchanged, so its test is the cause */
    bool needs_luck;   /* the verdict or the figure would be better if the captures had it */
    CuTexts notes;     /* what limits this row's comparison */
    CuBlames blame;    /* by call path; adds up to delta_units */
    CuBlames functions;
    CuText test;          /* the test that both samples are of */
    CuBlames stretches;   /* a further split of the frames in `blame` that make CPIs */
    CuCodeChange *code;   /* when both samples were traced */
    bool noise_tolerated; /* tolerate_pda_noise made some pair's change an estimate */
    bool unpaired;        /* no sample has a partner, or a call now fails: no change is shown */
    bool ambiguous;       /* the samples can be read as a rise or not, so no change is shown */
} CuComparison;

typedef enum CuTestChange {
    CU_TEST_NOT_COMPARED,
    CU_TEST_SAME,
    CU_TEST_CHANGED,
    CU_TEST_NEW,
    CU_TEST_REMOVED,
    CU_TEST_NOW_FAILS, /* a call that succeeded in it fails there now */
    CU_TEST_IN_DOUBT,  /* its keys are others, and its luck is not known */
} CuTestChange;

/* One test of a scenario: its pair as in CuComparison, or else its most expensive sample. */
typedef struct CuTestResult {
    CuText name;
    CuText baseline_name; /* when it is another */
    CuTestChange change;
    bool has_no_partner; /* it is new to the whole baseline, and not only to this scenario */
    uint64_t samples;
    CuCount baseline_units;
    CuCount current_units;
    int64_t delta_units;
    int64_t noise_units; /* as in CuComparison */
    bool over_limit;
    bool accounts_changed;
    bool test_changed; /* as in CuComparison */
    CuBlames blame;
    CuBlames stretches;
    CuBlames functions;
    CuCodeChange *code;
} CuTestResult;

typedef CU_LIST(CuTestResult) CuTestResults;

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
    bool declared;           /* the config names it */
    bool gated;              /* a limit that can fail the run covers it */
    bool budget_is_measured; /* `cu-ci init` made its budget from one draw of keys */
    CuText program_id;
    CuText instruction;
    CuDescription about;
    CuText unknown_reason; /* what could not be measured or compared, and the fix */
    CuMeasurement measurement;
    CuFrame *call_tree; /* the most expensive sample, under a root of depth 0 */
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
    CuVerdicts verdicts;             /* why it fails the run */
    CuBaselineEntry *baseline_entry; /* what a save would write */
    CuState *state;                  /* NULL in a report */
    CuText extra;
    CuTestResults tests; /* sorted by name; empty when the input names no test */
} CuScenario;

/* Comes before the scenarios: the settings that later stages need. */
typedef struct CuRun {
    CuText project;
    CuText config; /* the path given to --config */
    CuGrouping by;
    CuText focus;
    CuText logs_dir;
    CuTexts scenarios; /* the names given to --scenario */
    CuTexts tags;
    CuPolicy defaults;
    CuRules rules;
    CuText default_format;
    CuText baseline; /* the file that cu-baseline read */
    CuText commit;
    CuText timestamp;
    CuText extra;
    CuTexts ignore;
    CuText against; /* the capture that stood in for a baseline */
} CuRun;

/* A test with a transaction that failed before all of its instructions had run. */
typedef struct CuBlockedTest {
    CuText name;
    CuText error;
    bool in_row; /* the failure is that of a sample, so a `/failed` row counts it */
} CuBlockedTest;

typedef CU_LIST(CuBlockedTest) CuBlockedTests;

/* Comes after the scenarios: what the input held in all. */
typedef struct CuTotals {
    uint64_t transactions;
    CuCount transactions_cu;
    uint64_t inexact_transactions;    /* those with only a lower bound */
    uint64_t unverified_transactions; /* those that replay could not run again; not in the above */
    uint64_t file_count;
    CuTexts files;                /* the first 64 */
    CuSequences sequences;        /* at most 4,096, sorted by their instructions */
    uint64_t unlisted_sequences;  /* the successful transactions that are in none of those */
    CuSequences instructions;     /* each top-level instruction alone; as many, sorted likewise */
    CuPairs program_hashes;       /* of all that those called, sorted, each with its address */
    uint64_t named_transactions;  /* those that have a test's name */
    CuBlockedTests blocked_tests; /* sorted by name */
    uint64_t missing_scenarios;   /* those of the baseline that --allow-missing excused */
    uint64_t missing_tests;       /* likewise */
    CuText empty_file;            /* the first input that was named and held no transaction */
    CuText problem; /* why no gate may pass on this input, such as a suite that failed */
} CuTotals;

#endif
