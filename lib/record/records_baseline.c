#include "records.h"

static const CuField fingerprint_fields[] = {
    CU_FIELD(CuFingerprint, scenario_hash, CU_OPTIONAL,
             "XXH3 of the match rule and the expected outcome."),
    CU_FIELD(CuFingerprint, fixture_hash, CU_OPTIONAL, "XXH3 of the named fixture files."),
    CU_FIELD(CuFingerprint, config_hash, CU_OPTIONAL,
             "XXH3 of how the run picks samples: --by and --focus."),
    CU_FIELD(CuFingerprint, program_binary_hash, CU_OPTIONAL,
             "SHA-256 of the program. A change is no staleness."),
    CU_FIELD(CuFingerprint, runtime, CU_OPTIONAL, "The runtime's name and version."),
};
const CuSchema cu_fingerprint_schema = CU_SCHEMA("fingerprint", CuFingerprint, fingerprint_fields);

static const CuField cost_fields[] = {CU_FIELD(CuCost, units, CU_ALWAYS, NULL)};
const CuSchema cu_cost_schema = CU_SCHEMA_AS(CU_AS_VALUE, CuCost, cost_fields);

static const CuField sample_fields[] = {
    CU_FIELD(CuBaselineSample, cu, CU_REQUIRED, "The sample's cost."),
    CU_FIELD(CuBaselineSample, own_cu, CU_OPTIONAL,
             "That cost less the other programs that it calls."),
    CU_NESTED(CuBaselineSample, paths, CU_ALWAYS, MAP, cu_cost_schema,
              "The own CU of each call path and [scope]."),
    CU_NESTED(CuBaselineSample, functions, CU_OPTIONAL, MAP, cu_cost_schema,
              "Only in version 2: the own CU of each function, from a trace."),
    CU_NESTED(CuBaselineSample, stretches, CU_OPTIONAL, MAP, cu_cost_schema,
              "The own CU before, between and after the CPIs of each frame."),
    CU_FIELD(CuBaselineSample, shape, CU_OPTIONAL,
             "A hash of which programs it calls, and in what order."),
    CU_FIELD(CuBaselineSample, profiles, CU_OPTIONAL, "Ids in the baseline's `profiles`."),
};
const CuSchema cu_baseline_sample_schema =
    CU_SCHEMA("baseline_sample", CuBaselineSample, sample_fields);

static const CuField legend_fields[] = {
    CU_FIELD(CuLegend, shape, CU_OPTIONAL, "The shape of the samples that have it."),
    CU_FIELD(CuLegend, paths, CU_ALWAYS, "Call paths and [scopes], sorted."),
    CU_FIELD(CuLegend, stretches, CU_OPTIONAL,
             "The parts of each frame's own cost around its CPIs."),
};
const CuSchema cu_legend_schema = CU_SCHEMA("legend", CuLegend, legend_fields);

static const CuField set_fields[] = {
    CU_FIELD(CuSampleSet, cu, CU_REQUIRED, "The cost of each of these samples."),
    CU_FIELD(CuSampleSet, called_cu, CU_OPTIONAL, "The part of it that other programs spent."),
    CU_FIELD(CuSampleSet, repeats, CU_OPTIONAL, "How many samples there are after the first."),
    CU_FIELD(CuSampleSet, shape, CU_OPTIONAL,
             "A hash of which programs it calls, and in what order. A baseline leaves it to the "
             "legend."),
    CU_FIELD(CuSampleSet, legend, CU_OPTIONAL, "The id of one of the scenario's legends."),
    CU_FIELD(CuSampleSet, units, CU_OPTIONAL,
             "One figure for each of the legend's paths, then for each of its stretches."),
    CU_FIELD(CuSampleSet, luck, CU_OPTIONAL,
             "The part of the cost that went on rejected bumps. Absent when it is not known."),
    CU_FIELD(CuSampleSet, called_luck, CU_OPTIONAL, "The part of that which other programs spent."),
    CU_FIELD(CuSampleSet, path_luck, CU_OPTIONAL,
             "The same for each of the legend's paths, unless `luck` is 0."),
    CU_FIELD(CuSampleSet, profiles, CU_OPTIONAL, "The ids of the profiles of its traced frames."),
    CU_NESTED(CuSampleSet, source, CU_OPTIONAL, OBJECT, cu_source_schema,
              "Where the first sample begins. Not in a baseline."),
};
const CuSchema cu_sample_set_schema = CU_SCHEMA("sample_set", CuSampleSet, set_fields);

