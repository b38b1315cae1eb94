#include "records.h"

const char *const cu_grouping_names[] = {"instruction", "program", "file", "test", NULL};
static const char *const origin_names[] = {"automatic", "match",  "file", "named",
                                           "test",      "unseen", NULL};
static const char *const baseline_state_names[] = {"absent", "new", "found", "vanished", NULL};

static const CuField bucket_fields[] = {
    CU_FIELD(CuBucket, cu, CU_ALWAYS, "A cost."),
    CU_FIELD(CuBucket, count, CU_ALWAYS, "How many samples have it."),
};
static const CuSchema bucket_schema = CU_SCHEMA_AS(CU_AS_TUPLE, CuBucket, bucket_fields);

static const CuField histogram_fields[] = {
    CU_FIELD(CuHistogram, count, CU_ALWAYS, "How many samples have a figure."),
    CU_FIELD(CuHistogram, min, CU_ALWAYS, "The cheapest. Exact, as are max and sum."),
    CU_FIELD(CuHistogram, max, CU_ALWAYS, "The most expensive."),
    CU_FIELD(CuHistogram, sum, CU_ALWAYS, "All of them; it saturates."),
    CU_FIELD(CuHistogram, dropped_bits, CU_OPTIONAL, "Low bits cleared to fit 1,024 buckets."),
    CU_NESTED_AS("histogram", CuHistogram, buckets, CU_ALWAYS, LIST, bucket_schema,
                 "[cu, count], sorted."),
};
const CuSchema cu_histogram_schema = CU_SCHEMA("histogram", CuHistogram, histogram_fields);

static const CuField sample_fields[] = {
    CU_NESTED(CuSample, run, CU_ALWAYS, EMBED, cu_transaction_schema, NULL),
    CU_FIELD(CuSample, transaction_cu, CU_OPTIONAL,
             "The exact cost of the transaction that it is part of."),
    CU_FIELD(CuSample, shape, CU_OPTIONAL, "A hash of which programs it calls, and in what order."),
    CU_FIELD(CuSample, profiles, CU_OPTIONAL, "The ids of the profiles of its traced frames."),
    CU_FIELD(CuSample, limit_requested, CU_OPTIONAL,
             "Its transaction has a Compute Budget instruction that may set the limit."),
};
const CuSchema cu_sample_schema = CU_SCHEMA("sample", CuSample, sample_fields);

static const CuField trouble_fields[] = {
    CU_NESTED(CuTrouble, source, CU_ALWAYS, OBJECT, cu_source_schema, "Where."),
    CU_FIELD(CuTrouble, code, CU_ALWAYS, "The warning's code."),
    CU_FIELD(CuTrouble, message, CU_ALWAYS, "The cause and the fix."),
};
const CuSchema cu_trouble_schema = CU_SCHEMA("trouble", CuTrouble, trouble_fields);

static const CuField state_fields[] = {
    CU_NESTED(CuState, costs, CU_ALWAYS, EMBED, cu_histogram_schema, NULL),
    CU_NESTED(CuState, own, CU_OPTIONAL, OBJECT, cu_histogram_schema,
              "The same for the program's own share."),
    CU_FIELD(CuState, seen, CU_ALWAYS, "All samples, with a figure or not."),
    CU_FIELD(CuState, failed, CU_ALWAYS, "Those that failed."),
    CU_FIELD(CuState, succeeded, CU_ALWAYS, "Those that succeeded."),
    CU_FIELD(CuState, damaged, CU_ALWAYS, "Those from a damaged transaction."),
    CU_FIELD(CuState, unsound, CU_OPTIONAL,
             "Those that no gate can pass: interleaved, cut, or a lower bound."),
    CU_FIELD(CuState, nameless, CU_OPTIONAL, "Those whose name the damage may have taken."),
    CU_FIELD(CuState, unbalanced, CU_OPTIONAL,
             "Those with unbalanced markers in a frame that succeeded."),
    CU_FIELD(CuState, inferred, CU_OPTIONAL, "Whole transactions whose boundary was inferred."),
    CU_FIELD(CuState, live, CU_OPTIONAL, "Repeats of a scenario that was run for us."),
    CU_FIELD(CuState, unverified, CU_OPTIONAL,
             "Those that replay could not run again. They are not in `seen`."),
    CU_FIELD(CuState, logged_sum, CU_ALWAYS, "The sum of their logged_cu."),
    CU_FIELD(CuState, max_cpi_count, CU_ALWAYS, "The most CPIs in one."),
    CU_FIELD(CuState, max_cpi_depth, CU_ALWAYS, "The deepest CPI in one."),
    CU_FIELD(CuState, shapes, CU_OPTIONAL,
             "The 8 lowest 32-bit hashes of the call trees of unnamed samples."),
    CU_NESTED(CuState, trouble, CU_OPTIONAL, POINTER, cu_trouble_schema,
              "The first damage in the input."),
    CU_NESTED(CuState, samples, CU_ALWAYS, LIST, cu_sample_schema,
              "One for each of the 8 lowest and 8 highest costs."),
    CU_NESTED(CuState, roster, CU_OPTIONAL, EMBED, cu_roster_schema, NULL),
};
static const CuSchema state_schema = CU_SCHEMA("state", CuState, state_fields);

