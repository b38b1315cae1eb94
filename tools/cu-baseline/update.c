#include "base/figures.h"
#include "base/map.h"
#include "baseline.h"
#include "io/output.h"
#include "model/policy.h"
#include "model/program_change.h"
#include "record/stream.h"
#include "record/verdict.h"
#include "store.h"

#include <unistd.h>

typedef struct Update {
    CuStage stage;
    CuUpdateKind kind;
    CuText name; /* the one to approve; absent for all */
    const char *path;
    CuArena *arena;
    CuRun run;
    CuBaseline fresh;
    CuMap names;      /* of every scenario in the run */
    CuMap identities; /* of the fresh entries */
    CuText refusal;   /* why a scenario that had to be kept could not be */
    size_t changed;
} Update;

static void take_scenario(Update *update, const CuScenario *scenario) {
    CuArena *arena = update->arena;
    bool wanted = !update->name.data || cu_equal(update->name, scenario->name);
    if (scenario->baseline == CU_BASELINE_VANISHED)
        return;
    cu_map_put(&update->names, cu_copy(arena, scenario->name), update);
    CuText identity = cu_identity_of(arena, scenario->program_id, scenario->instruction,
                                     scenario->about.expected);
    if (identity.length && (update->kind == CU_PRUNE || (wanted && scenario->baseline_entry)))
        cu_map_put(&update->identities, identity, update);
    if (!wanted || update->kind == CU_PRUNE)
        return;
    if (scenario->baseline_entry) {
        CuBaselineEntry entry = *scenario->baseline_entry;
        cu_own(arena, &cu_baseline_entry_shape, &entry);
        entry.name = entry.scenario = cu_copy(arena, scenario->name);
        *CU_APPEND(arena, update->fresh.records) = entry;
        return;
    }
    CuText why =
        cu_or(scenario->unknown_reason,
              scenario->verdicts.count
                  ? scenario->verdicts.items[0].reason
                  : CU_TEXT("it has no `baseline_entry`, as only this release's reports do"));
    CuText refusal =
        cu_format(arena, "%.*s was left out: %.*s", CU_SHOW(scenario->name), CU_SHOW(why));
    bool required = update->name.data ||
                    cu_fold_verdicts(CU_EXIT_OK, &scenario->verdicts) == CU_EXIT_UNMEASURED;
    if (required && !update->refusal.data)
        update->refusal = refusal;
    else
        cu_note(update->stage.context, CU_NOTE, "%s", refusal.data);
}

static bool push(CuStage *stage, CuRecord *record) {
    Update *update = (Update *)stage;
    CuArena *arena = update->arena;
    if (record->type == CU_RECORD_RUN) {
        update->run = *(CuRun *)cu_clone(arena, &cu_run_shape, record->run);
    } else if (record->type == CU_RECORD_SCENARIO) {
        take_scenario(update, record->scenario);
    } else if (record->type == CU_RECORD_PROGRAM &&
               (!update->name.data || cu_equal(update->name, record->program->name))) {
        CuProgramEntry entry =
            cu_program_entry(arena, cu_clone(arena, &cu_program_shape, record->program));
        *CU_APPEND(arena, update->fresh.programs) = entry;
    }
    return !stage->sink || cu_forward(stage, record);
}

static bool has_same_costs(const CuSpread *a, const CuSpread *b) {
    if (!a || !b)
        return a == b;
    return a->sum == b->sum && a->histogram.count == b->histogram.count &&
           (!a->histogram.count || memcmp(a->histogram.items, b->histogram.items,
                                          a->histogram.count * sizeof(CuBucket)) == 0);
}

/* Whether the run has it under another name, after a change of label. */
static bool is_renamed(Update *update, const CuBaselineEntry *entry) {
    CuText identity =
        cu_identity_of(update->arena, entry->program_id, entry->instruction, entry->expected);
    return !cu_map_get(&update->names, entry->name) && identity.length &&
           cu_map_get(&update->identities, identity);
}

static void prune(Update *update, CuBaseline *baseline) {
    size_t kept = 0;
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        if (cu_map_get(&update->names, entry->name) || is_renamed(update, entry) ||
            !cu_is_selected(&update->run, entry->name, &entry->tags))
            baseline->records.items[kept++] = *entry;
        else
            cu_note(update->stage.context, CU_NOTE, "removed %.*s", CU_SHOW(entry->name));
    update->changed = baseline->records.count - kept;
    baseline->records.count = kept;
}