static const CuField test_fields[] = {
    CU_NESTED(CuTestSamples, samples, CU_OPTIONAL, LIST, cu_sample_set_schema,
              "In the order that they were first sent."),
    CU_FIELD(CuTestSamples, accounts, CU_OPTIONAL, "A hash of its transactions' accounts."),
    CU_FIELD(CuTestSamples, digests, CU_OPTIONAL,
             "The 32 lowest digests that `accounts` is made from. Not in a baseline."),
    CU_FIELD(CuTestSamples, sends, CU_OPTIONAL,
             "A hash of its transactions' instructions, apart from keys and Compute Budget."),
    CU_FIELD(CuTestSamples, hashed, CU_OPTIONAL,
             "`program_hashes` has each program that it called. Not in a baseline."),
    CU_FIELD(CuTestSamples, build, CU_OPTIONAL,
             "Its id in the baseline's `builds`, when it is not the usual one; empty for none."),
    CU_FIELD(CuTestSamples, failed, CU_OPTIONAL, "How many of its samples failed."),
    CU_FIELD(CuTestSamples, diverted, CU_OPTIONAL,
             "How many of its calls went to another scenario because they failed."),
    CU_FIELD(CuTestSamples, pooled, CU_OPTIONAL,
             "It has over 256 distinct samples, so only the histogram has them."),
};
static const CuSchema test_schema = CU_SCHEMA("test_samples", CuTestSamples, test_fields);

static const CuField roster_fields[] = {
    CU_FIELD(
        CuRoster, too_many_unnamed, CU_OPTIONAL,
        "Over 256 distinct samples are of one test or of none, so only the histogram has all."),
    CU_FIELD(CuRoster, unnamed_failed, CU_OPTIONAL, "How many samples of no test failed."),
    CU_FIELD(CuRoster, unnamed_diverted, CU_OPTIONAL,
             "How many calls of no test went to another scenario because they failed."),
    CU_FIELD(CuRoster, program_hashes, CU_OPTIONAL,
             "By hash, the address of each program that its tests called. Not in a baseline."),
    CU_NESTED(CuRoster, unnamed, CU_OPTIONAL, LIST, cu_sample_set_schema,
              "The samples of no test."),
    CU_NESTED(CuRoster, legends, CU_OPTIONAL, MAP, cu_legend_schema,
              "By id, the names of the figures in `units`."),
    CU_NESTED(CuRoster, tests, CU_OPTIONAL, MAP, test_schema, "By test name, sorted."),
};
const CuSchema cu_roster_schema = CU_SCHEMA("roster", CuRoster, roster_fields);

static const CuField entry_fields[] = {
    CU_FIELD(CuBaselineEntry, scenario, CU_OPTIONAL,
             "The scenario's name. From version 3 on, it is only the key."),
    CU_FIELD(CuBaselineEntry, actual_units, CU_REQUIRED,
             "Its total_cu. Without `costs` or `tests`, cu-profiler's sum of logged_cu."),
    CU_FIELD(CuBaselineEntry, budget, CU_OPTIONAL, "Its budget at the time."),
    CU_FIELD(CuBaselineEntry, timestamp, CU_OPTIONAL, "The value of --timestamp."),
    CU_FIELD(CuBaselineEntry, git_commit, CU_OPTIONAL, "The value of --commit."),
    CU_NESTED(CuBaselineEntry, fingerprint, CU_ALWAYS, OBJECT, cu_fingerprint_schema,
              "What the figures depend on."),
    CU_FIELD(CuBaselineEntry, profiler_version, CU_OPTIONAL, "The release that measured it."),
    CU_FIELD(CuBaselineEntry, instrumentation, CU_OPTIONAL,
             "`on` when its logs held markers, else `off`."),
    CU_ENUM(CuBaselineEntry, confidence, CU_OPTIONAL, cu_level_names, "Of the measurement."),
    CU_FIELD(CuBaselineEntry, approved, CU_ALWAYS, "It was written by `baseline approve`."),
    CU_FIELD(CuBaselineEntry, program_id, CU_OPTIONAL,
             "With instruction and expected, finds it after a change of label."),
    CU_FIELD(CuBaselineEntry, instruction, CU_OPTIONAL, "The instruction's name."),
    CU_FIELD(CuBaselineEntry, first_byte, CU_OPTIONAL,
             "That of a recorded instruction's data, which finds it if it loses its name."),
    CU_ENUM(CuBaselineEntry, expected, CU_OPTIONAL, cu_expected_names,
            "The outcome of its samples."),
    CU_FIELD(CuBaselineEntry, tags, CU_OPTIONAL, "Its tags at the time."),
    CU_FIELD(CuBaselineEntry, labels, CU_OPTIONAL,
             "The label that each program id has in the paths."),
    CU_NESTED(CuBaselineEntry, costs, CU_OPTIONAL, POINTER, cu_histogram_schema,
              "The costs of its samples. The file leaves them out when `tests` has them all."),
    CU_NESTED(CuBaselineEntry, own, CU_OPTIONAL, POINTER, cu_histogram_schema,
              "Their own shares, when those differ from the costs."),
    CU_NESTED(CuBaselineEntry, samples, CU_OPTIONAL, LIST, cu_baseline_sample_schema,
              "Where the 8 lowest and 8 highest costs went."),
    CU_NESTED(CuBaselineEntry, roster, CU_OPTIONAL, EMBED, cu_roster_schema, NULL),
};
const CuSchema cu_baseline_entry_schema =
    CU_OPEN_SCHEMA("baseline_entry", CuBaselineEntry, entry_fields);

