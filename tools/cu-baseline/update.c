#include "update.h"

#include "base/figures.h"
#include "base/map.h"
#include "io/output.h"
#include "model/noise.h"
#include "model/policy.h"
#include "record/gate_shapes.h"
#include "report/names.h"
#include "store.h"

#include <unistd.h>

typedef struct Update {
    const CuUpdateSettings *settings;
    CuGathered *run;
    CuContext *context;
    CuArena *arena;
    CuBaseline baseline;
    CuTexts wanted;   /* the whole names that were asked for */
    CuMap names;      /* of every scenario in the run */
    CuMap identities; /* of the scenarios that may be in the baseline under another name */
    CuText refusal;   /* why a scenario that had to be kept could not be */
    size_t changed;
    CuMap dropped; /* the tests that replaced entries had, and the new ones lack */
    CuText first_dropped;
} Update;

static bool is_wanted(const Update *update, CuText name) {
    return !update->settings->names.count || cu_texts_contain(&update->wanted, name);
}

/* A run without the report's labels still has the same program and instruction. */
static CuText name_in_run(Update *update, CuText name) {
    const CuBaselineEntry *entry = cu_find_entry(&update->baseline, name);
    if (!entry || cu_map_get(&update->names, name))
        return name;
    CuText identity = cu_identity_of(update->arena, entry);
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios)
        if (scenario->identities.count && cu_equal(scenario->identities.items[0], identity))
            return scenario->name;
    return name;
}

static bool find_wanted(Update *update) {
    CuTexts names = {0};
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios)
        *CU_APPEND(update->arena, names) = scenario->name;
    CU_EACH (const CuProgramEntry, program, update->run->programs)
        *CU_APPEND(update->arena, names) = program->name;
    CU_EACH (const CuText, given, update->settings->names) {
        CuText name = name_in_run(update, *given);
        CuContext attempt = {0};
        size_t index = 0;
        if (!cu_select_name(&attempt, update->arena, &names, name, &index))
            return cu_fail(update->context, CU_EXIT_BASELINE, "nothing was approved: %s",
                           attempt.message);
        *CU_APPEND(update->arena, update->wanted) = names.items[index];
    }
    return true;
}

static void note_identities(Update *update, const CuGatheredScenario *scenario) {
    if (cu_find_entry(&update->baseline, scenario->name))
        return;
    CU_EACH (const CuText, identity, scenario->identities)
        cu_map_put(&update->identities, *identity, update);
}

/* Whether the run has it under another name, after a change of label. */
static bool is_renamed(Update *update, const CuBaselineEntry *entry) {
    return !cu_map_get(&update->names, entry->name) && entry->program_id.length &&
           cu_map_get(&update->identities, cu_identity_of(update->arena, entry));
}

static bool check_grouping(Update *update) {
    CuText other = cu_other_grouping(update->arena, &update->baseline, &update->run->run);
    return !other.length ||
           cu_fail(update->context, CU_EXIT_USAGE,
                   "%s is as it was: %s; to change that, run `cu-ci baseline save`",
                   update->settings->path, other.data);
}

/* A scenario that a damaged run lacks may only be hidden. */
static bool check_run_is_whole(Update *update) {
    const char *path = update->settings->path;
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios)
        if (scenario->damaged)
            return cu_fail(update->context, CU_EXIT_UNMEASURED,
                           "%s is as it was, since the run is damaged: %s: %s", path,
                           scenario->name.data, scenario->refusal.data);
    CuText empty = update->run->totals.empty_file;
    return !empty.length ||
           cu_fail(update->context, CU_EXIT_UNMEASURED,
                   "%s is as it was, since %.*s holds no transaction; check that its tests ran",
                   path, CU_SHOW(empty));
}

