#include "baseline.h"

#include "base/map.h"
#include "base/number.h"
#include "compare.h"
#include "entry.h"
#include "failures.h"
#include "io/output.h"
#include "model/names.h"
#include "model/policy.h"
#include "model/program_change.h"
#include "model/provenance.h"
#include "model/spread.h"
#include "record/records.h"
#include "record/verdict.h"
#include "store.h"

#include <stdlib.h>

typedef struct Comparer {
    CuStage stage;
    const CuBaselineSettings *file;
    CuRegressionSettings settings;
    CuArena arena;
    CuArena scratch;
    bool loaded; /* there is a baseline to compare with */
    CuBaseline baseline;
    bool *used;      /* for each of its entries, whether the run has that scenario */
    CuBaseline base; /* that of --base-baseline */
    CuRun run;
    CuPairs provenance;
    CuText first_program_hash; /* absent until a program comes */
    CuProfiles profiles;
    bool any_program;
    bool any_found; /* some scenario has an entry */
    bool any_input; /* the run read a capture, and not only programs */
    CuFailures failures;
    CU_LIST(CuScenario *) unmatched; /* their entries may be there under an old name */
} Comparer;

static void use_default_limit(CuPolicy *policy) {
    if (!cu_has_regression_limit(policy))
        policy->max_regression_pct = cu_real(CU_DEFAULT_REGRESSION_PCT);
}

/* Shows the change from the target branch's baseline, when this one has accepted it. */
static void show_approval(Comparer *comparer, const CuBaselineEntry *current,
                          CuScenario *scenario) {
    const CuBaselineEntry *base = cu_find_entry(&comparer->base, scenario->name);
    if (!base || scenario->status >= CU_STATUS_UNKNOWN)
        return;
    CuScenario trial = {.name = scenario->name,
                        .policy = scenario->policy,
                        .fingerprint = scenario->fingerprint,
                        .state = scenario->state,
                        .tests = scenario->tests};
    use_default_limit(&trial.policy);
    CuSides sides = {base, &comparer->base.profiles, current, &comparer->profiles};
    cu_compare_scenario(&comparer->scratch, &sides, &comparer->failures, &trial);
    CuComparison *from_base = trial.baseline_comparison;
    const CuComparison *own =
        scenario->baseline == CU_BASELINE_FOUND ? scenario->baseline_comparison : NULL;
    if (!from_base->delta_units || (own && own->baseline_units == from_base->baseline_units))
        return;
    from_base->approved = from_base->delta_units > 0;
    from_base->improved = own && own->improved;
    from_base->matched = !own || own->matched;
    from_base->stale_reasons = own ? own->stale_reasons : (CuTexts){0};
    from_base->baseline_samples = own ? own->baseline_samples : (CuCount){0};
    scenario->baseline_comparison = from_base;
    scenario->tests = trial.tests;
    CU_EACH (CuTestResult, test, scenario->tests)
        test->over_limit = false;
}

static void add_provenance(const Comparer *comparer, CuFingerprint *fingerprint) {
    CuText program = cu_pairs_get(&comparer->provenance, CU_TEXT("program_sha256"));
    CuFingerprint known = {.runtime = cu_pairs_get(&comparer->provenance, CU_TEXT("runtime")),
                           .program_binary_hash = cu_or(program, comparer->first_program_hash)};
    cu_overlay(&cu_fingerprint_shape, fingerprint, &known);
}

static void note_new(CuScenario *scenario) {
    scenario->baseline = CU_BASELINE_NEW;
    CU_EACH (CuTestResult, test, scenario->tests)
        test->change = CU_TEST_NEW;
}

/* `entry` is the baseline's, and may be NULL. */
static bool judge(Comparer *comparer, CuScenario *scenario, const CuBaselineEntry *entry) {
    CuArena *arena = &comparer->scratch;
    cu_arena_reset(arena);
    cu_overlay(&cu_policy_shape, &scenario->policy, &comparer->settings.policy);
    add_provenance(comparer, &scenario->fingerprint);
    scenario->baseline = entry ? CU_BASELINE_FOUND : CU_BASELINE_ABSENT;
    if (!entry && comparer->loaded)
        note_new(scenario);
    CuBaselineEntry *current = NULL;
    if (scenario->state->costs.count)
        current = cu_make_entry(arena, scenario, &comparer->run, &comparer->profiles);
    scenario->baseline_entry = cu_can_be_saved(scenario) ? current : NULL;
    bool may_hide_entry = scenario->origin == CU_ORIGIN_UNSEEN && comparer->baseline.records.count;
    if ((entry || may_hide_entry) && cu_is_on(scenario->policy.fail_on_regression, true))
        scenario->gated = true;
    if (entry) {
        comparer->used[entry - comparer->baseline.records.items] = true;
        comparer->any_found = true;
        use_default_limit(&scenario->policy);
    }
    if (entry && current) {
        CuSides sides = {entry, &comparer->baseline.profiles, current, &comparer->profiles};
        cu_compare_scenario(arena, &sides, &comparer->failures, scenario);
    }
    if (entry && !scenario->state->seen && !scenario->verdicts.count)
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_UNMEASURED, scenario->unknown_reason);
    if (current)
        show_approval(comparer, current, scenario);
    cu_require_measurement(arena, scenario);
    return cu_emit(&comparer->stage, CU_RECORD_SCENARIO, scenario);
}