static void merge(Update *update, CuBaseline *baseline) {
    CuBaseline *fresh = &update->fresh;
    CU_SORT(fresh->records, cu_order_by_name);
    CU_EACH (CuBaselineEntry, entry, fresh->records) {
        const CuBaselineEntry *old = cu_find_entry(baseline, entry->name);
        bool same = old && has_same_costs(old->costs, entry->costs) &&
                    has_same_costs(old->own, entry->own) &&
                    cu_equal(old->fingerprint.fixture_hash, entry->fingerprint.fixture_hash) &&
                    cu_equal(old->fingerprint.scenario_hash, entry->fingerprint.scenario_hash) &&
                    cu_equal(old->fingerprint.config_hash, entry->fingerprint.config_hash) &&
                    cu_equal(old->fingerprint.runtime, entry->fingerprint.runtime);
        entry->approved = update->kind == CU_APPROVE;
        /* --all leaves alone what did not change, so that the diff shows only what was approved. */
        if (same && entry->approved && !update->name.data)
            *entry = *old;
        else
            update->changed++;
    }
    CuBaseline sorted = *fresh;
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        if (!cu_find_entry(&sorted, entry->name) && !is_renamed(update, entry))
            *CU_APPEND(update->arena, fresh->records) = *entry;
    update->changed += fresh->programs.count;
    CU_EACH (const CuProgramEntry, entry, baseline->programs)
        if (!cu_find_program_entry(&sorted, entry->name))
            *CU_APPEND(update->arena, fresh->programs) = *entry;
    fresh->extra = baseline->extra;
    *baseline = *fresh;
}

/* Under the lock, so that two updates at once both take effect. */
static bool rewrite(Update *update) {
    static const char *const verbs[] = {"saved", "approved", "pruned"};
    CuContext *context = update->stage.context;
    CuBaseline baseline = {0};
    if ((update->kind != CU_SAVE || cu_file_exists(update->path)) &&
        !cu_load_baseline(context, update->arena, update->path, &baseline))
        return false;
    (update->kind == CU_PRUNE ? prune : merge)(update, &baseline);
    if (update->changed && !cu_store_baseline(context, update->path, &baseline))
        return false;
    cu_note(context, CU_NOTE, "%s %s entr%s in %s", verbs[update->kind],
            cu_grouped(update->changed).text, update->changed == 1 ? "y" : "ies", update->path);
    return true;
}

static bool apply(Update *update) {
    CuContext *context = update->stage.context;
    if (update->kind != CU_PRUNE && !update->fresh.records.count && !update->fresh.programs.count) {
        if (update->refusal.data)
            return cu_fail(context, CU_EXIT_UNMEASURED, "%s", update->refusal.data);
        if (update->name.data)
            return cu_fail(context, CU_EXIT_BASELINE,
                           "there is no scenario `%s` in this run to approve; `cu-ci run --format "
                           "csv` lists their whole names",
                           update->name.data);
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "no scenario has an exact figure to keep, so %s is as it was", update->path);
    }
    int lock = cu_lock_folder_of(context, update->path);
    if (lock < 0)
        return false;
    bool ok = rewrite(update);
    close(lock);
    return ok && (!update->refusal.data ||
                  cu_fail(context, CU_EXIT_UNMEASURED, "%s", update->refusal.data));
}

static bool read_report(CuInvocation *invocation, const char *path, CuStage *update) {
    CuReport report;
    if (invocation->operands.count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--from takes the figures from the report, so %s cannot be read as well",
                       invocation->operands.items[0].data);
    bool ok = cu_load_report(invocation->context, invocation->arena, path, &report);
    CU_EACH (CuScenario, scenario, report.scenarios)
        ok = ok && push(update, &(CuRecord){.type = CU_RECORD_SCENARIO, .scenario = scenario});
    CU_EACH (CuProgram, program, report.programs)
        ok = ok && push(update, &(CuRecord){.type = CU_RECORD_PROGRAM, .program = program});
    return ok;
}

bool cu_update_baseline(CuInvocation *invocation, CuUpdateKind kind, CuUpdateSource *source,
                        CuStage *sink) {
    const CuBaselineSettings *file = cu_settings(invocation, &cu_baseline_options);
    const CuApprovalSettings *approval = cu_settings(invocation, &cu_approval_options);
    Update update = {.stage = {.push = push, .context = invocation->context, .sink = sink},
                     .kind = kind,
                     .arena = invocation->arena,
                     .path = file->path.data ? file->path.data : CU_DEFAULT_BASELINE};
    CuTexts *operands = &invocation->operands;
    if (kind == CU_APPROVE && !approval->all) {
        if (!operands->count)
            return cu_fail(invocation->context, CU_EXIT_USAGE,
                           "name the scenario to approve, or give --all");
        update.name = operands->items[0];
        *operands = (CuTexts){operands->items + 1, operands->count - 1, 0};
    }
    bool ok = (approval && approval->from.data
                   ? read_report(invocation, approval->from.data, &update.stage)
                   : source(invocation, &update.stage)) &&
              apply(&update);
    cu_map_free(&update.names);
    cu_map_free(&update.identities);
    return ok;
}