static const CuField stats_fields[] = {
    CU_FIELD(CuSampleStats, count, CU_ALWAYS, "How many samples have a figure."),
    CU_FIELD(CuSampleStats, min, CU_ALWAYS, "The cheapest."),
    CU_FIELD(CuSampleStats, median, CU_ALWAYS, "By nearest rank, so it is a sample's cost."),
    CU_FIELD(CuSampleStats, max, CU_ALWAYS, "The most expensive."),
    CU_FIELD(CuSampleStats, mean, CU_ALWAYS, "The sum over the count."),
    CU_FIELD(CuSampleStats, p95, CU_ALWAYS, "By nearest rank."),
    CU_FIELD(CuSampleStats, sum, CU_ALWAYS, "All of them; it saturates."),
    CU_FIELD(CuSampleStats, variance, CU_ALWAYS, "Of the population."),
    CU_FIELD(CuSampleStats, std_dev, CU_ALWAYS, "Its square root."),
    CU_FIELD(CuSampleStats, cv, CU_ALWAYS, "std_dev over mean."),
    CU_FIELD(CuSampleStats, resolution, CU_OPTIONAL,
             "The histogram was coarsened: median, p95 and variance are good to this many CU."),
};
static const CuSchema stats_schema = CU_SCHEMA("sample_stats", CuSampleStats, stats_fields);

static const CuField instruction_fields[] = {
    CU_FIELD(CuInstructionCost, index, CU_ALWAYS, "Among the logged instructions, from 0."),
    CU_FIELD(CuInstructionCost, program_id, CU_ALWAYS, "The address."),
    CU_FIELD(CuInstructionCost, label, CU_OPTIONAL, "The program's name."),
    CU_FIELD(CuInstructionCost, instruction, CU_OPTIONAL, "The instruction's name."),
    CU_FIELD(CuInstructionCost, consumed, CU_OPTIONAL, "Its cost, with its CPIs."),
};
static const CuSchema instruction_schema =
    CU_SCHEMA("instruction_cost", CuInstructionCost, instruction_fields);

#define MEASURED(member, doc) CU_FIELD(CuMeasurement, member, CU_OPTIONAL, doc)

static const CuField measurement_fields[] = {
    MEASURED(total_cu, "The most expensive sample, or the policy's statistic."),
    CU_ENUM(CuMeasurement, total_basis, CU_OPTIONAL, cu_basis_names, "How total_cu is known."),
    MEASURED(consumed, "The same as total_cu."),
    MEASURED(logged_cu, "The top-level `consumed` lines of the most expensive sample."),
    MEASURED(own_cu, "The most expensive sample less the other programs that it calls."),
    MEASURED(transaction_cu, "The cost of the most expensive sample's whole transaction."),
    MEASURED(requested_limit, "That transaction's compute limit."),
    MEASURED(over_requested, "What that transaction left of it."),
    MEASURED(unit_price, "Its price, in micro-lamports for each CU requested."),
    MEASURED(writable_accounts, "How many accounts it locks for writing."),
    MEASURED(cpi_count, "The most in any sample."),
    MEASURED(cpi_depth, "The deepest in any sample."),
    MEASURED(unattributed_pct,
             "The most expensive sample's share in neither a direct CPI nor a measured scope."),
    MEASURED(instrumentation_overhead_pct,
             "The share that its markers and readings cost: an estimate."),
    CU_NESTED(CuMeasurement, per_instruction, CU_OPTIONAL, LIST, instruction_schema,
              "Its top-level frames."),
    CU_NESTED(CuMeasurement, sample_stats, CU_OPTIONAL, POINTER, stats_schema, "Over all samples."),
    MEASURED(failed_samples, "How many samples failed."),
    MEASURED(damaged_samples, "How many came from a damaged transaction."),
    MEASURED(simulation_success, "No sample failed."),
    CU_NESTED(CuMeasurement, source, CU_OPTIONAL, POINTER, cu_source_schema,
              "Where the most expensive sample begins."),
    MEASURED(signature, "Its transaction's signature."),
    MEASURED(error, "Why it failed."),
    MEASURED(peak_heap_bytes, "The most heap that a traced sample used."),
    MEASURED(peak_call_depth, "The deepest nesting of functions in a traced sample."),
};
static const CuSchema measurement_schema =
    CU_SCHEMA("measurement", CuMeasurement, measurement_fields);