static bool prune(Update *update) {
    CuBaseline *baseline = &update->baseline;
    if (!check_grouping(update) || !check_run_is_whole(update))
        return false;
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios)
        note_identities(update, scenario);
    CuTexts removed = {0};
    size_t kept = 0;
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        if (cu_map_get(&update->names, entry->name) || is_renamed(update, entry) ||
            !cu_is_selected(&update->run->run, entry->name, &entry->tags))
            baseline->records.items[kept++] = *entry;
        else
            *CU_APPEND(update->arena, removed) = entry->name;
    if (removed.count && (!kept || !update->run->scenarios.count))
        return cu_fail(
            update->context, CU_EXIT_UNMEASURED,
            "%s is as it was: the run has none of its scenarios, so pruning would turn the gate "
            "off; check the input and its --by and --focus, or delete the file and save it again",
            update->settings->path);
    CU_EACH (const CuText, name, removed)
        cu_note(update->context, CU_NOTE, "removed %.*s", CU_SHOW(*name));
    update->changed = removed.count;
    baseline->records.count = kept;
    return true;
}

static bool encode_alike(const CuShape *shape, const void *a, const void *b) {
    if (!a || !b)
        return a == b;
    CuBuffer first = {0};
    CuBuffer second = {0};
    cu_encode(&first, shape, a);
    cu_encode(&second, shape, b);
    bool alike = cu_equal(cu_buffer_text(&first), cu_buffer_text(&second));
    cu_buffer_free(&first);
    cu_buffer_free(&second);
    return alike;
}

static bool has_same_figures(const CuBaselineEntry *old, const CuBaselineEntry *entry) {
    CuFingerprint fingerprint = entry->fingerprint;
    fingerprint.program_binary_hash = old->fingerprint.program_binary_hash;
    return encode_alike(&cu_spread_shape, old->costs, entry->costs) &&
           encode_alike(&cu_spread_shape, old->own, entry->own) &&
           encode_alike(&cu_fingerprint_shape, &old->fingerprint, &fingerprint) &&
           (!cu_has_roster(old) || encode_alike(&cu_roster_shape, &old->roster, &entry->roster));
}

static void leave_out(Update *update, const CuGatheredScenario *scenario) {
    CuText refusal = cu_format(update->arena, "%s was left out: %s", scenario->name.data,
                               scenario->refusal.data);
    if ((scenario->required || update->wanted.count) && !update->refusal.data)
        update->refusal = refusal;
    else
        cu_note(update->context, CU_NOTE, "%s", refusal.data);
}

static void note_dropped_tests(Update *update, const CuBaselineEntry *old,
                               const CuBaselineEntry *entry) {
    CU_EACH (const CuTestSamples, test, old->roster.tests)
        if (test->samples.count && !cu_find_test(entry, test->name)) {
            update->first_dropped = cu_or(update->first_dropped, test->name);
            cu_map_put(&update->dropped, test->name, update);
        }
}

/* Saving one shard, or a filtered run, would otherwise take the other tests off the gate unseen. */
static void warn_of_dropped_tests(const Update *update) {
    size_t count = update->dropped.count;
    if (count)
        cu_note(update->context, CU_NOTE,
                "dropped the figures of %s test%s that this run lacks, such as `%.*s`; if only "
                "part of the suite ran, run all of it and save again",
                cu_grouped(count).text, cu_plural(count), CU_SHOW(update->first_dropped));
}

static void take_entry(Update *update, const CuGatheredScenario *scenario, CuBaseline *fresh) {
    CuBaselineEntry *entry = scenario->entry;
    const CuBaselineEntry *old = cu_find_entry(&update->baseline, entry->name);
    entry->approved = update->settings->kind == CU_APPROVE;
    /* --all leaves alone what did not change, so that the diff shows only what was approved. */
    bool unchanged =
        entry->approved && !update->wanted.count && old && has_same_figures(old, entry);
    *CU_APPEND(update->arena, fresh->records) = unchanged ? *old : *entry;
    if (!unchanged)
        update->changed++;
    if (old)
        note_dropped_tests(update, old, entry);
    note_identities(update, scenario);
}

static void warn_of_noise(Update *update, const CuBaseline *fresh) {
    const CuBaselineEntry *first = NULL;
    size_t noisy = 0;
    CU_EACH (const CuBaselineEntry, entry, fresh->records)
        if (cu_is_noisy(entry)) {
            first = first ? first : entry;
            noisy++;
        }
    if (first)
        cu_note(update->context, CU_NOTE,
                "%s scenario%s show%s PDA noise, such as %s: costs differ by steps of 1,500 CU. If "
                "the tests draw random keys, unchanged code can fail; record them with `cu-ci "
                "test`, which seeds "
                "the keys, or set tolerate_pda_noise",
                cu_grouped(noisy).text, cu_plural(noisy), noisy == 1 ? "s" : "", first->name.data);
}