static bool take_scenario(Comparer *comparer, CuScenario *scenario) {
    if (!scenario->state || !cu_spread_is_valid(&scenario->state->costs) ||
        !cu_spread_is_valid(&scenario->state->own))
        return cu_fail(comparer->stage.context, CU_EXIT_DATA,
                       "the scenario `%.*s` has no whole `state`; give cu-baseline the records "
                       "that cu-budget wrote",
                       CU_SHOW(scenario->name));
    const CuBaselineEntry *entry = cu_find_entry(&comparer->baseline, scenario->name);
    cu_note_failures(&comparer->arena, &comparer->failures, &comparer->baseline, scenario);
    if (entry || !comparer->baseline.records.count || !scenario->program_id.length)
        return judge(comparer, scenario, entry);
    *CU_APPEND(&comparer->arena, comparer->unmatched) =
        cu_clone(&comparer->arena, &cu_scenario_shape, scenario);
    return true;
}

static bool judge_unmatched(Comparer *comparer) {
    CuArena *arena = &comparer->arena;
    CuMap orphans = {0};
    for (size_t i = 0; comparer->unmatched.count && i < comparer->baseline.records.count; i++) {
        CuBaselineEntry *entry = &comparer->baseline.records.items[i];
        if (!comparer->used[i] && entry->program_id.length)
            cu_map_put(&orphans, cu_identity_of(arena, entry), entry);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < comparer->unmatched.count; i++) {
        CuScenario *scenario = comparer->unmatched.items[i];
        CuTexts identities = cu_identities_of(arena, scenario);
        const CuBaselineEntry *entry = NULL;
        for (size_t j = 0; !entry && j < identities.count; j++)
            entry = cu_map_get(&orphans, identities.items[j]);
        ok = judge(comparer, scenario, entry);
    }
    cu_map_free(&orphans);
    return ok;
}

static CuText why_vanished(Comparer *comparer, bool now_fails) {
    CuText grouping = cu_other_grouping(&comparer->scratch, &comparer->baseline, &comparer->run);
    if (grouping.length)
        return cu_format(&comparer->scratch,
                         "it is not in this run: %s; group the run as the baseline is",
                         grouping.data);
    if (now_fails)
        return CU_TEXT(
            "every call of it now fails, and its `/failed` row has the error; if that is "
            "meant, run `cu-ci baseline prune`");
    if (comparer->settings.reference)
        return CU_TEXT("it is in the capture of --against and not in this run; check that all the "
                       "tests ran, and if it is gone for good pass --allow-missing");
    return CU_TEXT("it is in the baseline and not in this run; check that all the tests ran, and "
                   "if it is gone for good run `cu-ci baseline prune`");
}

/* A suite that crashed half way looks just like one that lost a test. */
static bool report_vanished(Comparer *comparer, const CuBaselineEntry *entry) {
    CuArena *arena = &comparer->scratch;
    cu_arena_reset(arena);
    bool now_fails = cu_calls_now_fail(&comparer->failures, entry);
    /* Under another grouping nothing may be left to compare, which is more than the flag allows. */
    bool regrouped = !comparer->any_found &&
                     cu_other_grouping(arena, &comparer->baseline, &comparer->run).length;
    if (comparer->settings.allow_missing && !now_fails && !regrouped) {
        cu_note(comparer->stage.context, CU_VERBOSE, "%.*s is in the baseline and not in this run",
                CU_SHOW(entry->name));
        return true;
    }
    CuScenario scenario = {
        .name = entry->name,
        .status = CU_STATUS_UNKNOWN,
        .gated = true,
        .program_id = entry->program_id,
        .instruction = entry->instruction,
        .about = {.tags = entry->tags, .expected = entry->expected},
        .baseline = CU_BASELINE_VANISHED,
        .policy = comparer->run.defaults,
        .unknown_reason = why_vanished(comparer, now_fails),
        .tests = cu_removed_tests(arena, entry),
    };
    cu_add_verdict(arena, &scenario.verdicts, CU_EXIT_UNMEASURED, scenario.unknown_reason);
    return cu_emit(&comparer->stage, CU_RECORD_SCENARIO, &scenario);
}

static bool is_expected(const Comparer *comparer, const CuBaselineEntry *entry) {
    const CuRun *run = &comparer->run;
    bool programs_alone =
        comparer->any_program && !comparer->any_input && !comparer->settings.expects_transactions;
    return !programs_alone && cu_is_selected(run, entry->name, &entry->tags) &&
           !cu_is_ignored(&run->ignore, entry->name, entry->program_id, entry->instruction);
}