static const CuField confidence_fields[] = {
    CU_ENUM(CuConfidence, level, CU_REQUIRED, cu_level_names, "The lowest that any reason allows."),
    CU_FIELD(CuConfidence, reasons, CU_ALWAYS, "In words."),
};
static const CuSchema confidence_schema = CU_SCHEMA("confidence", CuConfidence, confidence_fields);

static const CuField description_fields[] = {
    CU_FIELD(CuDescription, description, CU_OPTIONAL, "Free text."),
    CU_FIELD(CuDescription, tags, CU_OPTIONAL, "What --tag selects by."),
    CU_FIELD(CuDescription, critical, CU_OPTIONAL,
             "Warn when it nears its compute limit or budget, or has no figure."),
    CU_FIELD(CuDescription, owner, CU_OPTIONAL,
             "Who is responsible for it; passed on to the report."),
    CU_FIELD(CuDescription, metadata, CU_OPTIONAL, "Any value; it is passed on to the report."),
    CU_ENUM(CuDescription, expected, CU_OPTIONAL, cu_expected_names,
            "The outcome that every sample must have."),
};
const CuSchema cu_description_schema = CU_SCHEMA("description", CuDescription, description_fields);

static const CuField scenario_fields[] = {
    CU_FIELD(CuScenario, name, CU_REQUIRED, "Its identity."),
    CU_ENUM(CuScenario, status, CU_REQUIRED, cu_status_names, "The worst of its results."),
    CU_ENUM(CuScenario, origin, CU_OPTIONAL, origin_names,
            "How it came by its samples; `unseen` stands for what a damaged log hides."),
    CU_FIELD(CuScenario, declared, CU_OPTIONAL, "The config names it."),
    CU_FIELD(CuScenario, gated, CU_ALWAYS, "A limit that can fail the run covers it."),
    CU_FIELD(CuScenario, budget_is_measured, CU_OPTIONAL,
             "`cu-ci init` made its budget from one draw of keys."),
    CU_FIELD(CuScenario, program_id, CU_OPTIONAL,
             "The program, when its samples are instructions of one."),
    CU_FIELD(CuScenario, instruction, CU_OPTIONAL,
             "The instruction that an automatic scenario is named after."),
    CU_NESTED(CuScenario, about, CU_ALWAYS, EMBED, cu_description_schema, NULL),
    CU_FIELD(CuScenario, unknown_reason, CU_OPTIONAL, "What could not be measured, and the fix."),
    CU_NESTED(CuScenario, measurement, CU_ALWAYS, OBJECT, measurement_schema, "The figures."),
    CU_NESTED(CuScenario, call_tree, CU_OPTIONAL, POINTER, cu_frame_schema,
              "The most expensive sample, under a root of depth 0."),
    CU_NESTED(CuScenario, scopes, CU_ALWAYS, LIST, cu_scope_schema,
              "Its scopes; their frame paths start at the root's children."),
    CU_NESTED(CuScenario, points, CU_OPTIONAL, LIST, cu_point_schema, "Its points."),
    CU_NESTED(CuScenario, policy_results, CU_ALWAYS, LIST, cu_policy_result_schema,
              "One for each limit that applies."),
    CU_ENUM(CuScenario, baseline, CU_OPTIONAL, baseline_state_names,
            "What cu-baseline found: no file, no entry, an entry, or only the entry."),
    CU_NESTED(CuScenario, baseline_comparison, CU_OPTIONAL, POINTER, cu_comparison_schema,
              "The change."),
    CU_NESTED(CuScenario, confidence, CU_OPTIONAL, POINTER, confidence_schema, "From cu-diagnose."),
    CU_NESTED(CuScenario, diagnostics, CU_ALWAYS, LIST, cu_diagnostic_schema,
              "Findings and advice."),
    CU_FIELD(CuScenario, parser_warnings, CU_OPTIONAL,
             "What is wrong with its logs, with file and line."),
    CU_FIELD(CuScenario, raw_logs, CU_OPTIONAL,
             "The most expensive sample's log lines, under --raw-logs."),
    CU_NESTED(CuScenario, policy, CU_ALWAYS, OBJECT, cu_policy_schema, "Its limits, resolved."),
    CU_NESTED(CuScenario, fingerprint, CU_OPTIONAL, OBJECT, cu_fingerprint_schema,
              "What its figures depend on."),
    CU_NESTED(CuScenario, verdicts, CU_OPTIONAL, LIST, cu_verdict_schema, "Why it fails the run."),
    CU_NESTED(CuScenario, baseline_entry, CU_BULK, POINTER, cu_baseline_entry_schema,
              "What a save would write."),
    CU_NESTED(CuScenario, state, CU_OPTIONAL, POINTER, state_schema,
              "What merging needs. Not in a report."),
    CU_NESTED(CuScenario, tests, CU_OPTIONAL, LIST, cu_test_result_schema,
              "Its tests, sorted by name, each with its change."),
};
const CuSchema cu_scenario_schema = CU_OPEN_SCHEMA("scenario", CuScenario, scenario_fields);