static const CuField measured_build_fields[] = {
    CU_FIELD(CuMeasuredBuild, programs, CU_ALWAYS, NULL)};
static const CuSchema measured_build_schema =
    CU_SCHEMA_AS(CU_AS_VALUE, CuMeasuredBuild, measured_build_fields);

static const CuField baseline_fields[] = {
    CU_FIELD(CuBaseline, version, CU_ALWAYS,
             "4. Earlier releases write 2 or 3, and cu-profiler 1."),
    CU_ENUM(CuBaseline, by, CU_OPTIONAL, cu_grouping_names, "The --by that it was saved with."),
    CU_FIELD(CuBaseline, focus, CU_OPTIONAL, "The --focus that it was saved with."),
    CU_NESTED(CuBaseline, fingerprint, CU_OPTIONAL, OBJECT, cu_fingerprint_schema,
              "The runtime and program of each entry that names none of its own."),
    CU_FIELD(CuBaseline, build, CU_OPTIONAL, "The build of each test that names none of its own."),
    CU_NESTED(CuBaseline, builds, CU_OPTIONAL, MAP, measured_build_schema,
              "By id, the programs that a run called: the address of each, by its hash."),
    CU_NESTED(CuBaseline, records, CU_ALWAYS, MAP, cu_baseline_entry_schema,
              "By scenario name, sorted."),
    CU_NESTED(CuBaseline, programs, CU_OPTIONAL, MAP, cu_program_entry_schema,
              "By program name, sorted."),
    CU_NESTED(CuBaseline, profiles, CU_OPTIONAL, MAP, cu_kept_profile_schema,
              "By id, the functions and lines of the samples that were traced."),
};
const CuSchema cu_baseline_schema = CU_OPEN_SCHEMA("baseline", CuBaseline, baseline_fields);

static const CuField blame_fields[] = {
    CU_FIELD(CuBlame, path, CU_REQUIRED,
             "A call path, a [scope] in one, a function, or `(unattributed)`."),
    CU_FIELD(CuBlame, delta_units, CU_REQUIRED, "The change in its own figure."),
    CU_FIELD(CuBlame, baseline_units, CU_OPTIONAL, "Absent when it is new."),
    CU_FIELD(CuBlame, current_units, CU_OPTIONAL, "Absent when it is gone."),
};
const CuSchema cu_blame_schema = CU_SCHEMA("blame", CuBlame, blame_fields);

