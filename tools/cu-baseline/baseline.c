#include "baseline.h"

#include "base/map.h"
#include "base/number.h"
#include "compare.h"
#include "entry.h"
#include "io/output.h"
#include "model/policy.h"
#include "model/program_change.h"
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
    bool loaded;
    CuBaseline baseline;
    bool *used; /* for each of its entries */
    CuBaseline base;
    CuRun run;
    CuFingerprint fingerprint; /* the parts that come from provenance */
    CuProfiles profiles;
    bool any_program;
    CU_LIST(CuScenario *) unmatched; /* their entries may be there under an old label */
} Comparer;

static void use_default_limit(CuPolicy *policy) {
    if (!cu_has_regression_limit(policy))
        policy->max_regression_pct = cu_real(CU_DEFAULT_REGRESSION_PCT);
}

/* Shows the change from the target branch's baseline, when this one has accepted it. */
static void show_approval(Comparer *comparer, const CuBaselineEntry *entry, CuScenario *scenario) {
    const CuBaselineEntry *base = cu_find_entry(&comparer->base, scenario->name);
    if (!base || scenario->status >= CU_STATUS_UNKNOWN)
        return;
    CuScenario trial = {.name = scenario->name,
                        .policy = scenario->policy,
                        .fingerprint = scenario->fingerprint,
                        .baseline_entry = scenario->baseline_entry,
                        .state = scenario->state};
    use_default_limit(&trial.policy);
    cu_compare_scenario(&comparer->scratch, base, &trial);
    CuComparison *from_base = trial.baseline_comparison;
    const CuComparison *own = entry ? scenario->baseline_comparison : NULL;
    if (!from_base->delta_units || (own && own->baseline_units == from_base->baseline_units))
        return;
    from_base->approved = from_base->delta_units > 0;
    from_base->improved = own && own->improved;
    from_base->matched = !own || own->matched;
    from_base->stale_reasons = own ? own->stale_reasons : (CuTexts){0};
    from_base->baseline_samples = own ? own->baseline_samples : (CuCount){0};
    scenario->baseline_comparison = from_base;
}

static bool judge(Comparer *comparer, CuScenario *scenario, const CuBaselineEntry *entry) {
    CuArena *arena = &comparer->scratch;
    cu_arena_reset(arena);
    cu_overlay(&cu_policy_shape, &scenario->policy, &comparer->settings.policy);
    cu_overlay(&cu_fingerprint_shape, &scenario->fingerprint, &comparer->fingerprint);
    scenario->baseline = entry              ? CU_BASELINE_FOUND
                         : comparer->loaded ? CU_BASELINE_NEW
                                            : CU_BASELINE_ABSENT;
    scenario->baseline_entry = cu_make_entry(arena, scenario, &comparer->run, &comparer->profiles);
    bool gates = cu_is_on(scenario->policy.fail_on_regression, true);
    scenario->gated |=
        gates &&
        (entry || (scenario->origin == CU_ORIGIN_UNSEEN && comparer->baseline.records.count));
    if (entry) {
        comparer->used[entry - comparer->baseline.records.items] = true;
        use_default_limit(&scenario->policy);
    }
    if (entry && scenario->state->costs.count)
        cu_compare_scenario(arena, entry, scenario);
    if (entry && !scenario->state->seen && !scenario->verdicts.count)
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_UNMEASURED, scenario->unknown_reason);
    if (scenario->state->costs.count)
        show_approval(comparer, entry, scenario);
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
            cu_map_put(
                &orphans,
                cu_identity_of(arena, entry->program_id, entry->instruction, entry->expected),
                entry);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < comparer->unmatched.count; i++) {
        CuScenario *scenario = comparer->unmatched.items[i];
        ok = judge(
            comparer, scenario,
            cu_map_get(&orphans, cu_identity_of(arena, scenario->program_id, scenario->instruction,
                                                scenario->about.expected)));
    }
    cu_map_free(&orphans);
    return ok;
}

/* A suite that crashed half way looks just like one that lost a test. */
static bool report_vanished(Comparer *comparer, const CuBaselineEntry *entry) {
    if (comparer->settings.allow_missing) {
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
        .unknown_reason =
            CU_TEXT("it is in the baseline and not in this run; check that all the tests ran, and "
                    "if it is gone for good run `cu-ci baseline prune`"),
    };
    cu_arena_reset(&comparer->scratch);
    cu_add_verdict(&comparer->scratch, &scenario.verdicts, CU_EXIT_UNMEASURED,
                   scenario.unknown_reason);
    return cu_emit(&comparer->stage, CU_RECORD_SCENARIO, &scenario);
}

