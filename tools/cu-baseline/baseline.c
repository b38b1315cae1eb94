#include "baseline.h"

#include "base/map.h"
#include "base/number.h"
#include "baseline_file.h"
#include "compare.h"
#include "entry.h"
#include "failures.h"
#include "grouping.h"
#include "heirs.h"
#include "io/output.h"
#include "missing.h"
#include "model/histogram.h"
#include "model/policy.h"
#include "model/program_change.h"
#include "model/provenance.h"
#include "model/regression.h"
#include "record/records.h"
#include "record/verdict.h"
#include "renames.h"

#include <stdlib.h>

/* A baseline, and which of its tests are the run's. */
typedef struct Reference {
    CuBaseline baseline;
    CuPartners partners;
} Reference;

/* Each has an arena, so that it makes room for the report as soon as it has been judged. */
typedef struct Held {
    CuArena arena;
    CuScenario *scenario;
} Held;

typedef struct Comparer {
    CuStage stage;
    const CuBaselineSettings *file;
    CuRegressionSettings settings;
    CuArena arena;
    CuArena scratch;
    bool loaded; /* there is a baseline to compare with */
    Reference own;
    Reference base; /* that of --base-baseline */
    CuMap used;     /* the names of the entries that the run has a scenario for */
    CuRun run;
    CuTotals *totals; /* held, so that they can say what was missing */
    size_t excused;   /* the scenarios that --allow-missing left out */
    CuPairs provenance;
    CuText first_program_hash; /* absent until a program comes */
    CuProfiles profiles;
    bool any_program;
    bool any_found; /* some scenario has an entry */
    CuFailures failures;
    /* A test is known by all its scenarios together, and an entry may have an old name. */
    CU_LIST(Held) held;
} Comparer;

static CuSides sides_of(const Comparer *comparer, const Reference *reference,
                        const CuBaselineEntry *old, const CuBaselineEntry *new) {
    return (CuSides){.baseline = &reference->baseline,
                     .old = old,
                     .new = new,
                     .new_profiles = &comparer->profiles,
                     .partners = &reference->partners,
                     .allow_missing = comparer->settings.allow_missing,
                     .is_saved = !comparer->settings.reference};
}

/* Shows the change from the target branch's baseline, when this one has accepted it. */
static void show_approval(Comparer *comparer, const CuBaselineEntry *current,
                          CuScenario *scenario) {
    const CuBaselineEntry *base = cu_find_entry(&comparer->base.baseline, scenario->name);
    if (!base || scenario->status >= CU_STATUS_UNKNOWN)
        return;
    CuScenario trial = {.name = scenario->name,
                        .policy = scenario->policy,
                        .measurement = scenario->measurement,
                        .fingerprint = scenario->fingerprint,
                        .state = scenario->state,
                        .tests = scenario->tests};
    cu_use_default_limit(&trial.policy);
    CuSides sides = sides_of(comparer, &comparer->base, base, current);
    cu_compare_scenario(&comparer->scratch, &sides, &comparer->failures, &trial);
    CuComparison *from_base = trial.baseline_comparison;
    const CuComparison *own =
        scenario->baseline == CU_BASELINE_FOUND ? scenario->baseline_comparison : NULL;
    if (!from_base->delta_units || (own && own->baseline_units == from_base->baseline_units))
        return;
    from_base->approved = from_base->delta_units > 0;
    from_base->improved = own && own->improved;
    from_base->needs_luck |= own && own->needs_luck;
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
    cu_overlay(&cu_fingerprint_schema, fingerprint, &known);
}

static void note_new(const Comparer *comparer, CuScenario *scenario) {
    scenario->baseline = CU_BASELINE_NEW;
    CU_EACH (CuTestResult, test, scenario->tests) {
        test->change = CU_TEST_NEW;
        test->has_no_partner = cu_is_new_test(&comparer->own.partners, test->name);
    }
}

static bool judge_absent(Comparer *comparer, CuScenario *scenario, const CuBaselineEntry *entry) {
    CuArena *arena = &comparer->scratch;
    CuText grouping = cu_other_grouping(arena, &comparer->own.baseline, &comparer->run);
    /* Under another grouping nothing may be left to compare, which is more than the flag allows. */
    bool regrouped = !comparer->any_found && grouping.length;
    bool unverified = scenario->state && scenario->state->unverified;
    CuAbsence absence = {entry, &comparer->failures, grouping, comparer->settings.reference != NULL,
                         comparer->settings.allow_missing && !regrouped && !unverified &&
                             scenario->origin != CU_ORIGIN_FILE};
    /* The other side of a replay lacks it for the same reason. */
    if (unverified && comparer->loaded && !scenario->verdicts.count) {
        scenario->gated = true;
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_UNMEASURED, scenario->unknown_reason);
    }
    if (cu_judge_absence(arena, &absence, scenario))
        return cu_emit(&comparer->stage, CU_RECORD_SCENARIO, scenario);
    comparer->excused++;
    cu_note(comparer->stage.context, CU_VERBOSE, "%.*s is not in this run",
            CU_SHOW(scenario->name));
    return true;
}