static const CuField comparison_fields[] = {
    CU_FIELD(CuComparison, matched, CU_ALWAYS, "The baseline is not stale."),
    CU_FIELD(CuComparison, stale_reasons, CU_OPTIONAL, "Why it is."),
    CU_FIELD(
        CuComparison, baseline_units, CU_ALWAYS,
        "What was charged in the pair furthest over its limit, else the highest that changed."),
    CU_FIELD(CuComparison, current_units, CU_ALWAYS, "The other of that pair."),
    CU_FIELD(CuComparison, delta_units, CU_ALWAYS, "The change that was held to the limit."),
    CU_FIELD(CuComparison, noise_units, CU_OPTIONAL,
             "The rest of the pair's difference, which other keys made."),
    CU_FIELD(CuComparison, delta_pct, CU_OPTIONAL, "Absent when the baseline is 0."),
    CU_FIELD(CuComparison, own_delta_units, CU_OPTIONAL,
             "The part of delta_units in the program's own code."),
    CU_FIELD(CuComparison, baseline_samples, CU_OPTIONAL, "How many samples the baseline has."),
    CU_FIELD(CuComparison, baseline_name, CU_OPTIONAL, "The entry's name, when it is another."),
    CU_FIELD(CuComparison, approved, CU_OPTIONAL,
             "The change is against --base-baseline, and the run's baseline accepts it."),
    CU_FIELD(CuComparison, improved, CU_OPTIONAL,
             "A sample fell by more than the limit, and none rose."),
    CU_FIELD(CuComparison, against_capture, CU_OPTIONAL, "The other side is not a baseline."),
    CU_FIELD(CuComparison, legacy, CU_OPTIONAL,
             "The entry is cu-profiler's, so sums of logged_cu are compared."),
    CU_FIELD(CuComparison, program_changed, CU_OPTIONAL, "The program binary is another."),
    CU_FIELD(CuComparison, test_changed, CU_OPTIONAL,
             "The pair's programs are unchanged, so its test is the cause."),
    CU_FIELD(CuComparison, needs_luck, CU_OPTIONAL,
             "The verdict or the figure would be better if the captures had their luck."),
    CU_FIELD(CuComparison, notes, CU_OPTIONAL, "What limits this comparison."),
    CU_NESTED(CuComparison, blame, CU_ALWAYS, LIST, cu_blame_schema,
              "Largest first; adds up to delta_units."),
    CU_NESTED(CuComparison, functions, CU_OPTIONAL, LIST, cu_blame_schema,
              "The functions that changed, when both sides were traced."),
    CU_FIELD(CuComparison, test, CU_OPTIONAL, "The test that both samples of the pair are of."),
    CU_NESTED(CuComparison, stretches, CU_OPTIONAL, LIST, cu_blame_schema,
              "The stretches before, between and after CPIs that changed, largest first."),
    CU_NESTED(CuComparison, code, CU_OPTIONAL, POINTER, cu_code_change_schema,
              "The source that changed in cost, when both sides were traced."),
    CU_FIELD(CuComparison, noise_tolerated, CU_OPTIONAL,
             "tolerate_pda_noise made some pair's change an estimate."),
    CU_FIELD(CuComparison, unpaired, CU_OPTIONAL,
             "No sample has a partner, or a call now fails. The two figures are each side's own."),
    CU_FIELD(CuComparison, ambiguous, CU_OPTIONAL,
             "The samples can be read as a rise or not, so no change is shown."),
};
const CuSchema cu_comparison_schema = CU_SCHEMA("comparison", CuComparison, comparison_fields);

static const char *const change_names[] = {"same",      "changed",  "new", "removed",
                                           "now_fails", "in_doubt", NULL};

static const CuField result_fields[] = {
    CU_FIELD(CuTestResult, name, CU_REQUIRED, "The test's name."),
    CU_FIELD(CuTestResult, baseline_name, CU_OPTIONAL, "Its name there, when it is another."),
    CU_ENUM(CuTestResult, change, CU_OPTIONAL, change_names, "Absent when nothing was compared."),
    CU_FIELD(CuTestResult, has_no_partner, CU_OPTIONAL,
             "It is new to the whole baseline, and not only to this scenario."),
    CU_FIELD(CuTestResult, samples, CU_OPTIONAL, "How many it has in this run."),
    CU_FIELD(CuTestResult, baseline_units, CU_OPTIONAL,
             "Of its pair that is furthest over a limit or that changed, else its most expensive "
             "sample."),
    CU_FIELD(CuTestResult, current_units, CU_OPTIONAL, "Likewise, in this run."),
    CU_FIELD(CuTestResult, delta_units, CU_OPTIONAL, "As in a comparison."),
    CU_FIELD(CuTestResult, noise_units, CU_OPTIONAL, "As in a comparison."),
    CU_FIELD(CuTestResult, over_limit, CU_OPTIONAL, "It breaks a regression limit."),
    CU_FIELD(CuTestResult, accounts_changed, CU_OPTIONAL, "Its accounts are not the baseline's."),
    CU_FIELD(CuTestResult, test_changed, CU_OPTIONAL, "As in a comparison."),
    CU_NESTED(CuTestResult, blame, CU_OPTIONAL, LIST, cu_blame_schema, "As in a comparison."),
    CU_NESTED(CuTestResult, stretches, CU_OPTIONAL, LIST, cu_blame_schema, "As in a comparison."),
    CU_NESTED(CuTestResult, functions, CU_OPTIONAL, LIST, cu_blame_schema, "As in a comparison."),
    CU_NESTED(CuTestResult, code, CU_OPTIONAL, POINTER, cu_code_change_schema,
              "As in a comparison."),
};
const CuSchema cu_test_result_schema = CU_SCHEMA("test_result", CuTestResult, result_fields);