static bool merge(Update *update) {
    CuArena *arena = update->arena;
    CuBaseline *baseline = &update->baseline;
    CuBaseline fresh = {0};
    if (update->settings->kind == CU_APPROVE && (!check_grouping(update) || !find_wanted(update)))
        return false;
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios) {
        if (!is_wanted(update, scenario->name))
            continue;
        if (scenario->entry)
            take_entry(update, scenario, &fresh);
        else
            leave_out(update, scenario);
    }
    CU_EACH (const CuProgramEntry, program, update->run->programs)
        if (is_wanted(update, program->name))
            *CU_APPEND(arena, fresh.programs) = *program;
    if (!fresh.records.count && !fresh.programs.count) {
        CuText reason =
            cu_format(arena, "no scenario has an exact figure to keep, so %s is as it was",
                      update->settings->path);
        return cu_fail(update->context, CU_EXIT_UNMEASURED, "%s",
                       cu_or(update->refusal, reason).data);
    }
    update->changed += fresh.programs.count;
    warn_of_dropped_tests(update);
    if (update->settings->kind == CU_SAVE)
        warn_of_noise(update, &fresh);
    /* An approval leaves the rest of an old baseline as it is, and its grouping is not known. */
    if (update->settings->kind == CU_SAVE && fresh.records.count) {
        baseline->by = update->run->run.by;
        baseline->focus = update->run->run.focus;
    }
    CU_SORT(fresh.records, cu_order_by_name);
    CuBaseline sorted = fresh;
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        if (!cu_find_entry(&sorted, entry->name) && !is_renamed(update, entry))
            *CU_APPEND(arena, fresh.records) = *entry;
    CU_EACH (const CuProgramEntry, entry, baseline->programs)
        if (!cu_find_program_entry(&sorted, entry->name))
            *CU_APPEND(arena, fresh.programs) = *entry;
    baseline->records = fresh.records;
    baseline->programs = fresh.programs;
    return true;
}

static bool rewrite(Update *update) {
    static const char *const verbs[] = {"saved", "approved", "pruned"};
    CuUpdateKind kind = update->settings->kind;
    const char *path = update->settings->path;
    if ((kind != CU_SAVE || cu_file_exists(path)) &&
        !cu_load_baseline(update->context, update->arena, path, &update->baseline))
        return false;
    if (kind == CU_PRUNE && !prune(update))
        return false;
    if (kind != CU_PRUNE && !merge(update))
        return false;
    cu_collect_profiles(update->arena, &update->baseline, &update->run->profiles);
    if (update->changed && !cu_store_baseline(update->context, path, &update->baseline))
        return false;
    cu_note(update->context, CU_NOTE, "%s %s entr%s in %s", verbs[kind],
            cu_grouped(update->changed).text, update->changed == 1 ? "y" : "ies", path);
    return !update->refusal.data ||
           cu_fail(update->context, CU_EXIT_UNMEASURED, "%s", update->refusal.data);
}

bool cu_update_baseline(const CuUpdateSettings *settings, CuGathered *run) {
    Update update = {
        .settings = settings, .run = run, .context = run->stage.context, .arena = run->arena};
    if (run->totals.problem.length)
        return cu_fail(update.context, CU_EXIT_UNMEASURED, "%s is as it was: %.*s", settings->path,
                       CU_SHOW(run->totals.problem));
    /* Under the lock, two updates at once both take effect. */
    int lock = cu_lock_folder_of(update.context, settings->path);
    if (lock < 0)
        return false;
    CU_EACH (const CuGatheredScenario, scenario, run->scenarios)
        cu_map_put(&update.names, scenario->name, &update);
    bool ok = rewrite(&update);
    close(lock);
    cu_map_free(&update.names);
    cu_map_free(&update.identities);
    cu_map_free(&update.dropped);
    return ok;
}