static bool finish(CuStage *stage) {
    Comparer *comparer = (Comparer *)stage;
    bool ok = judge_unmatched(comparer);
    for (size_t i = 0; ok && i < comparer->baseline.records.count; i++) {
        const CuBaselineEntry *entry = &comparer->baseline.records.items[i];
        if (!comparer->used[i] && is_expected(comparer, entry))
            ok = report_vanished(comparer, entry);
    }
    if (!ok || comparer->any_program || !comparer->settings.policy.max_size_regression_pct.known)
        return ok;
    CuVerdict verdict = {
        CU_EXIT_UNMEASURED,
        CU_TEXT("max_size_regression_pct has no program to check: name one with --program")};
    return cu_emit(stage, CU_RECORD_VERDICT, &verdict);
}

static bool take_run(Comparer *comparer, CuRun *run) {
    cu_overlay(&cu_policy_shape, &run->defaults, &comparer->settings.policy);
    run->baseline = (CuText){0};
    if (comparer->settings.reference)
        run->against = comparer->settings.against;
    else if (comparer->loaded)
        run->baseline = cu_or(comparer->file->path, CU_TEXT(CU_DEFAULT_BASELINE));
    run->commit = comparer->file->commit;
    run->timestamp = comparer->file->timestamp;
    comparer->run = *run;
    cu_own(&comparer->arena, &cu_run_shape, &comparer->run);
    return cu_emit(&comparer->stage, CU_RECORD_RUN, run);
}

static bool take_program(Comparer *comparer, CuProgram *program) {
    if (!comparer->any_program)
        comparer->first_program_hash = cu_copy(&comparer->arena, program->sha256);
    comparer->any_program = true;
    cu_compare_program(&comparer->scratch, &comparer->run.defaults,
                       cu_find_program_entry(&comparer->baseline, program->name), program);
    return cu_emit(&comparer->stage, CU_RECORD_PROGRAM, program);
}

static bool push(CuStage *stage, CuRecord *record) {
    Comparer *comparer = (Comparer *)stage;
    if (cu_is_log_event(record->type) || record->type == CU_RECORD_TRANSACTION)
        return cu_fail_missing_stage(stage->context, record->type);
    if (record->type == CU_RECORD_SCENARIO)
        return take_scenario(comparer, record->scenario);
    if (record->type == CU_RECORD_RUN)
        return take_run(comparer, record->run);
    if (record->type == CU_RECORD_PROGRAM)
        return take_program(comparer, record->program);
    if (record->type == CU_RECORD_PROVENANCE)
        cu_provenance_add(&comparer->arena, &comparer->provenance, record->provenance);
    if (record->type == CU_RECORD_TOTALS && record->totals->file_count)
        comparer->any_input = true;
    if (record->type == CU_RECORD_PROFILE)
        *CU_APPEND(&comparer->arena, comparer->profiles) =
            *(CuProfile *)cu_clone(&comparer->arena, &cu_profile_shape, record->profile);
    return cu_forward(stage, record);
}

static void destroy(CuStage *stage) {
    Comparer *comparer = (Comparer *)stage;
    cu_arena_free(&comparer->arena);
    cu_arena_free(&comparer->scratch);
    cu_free_failures(&comparer->failures);
    free(comparer);
}

static bool load(Comparer *comparer) {
    CuContext *context = comparer->stage.context;
    const CuRegressionSettings *settings = &comparer->settings;
    const char *given = comparer->file->path.data;
    const char *path = given ? given : CU_DEFAULT_BASELINE;
    if (settings->base_path.data &&
        !cu_load_baseline(context, &comparer->arena, settings->base_path.data, &comparer->base))
        return false;
    comparer->loaded = settings->reference || settings->required || given || cu_file_exists(path);
    if (settings->reference) {
        comparer->baseline = *settings->reference;
        return true;
    }
    cu_note(context, CU_VERBOSE, "baseline: %s", comparer->loaded ? path : "none");
    if (comparer->loaded && !cu_load_baseline(context, &comparer->arena, path, &comparer->baseline))
        return false;
    return !(settings->required || given) || comparer->baseline.records.count ||
           comparer->baseline.programs.count ||
           cu_fail(
               context, CU_EXIT_BASELINE,
               "the baseline at %s is empty, so it would gate nothing; run `cu-ci baseline save` "
               "on the main branch and commit the file",
               path);
}

CuStage *cu_comparer_create(const CuBaselineSettings *file, const CuRegressionSettings *regression,
                            CuStage *sink) {
    Comparer *comparer = cu_allocate(1, sizeof *comparer);
    comparer->stage = (CuStage){push, finish, destroy, NULL, sink->context, sink};
    comparer->file = file;
    if (!regression)
        return &comparer->stage;
    comparer->settings = *regression;
    if (!load(comparer)) {
        destroy(&comparer->stage);
        return NULL;
    }
    comparer->used =
        cu_arena_array(&comparer->arena, comparer->baseline.records.count, sizeof(bool));
    return &comparer->stage;
}