/* `entry` is the baseline's, and may be NULL. */
static bool judge(Comparer *comparer, CuScenario *scenario, const CuBaselineEntry *entry) {
    CuArena *arena = &comparer->scratch;
    cu_arena_reset(arena);
    cu_overlay(&cu_policy_schema, &scenario->policy, &comparer->settings.policy);
    add_provenance(comparer, &scenario->fingerprint);
    scenario->baseline = entry ? CU_BASELINE_FOUND : CU_BASELINE_ABSENT;
    if (!entry && comparer->loaded)
        note_new(comparer, scenario);
    CuBaselineEntry *current = NULL;
    if (scenario->state->costs.count)
        current = cu_make_entry(arena, scenario, &comparer->run);
    scenario->baseline_entry = cu_can_be_saved(scenario) ? current : NULL;
    bool may_hide_entry =
        scenario->origin == CU_ORIGIN_UNSEEN && comparer->own.baseline.records.count;
    if ((entry || may_hide_entry) && cu_is_on(scenario->policy.fail_on_regression, true))
        scenario->gated = true;
    if (entry) {
        cu_map_put(&comparer->used, entry->name, comparer);
        comparer->any_found |= scenario->state->seen > 0;
        cu_use_default_limit(&scenario->policy);
    }
    if (!scenario->state->seen)
        return judge_absent(comparer, scenario, entry);
    if (entry && current) {
        CuSides sides = sides_of(comparer, &comparer->own, entry, current);
        cu_compare_scenario(arena, &sides, &comparer->failures, scenario);
    }
    if (current)
        show_approval(comparer, current, scenario);
    cu_require_measurement(arena, scenario);
    return cu_emit(&comparer->stage, CU_RECORD_SCENARIO, scenario);
}

static bool must_wait(const Comparer *comparer, const CuScenario *scenario) {
    const CuBaseline *baseline = &comparer->own.baseline;
    if (!baseline->records.count && !comparer->base.baseline.records.count)
        return false;
    return scenario->state->roster.tests.count || !scenario->state->seen ||
           scenario->program_id.length;
}

static void hold(Comparer *comparer, const CuScenario *scenario) {
    Held held = {0};
    held.scenario = cu_clone(&held.arena, &cu_scenario_schema, scenario);
    /* An entry that follows its row borrows these, and outlives the scenario. */
    held.scenario->name = cu_copy(&comparer->arena, scenario->name);
    held.scenario->instruction = cu_copy(&comparer->arena, scenario->instruction);
    *CU_APPEND(&comparer->arena, comparer->held) = held;
}

static bool take_scenario(Comparer *comparer, CuScenario *scenario) {
    const CuBaseline *baseline = &comparer->own.baseline;
    if (!scenario->state || !cu_histogram_is_valid(&scenario->state->costs) ||
        !cu_histogram_is_valid(&scenario->state->own))
        return cu_fail(comparer->stage.context, CU_EXIT_DATA,
                       "the scenario `%.*s` has no whole `state`; give cu-baseline the records "
                       "that cu-budget wrote",
                       CU_SHOW(scenario->name));
    if (!must_wait(comparer, scenario)) {
        cu_note_failures(&comparer->arena, &comparer->failures, baseline, scenario);
        return judge(comparer, scenario, cu_find_entry(baseline, scenario->name));
    }
    hold(comparer, scenario);
    return true;
}

/* Gives the baseline's tests and entries the names that the run has for them. */
static void align(Comparer *comparer, Reference *reference) {
    CuArena *arena = &comparer->arena;
    CuRunRows rows = {0};
    if (!reference->baseline.records.count)
        return;
    CU_EACH (const Held, held, comparer->held) {
        cu_add_run_tests(arena, &reference->partners, &held->scenario->state->roster);
        *CU_APPEND(arena, rows.rows) = cu_row_of(arena, held->scenario);
    }
    if (comparer->totals)
        cu_add_blocked_tests(arena, &reference->partners, comparer->totals);
    cu_pair_tests(arena, &reference->partners, &reference->baseline, &comparer->run);
    cu_follow_renames(arena, &reference->partners, &comparer->run, &reference->baseline);
    cu_follow_rows(arena, &rows, &reference->baseline);
}

static bool judge_held(Comparer *comparer) {
    const CuBaseline *baseline = &comparer->own.baseline;
    align(comparer, &comparer->own);
    align(comparer, &comparer->base);
    if (comparer->totals)
        comparer->failures.blocked = comparer->totals->blocked_tests;
    CU_EACH (const Held, held, comparer->held)
        cu_note_failures(&comparer->arena, &comparer->failures, baseline, held->scenario);
    CU_EACH (Held, held, comparer->held) {
        if (!judge(comparer, held->scenario, cu_find_entry(baseline, held->scenario->name)))
            return false;
        cu_arena_free(&held->arena);
    }
    return true;
}

