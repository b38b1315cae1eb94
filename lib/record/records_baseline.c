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
const CuShape cu_fingerprint_shape = CU_SHAPE("fingerprint", CuFingerprint, fingerprint_fields);

static const CuField cost_fields[] = {CU_FIELD(CuCost, units, CU_ALWAYS, NULL)};
const CuShape cu_cost_shape = CU_SHAPE_AS(CU_AS_VALUE, CuCost, cost_fields);

static const CuField sample_fields[] = {
    CU_FIELD(CuBaselineSample, cu, CU_REQUIRED, "The sample's cost."),
    CU_FIELD(CuBaselineSample, own_cu, CU_OPTIONAL,
             "That cost less the other programs that it calls."),
    CU_NESTED(CuBaselineSample, paths, CU_ALWAYS, MAP, cu_cost_shape,
              "The own CU of each call path and [scope]."),
    CU_NESTED(CuBaselineSample, functions, CU_OPTIONAL, MAP, cu_cost_shape,
              "The own CU of each function, from a trace."),
};
static const CuShape sample_shape = CU_SHAPE("baseline_sample", CuBaselineSample, sample_fields);

static const CuField entry_fields[] = {
    CU_FIELD(CuBaselineEntry, scenario, CU_ALWAYS, "The scenario's name."),
    CU_FIELD(CuBaselineEntry, actual_units, CU_REQUIRED,
             "Its total_cu. Without `costs`, cu-profiler's sum of logged_cu."),
    CU_FIELD(CuBaselineEntry, budget, CU_OPTIONAL, "Its budget at the time."),
    CU_FIELD(CuBaselineEntry, timestamp, CU_OPTIONAL, "The value of --timestamp."),
    CU_FIELD(CuBaselineEntry, git_commit, CU_OPTIONAL, "The value of --commit."),
    CU_NESTED(CuBaselineEntry, fingerprint, CU_ALWAYS, OBJECT, cu_fingerprint_shape,
              "What the figures depend on."),
    CU_FIELD(CuBaselineEntry, profiler_version, CU_OPTIONAL, "The release that measured it."),
    CU_FIELD(CuBaselineEntry, instrumentation, CU_OPTIONAL,
             "`on` when its logs held markers, else `off`."),
    CU_ENUM(CuBaselineEntry, confidence, CU_OPTIONAL, cu_level_names, "Of the measurement."),
    CU_FIELD(CuBaselineEntry, approved, CU_ALWAYS, "It was written by `baseline approve`."),
    CU_FIELD(CuBaselineEntry, program_id, CU_OPTIONAL,
             "With instruction and expected, finds it after a change of label."),
    CU_FIELD(CuBaselineEntry, instruction, CU_OPTIONAL, "The instruction's name."),
    CU_ENUM(CuBaselineEntry, expected, CU_OPTIONAL, cu_expected_names,
            "The outcome of its samples."),
    CU_FIELD(CuBaselineEntry, tags, CU_OPTIONAL, "Its tags at the time."),
    CU_FIELD(CuBaselineEntry, labels, CU_OPTIONAL,
             "The label that each program id has in the paths."),
    CU_NESTED(CuBaselineEntry, costs, CU_OPTIONAL, POINTER, cu_spread_shape,
              "The costs of its samples."),
    CU_NESTED(CuBaselineEntry, own, CU_OPTIONAL, POINTER, cu_spread_shape,
              "Their own shares, when those differ from the costs."),
    CU_NESTED(CuBaselineEntry, samples, CU_OPTIONAL, LIST, sample_shape,
              "Where the 8 cheapest and 8 dearest costs went."),
};
const CuShape cu_baseline_entry_shape =
    CU_OPEN_SHAPE("baseline_entry", CuBaselineEntry, entry_fields);

static const CuField baseline_fields[] = {
    CU_FIELD(CuBaseline, version, CU_ALWAYS, "2. cu-profiler writes 1."),
    CU_NESTED(CuBaseline, records, CU_ALWAYS, MAP, cu_baseline_entry_shape,
              "By scenario name, sorted."),
    CU_NESTED(CuBaseline, programs, CU_OPTIONAL, MAP, cu_program_entry_shape,
              "By program name, sorted."),
};
const CuShape cu_baseline_shape = CU_OPEN_SHAPE("baseline", CuBaseline, baseline_fields);

static const CuField blame_fields[] = {
    CU_FIELD(CuBlame, path, CU_REQUIRED,
             "A call path, a [scope] in one, a function, or `(unattributed)`."),
    CU_FIELD(CuBlame, delta_units, CU_REQUIRED, "The change in its own figure."),
    CU_FIELD(CuBlame, baseline_units, CU_OPTIONAL, "Absent when it is new."),
    CU_FIELD(CuBlame, current_units, CU_OPTIONAL, "Absent when it is gone."),
};
const CuShape cu_blame_shape = CU_SHAPE("blame", CuBlame, blame_fields);

static const CuField comparison_fields[] = {
    CU_FIELD(CuComparison, matched, CU_ALWAYS, "The baseline is not stale."),
    CU_FIELD(CuComparison, stale_reasons, CU_OPTIONAL, "Why it is."),
    CU_FIELD(CuComparison, baseline_units, CU_ALWAYS,
             "Of the pair furthest over its limit, else the dearest that changed."),
    CU_FIELD(CuComparison, current_units, CU_ALWAYS, "The other of that pair."),
    CU_FIELD(CuComparison, delta_units, CU_ALWAYS, "The second less the first."),
    CU_FIELD(CuComparison, delta_pct, CU_OPTIONAL, "Absent when the baseline is 0."),
    CU_FIELD(CuComparison, own_delta_units, CU_OPTIONAL,
             "The part of delta_units in the program's own code."),
    CU_FIELD(CuComparison, baseline_samples, CU_OPTIONAL, "How many samples the baseline has."),
    CU_FIELD(CuComparison, baseline_name, CU_OPTIONAL, "The entry's name, when it is another."),
    CU_FIELD(CuComparison, approved, CU_OPTIONAL,
             "The change is against --base-baseline, and the run's baseline accepts it."),
    CU_FIELD(CuComparison, improved, CU_OPTIONAL, "A sample fell by more than the limit."),
    CU_FIELD(CuComparison, legacy, CU_OPTIONAL,
             "The entry is cu-profiler's, so sums of logged_cu are compared."),
    CU_FIELD(CuComparison, program_changed, CU_OPTIONAL, "The program binary is another."),
    CU_FIELD(CuComparison, notes, CU_OPTIONAL, "What limits this comparison."),
    CU_NESTED(CuComparison, blame, CU_ALWAYS, LIST, cu_blame_shape,
              "Largest first; adds up to delta_units."),
    CU_NESTED(CuComparison, functions, CU_OPTIONAL, LIST, cu_blame_shape,
              "The functions that changed, when both sides were traced."),
};
const CuShape cu_comparison_shape = CU_SHAPE("comparison", CuComparison, comparison_fields);