static const CuField run_fields[] = {
    CU_FIELD(CuRun, project, CU_OPTIONAL, "The project's name."),
    CU_FIELD(CuRun, config, CU_OPTIONAL, "The path given to --config."),
    CU_ENUM(CuRun, by, CU_ALWAYS, cu_grouping_names, "How samples are grouped."),
    CU_FIELD(CuRun, focus, CU_OPTIONAL, "The program given to --focus."),
    CU_FIELD(CuRun, logs_dir, CU_OPTIONAL, "The folder given to --logs-dir."),
    CU_FIELD(CuRun, scenarios, CU_OPTIONAL, "The names given to --scenario."),
    CU_FIELD(CuRun, tags, CU_OPTIONAL, "The tags given to --tag."),
    CU_NESTED(CuRun, defaults, CU_ALWAYS, OBJECT, cu_policy_schema,
              "The limits of a scenario with none of its own."),
    CU_NESTED(CuRun, rules, CU_OPTIONAL, LIST, cu_rule_schema, "For cu-diagnose."),
    CU_FIELD(CuRun, default_format, CU_OPTIONAL, "For cu-render."),
    CU_FIELD(CuRun, baseline, CU_OPTIONAL, "The baseline file that cu-baseline read."),
    CU_FIELD(CuRun, commit, CU_OPTIONAL, "The value of --commit."),
    CU_FIELD(CuRun, timestamp, CU_OPTIONAL, "The value of --timestamp."),
    CU_FIELD(CuRun, ignore, CU_OPTIONAL, "The programs and scenario patterns that get no row."),
    CU_FIELD(CuRun, against, CU_OPTIONAL, "The capture that stood in for a baseline."),
};
const CuSchema cu_run_schema = CU_OPEN_SCHEMA("run", CuRun, run_fields);

static const CuField blocked_fields[] = {
    CU_FIELD(CuBlockedTest, error, CU_OPTIONAL, "Why its transaction failed."),
    CU_FIELD(CuBlockedTest, in_row, CU_OPTIONAL, "A `/failed` row counts the failure."),
};
static const CuSchema blocked_schema = CU_SCHEMA("blocked_test", CuBlockedTest, blocked_fields);

static const CuField totals_fields[] = {
    CU_FIELD(CuTotals, transactions, CU_ALWAYS, "How many the input held."),
    CU_FIELD(CuTotals, transactions_cu, CU_OPTIONAL, "The sum of their total_cu."),
    CU_FIELD(CuTotals, inexact_transactions, CU_OPTIONAL,
             "How many of them have only a lower bound."),
    CU_FIELD(CuTotals, unverified_transactions, CU_OPTIONAL,
             "How many more replay could not run again, so that they do not count."),
    CU_FIELD(CuTotals, file_count, CU_ALWAYS, "How many files they came from."),
    CU_FIELD(CuTotals, files, CU_ALWAYS, "The first 64 of those."),
    CU_NESTED(CuTotals, sequences, CU_OPTIONAL, LIST, cu_sequence_schema,
              "The sequences of instructions that were sent, up to 4,096."),
    CU_FIELD(CuTotals, unlisted_sequences, CU_OPTIONAL,
             "How many successful transactions are in none of those."),
    CU_NESTED(CuTotals, instructions, CU_OPTIONAL, LIST, cu_sequence_schema,
              "Each top-level instruction of those transactions alone, up to 4,096."),
    CU_FIELD(CuTotals, program_hashes, CU_OPTIONAL,
             "The address of each program that those transactions called, by its hash."),
    CU_FIELD(CuTotals, named_transactions, CU_OPTIONAL,
             "How many transactions have a test's name."),
    CU_NESTED(CuTotals, blocked_tests, CU_OPTIONAL, MAP, blocked_schema,
              "The tests with a transaction that failed before all its instructions had run."),
    CU_FIELD(CuTotals, missing_scenarios, CU_OPTIONAL,
             "How many scenarios did not run, which --allow-missing excused."),
    CU_FIELD(CuTotals, missing_tests, CU_OPTIONAL, "The same for the baseline's tests."),
    CU_FIELD(CuTotals, empty_file, CU_OPTIONAL,
             "The first input that was named and held no transaction."),
    CU_FIELD(CuTotals, problem, CU_OPTIONAL,
             "Why no gate may pass on this input, such as a suite that failed."),
};
const CuSchema cu_totals_schema = CU_SCHEMA("totals", CuTotals, totals_fields);