static bool judge_vanished(Comparer *comparer) {
    bool any_input = comparer->totals && comparer->totals->file_count;
    if (comparer->any_program && !any_input && !comparer->settings.expects_transactions)
        return true;
    CU_EACH (const CuBaselineEntry, entry, comparer->own.baseline.records) {
        if (cu_map_get(&comparer->used, entry->name) || !cu_run_selects(&comparer->run, entry))
            continue;
        CuScenario scenario = cu_vanished_scenario(entry, &comparer->run);
        cu_arena_reset(&comparer->scratch);
        if (!judge_absent(comparer, &scenario, entry))
            return false;
    }
    return true;
}

static bool emit_totals(Comparer *comparer) {
    CuTotals *totals = comparer->totals;
    if (!totals)
        return true;
    totals->missing_scenarios = comparer->excused;
    totals->missing_tests = comparer->settings.allow_missing ? comparer->own.partners.missing : 0;
    return cu_emit(&comparer->stage, CU_RECORD_TOTALS, totals);
}

/* That the tests failed says more, and is known only at the end of the input. */
static bool check_required(Comparer *comparer) {
    bool tests_failed = comparer->totals && comparer->totals->problem.length;
    return !comparer->settings.required || comparer->loaded || tests_failed ||
           cu_load_baseline(comparer->stage.context, &comparer->arena, CU_DEFAULT_BASELINE,
                            &(CuBaseline){0});
}

static bool finish(CuStage *stage) {
    Comparer *comparer = (Comparer *)stage;
    bool ok = check_required(comparer) && judge_held(comparer) && judge_vanished(comparer) &&
              emit_totals(comparer);
    if (!ok || comparer->any_program || !comparer->settings.policy.max_size_regression_pct.known)
        return ok;
    CuVerdict verdict = {
        CU_EXIT_UNMEASURED,
        CU_TEXT("max_size_regression_pct has no program to check: name one with --program")};
    return cu_emit(stage, CU_RECORD_VERDICT, &verdict);
}

static bool take_run(Comparer *comparer, CuRun *run) {
    cu_overlay(&cu_policy_schema, &run->defaults, &comparer->settings.policy);
    run->baseline = (CuText){0};
    if (comparer->settings.reference)
        run->against = comparer->settings.against;
    else if (comparer->loaded)
        run->baseline = cu_or(comparer->file->path, CU_TEXT(CU_DEFAULT_BASELINE));
    run->commit = comparer->file->commit;
    run->timestamp = comparer->file->timestamp;
    comparer->run = *run;
    cu_own(&comparer->arena, &cu_run_schema, &comparer->run);
    return cu_emit(&comparer->stage, CU_RECORD_RUN, run);
}

static bool take_program(Comparer *comparer, CuProgram *program) {
    if (!comparer->any_program)
        comparer->first_program_hash = cu_copy(&comparer->arena, program->sha256);
    comparer->any_program = true;
    cu_compare_program(&comparer->scratch, &comparer->run.defaults,
                       cu_find_program_entry(&comparer->own.baseline, program->name), program);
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
    if (record->type == CU_RECORD_TOTALS) {
        comparer->totals = cu_clone(&comparer->arena, &cu_totals_schema, record->totals);
        return true;
    }
    if (record->type == CU_RECORD_PROFILE)
        *CU_APPEND(&comparer->arena, comparer->profiles) =
            *(CuProfile *)cu_clone(&comparer->arena, &cu_profile_schema, record->profile);
    return cu_forward(stage, record);
}

static void destroy(CuStage *stage) {
    Comparer *comparer = (Comparer *)stage;
    CU_EACH (Held, held, comparer->held)
        cu_arena_free(&held->arena);
    cu_arena_free(&comparer->arena);
    cu_arena_free(&comparer->scratch);
    cu_map_free(&comparer->used);
    cu_free_partners(&comparer->own.partners);
    cu_free_partners(&comparer->base.partners);
    cu_free_failures(&comparer->failures);
    free(comparer);
}

static bool load(Comparer *comparer) {
    CuContext *context = comparer->stage.context;
    const CuRegressionSettings *settings = &comparer->settings;
    const char *given = comparer->file->path.data;
    const char *path = given ? given : CU_DEFAULT_BASELINE;
    if (settings->base_path.data &&
        !cu_load_baseline(context, &comparer->arena, settings->base_path.data,
                          &comparer->base.baseline))
        return false;
    comparer->loaded = settings->reference || given || cu_file_exists(path);
    if (settings->reference) {
        comparer->own.baseline = *settings->reference;
        return true;
    }
    cu_note(context, CU_VERBOSE, "baseline: %s", comparer->loaded ? path : "none");
    CuBaseline *baseline = &comparer->own.baseline;
    if (!comparer->loaded)
        return true;
    if (!cu_load_baseline(context, &comparer->arena, path, baseline))
        return false;
    return !(settings->required || given) || baseline->records.count || baseline->programs.count ||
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
    return &comparer->stage;
}