static bool finish(CuStage *stage) {
    Comparer *comparer = (Comparer *)stage;
    bool ok = judge_unmatched(comparer);
    for (size_t i = 0; ok && i < comparer->baseline.records.count; i++) {
        const CuBaselineEntry *entry = &comparer->baseline.records.items[i];
        if (!comparer->used[i] && cu_is_selected(&comparer->run, entry->name, &entry->tags))
            ok = report_vanished(comparer, entry);
    }
    if (ok && comparer->settings.policy.max_size_regression_pct.known && !comparer->any_program)
        return cu_emit(
            stage, CU_RECORD_VERDICT,
            &(CuVerdict){
                CU_EXIT_UNMEASURED,
                CU_TEXT(
                    "max_size_regression_pct has no program to hold: name one with --program")});
    return ok;
}

static bool take_run(Comparer *comparer, CuRun *run) {
    cu_overlay(&cu_policy_shape, &run->defaults, &comparer->settings.policy);
    run->baseline =
        comparer->loaded ? cu_or(comparer->file->path, CU_TEXT(CU_DEFAULT_BASELINE)) : (CuText){0};
    run->commit = comparer->file->commit;
    run->timestamp = comparer->file->timestamp;
    comparer->run = *run;
    cu_own(&comparer->arena, &cu_run_shape, &comparer->run);
    return cu_emit(&comparer->stage, CU_RECORD_RUN, run);
}

static bool take_program(Comparer *comparer, CuProgram *program) {
    if (!comparer->any_program && !comparer->fingerprint.program_binary_hash.length)
        comparer->fingerprint.program_binary_hash = cu_copy(&comparer->arena, program->sha256);
    comparer->any_program = true;
    cu_compare_program(&comparer->scratch, &comparer->run.defaults,
                       cu_find_program_entry(&comparer->baseline, program->name), program);
    return cu_emit(&comparer->stage, CU_RECORD_PROGRAM, program);
}

static void take_provenance(Comparer *comparer, const CuPair *pair) {
    CuFingerprint *fingerprint = &comparer->fingerprint;
    CuText *part = cu_is(pair->key, "runtime")          ? &fingerprint->runtime
                   : cu_is(pair->key, "program_sha256") ? &fingerprint->program_binary_hash
                                                        : NULL;
    if (part && !cu_equal(*part, pair->value))
        *part = cu_copy(&comparer->arena, pair->value);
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
        take_provenance(comparer, record->provenance);
    if (record->type == CU_RECORD_PROFILE)
        *CU_APPEND(&comparer->arena, comparer->profiles) =
            *(CuProfile *)cu_clone(&comparer->arena, &cu_profile_shape, record->profile);
    return cu_forward(stage, record);
}

static void destroy(CuStage *stage) {
    Comparer *comparer = (Comparer *)stage;
    cu_arena_free(&comparer->arena);
    cu_arena_free(&comparer->scratch);
    free(comparer);
}

CuStage *cu_baseline_create_for_update(CuInvocation *invocation, CuStage *sink) {
    Comparer *comparer = cu_allocate(1, sizeof *comparer);
    comparer->stage = (CuStage){push, finish, destroy, NULL, invocation->context, sink};
    comparer->file = cu_settings(invocation, &cu_baseline_options);
    return &comparer->stage;
}

static CuStage *create(CuInvocation *invocation, CuStage *sink, bool required) {
    Comparer *comparer = (Comparer *)cu_baseline_create_for_update(invocation, sink);
    CuContext *context = invocation->context;
    comparer->settings =
        *(const CuRegressionSettings *)cu_settings(invocation, &cu_regression_options);
    const char *path = comparer->file->path.data ? comparer->file->path.data : CU_DEFAULT_BASELINE;
    const char *base_path = comparer->settings.base_path.data;
    comparer->loaded = required || comparer->file->path.data || cu_file_exists(path);
    if ((comparer->loaded &&
         !cu_load_baseline(context, &comparer->arena, path, &comparer->baseline)) ||
        (base_path && !cu_load_baseline(context, &comparer->arena, base_path, &comparer->base))) {
        destroy(&comparer->stage);
        return NULL;
    }
    cu_note(context, CU_VERBOSE, "baseline: %s", comparer->loaded ? path : "none");
    comparer->used =
        cu_arena_array(&comparer->arena, comparer->baseline.records.count, sizeof(bool));
    return &comparer->stage;
}

CuStage *cu_baseline_create(CuInvocation *invocation, CuStage *sink) {
    return create(invocation, sink, false);
}

CuStage *cu_baseline_create_required(CuInvocation *invocation, CuStage *sink) {
    return create(invocation, sink, true);
}
