#include "update.h"

#include "base/figures.h"
#include "base/map.h"
#include "baseline_file.h"
#include "grouping.h"
#include "heirs.h"
#include "io/output.h"
#include "kept_profiles.h"
#include "measured_builds.h"
#include "merge.h"
#include "model/noise.h"
#include "model/policy.h"
#include "record/records.h"
#include "renames.h"
#include "report/names.h"

#include <unistd.h>

typedef struct Update {
    const CuUpdateSettings *settings;
    CuGathered *run;
    CuContext *context;
    CuArena *arena;
    CuBaseline baseline;
    CuTexts wanted; /* the whole names that were asked for */
    CuMap names;    /* every scenario in the run, by its name */
    CuPartners partners;
    size_t renamed; /* how many tests */
    CuText refusal; /* why a scenario that had to be kept could not be */
    size_t changed;
} Update;

static bool is_wanted(const Update *update, CuText name) {
    return !update->settings->names.count || cu_texts_contain(&update->wanted, name);
}

/* A run without the report's labels has the entry under another name, or under several. */
static bool want_heirs(Update *update, CuText name) {
    size_t count = update->wanted.count;
    CU_EACH (const CuBaselineEntry, entry, update->baseline.records)
        if (cu_equal(entry->former_name, name) && !cu_map_get(&update->names, name))
            *CU_APPEND(update->arena, update->wanted) = entry->name;
    return update->wanted.count > count;
}

static bool find_wanted(Update *update) {
    CuTexts names = {0};
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios)
        *CU_APPEND(update->arena, names) = scenario->name;
    CU_EACH (const CuProgramEntry, program, update->run->programs)
        *CU_APPEND(update->arena, names) = program->name;
    CU_EACH (const CuText, given, update->settings->names) {
        if (want_heirs(update, *given))
            continue;
        CuContext attempt = {0};
        size_t index = 0;
        if (!cu_select_name(&attempt, update->arena, &names, *given, &index))
            return cu_fail(update->context, CU_EXIT_BASELINE, "nothing was approved: %s",
                           attempt.message);
        *CU_APPEND(update->arena, update->wanted) = names.items[index];
    }
    return true;
}

/* A test that a partial run lacks may only look like one that is new in it, so both are kept. */
static void follow_renames(Update *update) {
    CuPartners *partners = &update->partners;
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios)
        if (scenario->entry)
            cu_add_run_tests(update->arena, partners, &scenario->entry->roster);
    cu_add_blocked_tests(update->arena, partners, &update->run->totals);
    cu_pair_tests(update->arena, partners, &update->baseline, &update->run->run);
    if (update->settings->kind != CU_PRUNE && cu_is_partial_run(partners))
        cu_forget_renames(update->arena, partners);
    update->renamed =
        cu_follow_renames(update->arena, partners, &update->run->run, &update->baseline);
}

static void follow_rows(Update *update) {
    CuRunRows run = {.keeps_absent = update->settings->kind == CU_PRUNE ? NULL : &update->partners};
    CU_EACH (const CuGatheredScenario, scenario, update->run->scenarios)
        if (!scenario->absent)
            *CU_APPEND(update->arena, run.rows) = scenario->row;
    cu_follow_rows(update->arena, &run, &update->baseline);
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

/* Whether the run has the entry, whose other tests are then removed. */
static bool survives(Update *update, CuBaselineEntry *entry, size_t *removed_tests) {
    const CuGatheredScenario *scenario = cu_map_get(&update->names, entry->name);
    if (scenario && scenario->entry)
        *removed_tests += cu_prune_tests(update->arena, scenario->entry, entry);
    return scenario || !cu_is_selected(&update->run->run, entry->name, &entry->tags);
}

static bool prune(Update *update) {
    CuBaseline *baseline = &update->baseline;
    if (!check_grouping(update) || !check_run_is_whole(update))
        return false;
    CuTexts removed = {0};
    size_t kept = 0;
    size_t trimmed = 0;
    CU_EACH (CuBaselineEntry, entry, baseline->records) {
        size_t removed_tests = 0;
        if (survives(update, entry, &removed_tests))
            baseline->records.items[kept++] = *entry;
        else
            *CU_APPEND(update->arena, removed) = entry->name;
        if (removed_tests) {
            trimmed++;
            cu_note(update->context, CU_NOTE, "removed %s test%s of %.*s",
                    cu_grouped(removed_tests).text, cu_plural(removed_tests), CU_SHOW(entry->name));
        }
    }
    if (removed.count && (!kept || !update->names.count))
        return cu_fail(
            update->context, CU_EXIT_UNMEASURED,
            "%s is as it was: the run has none of its scenarios, so pruning would turn the gate "
            "off; check the input and its --by and --focus, or delete the file and save it again",
            update->settings->path);
    CU_EACH (const CuText, name, removed)
        cu_note(update->context, CU_NOTE, "removed %.*s", CU_SHOW(*name));
    update->changed = removed.count + trimmed;
    baseline->records.count = kept;
    return true;
}

static bool encode_alike(const CuSchema *schema, const void *a, const void *b) {
    if (!a || !b)
        return a == b;
    CuBuffer first = {0};
    CuBuffer second = {0};
    cu_encode(&first, schema, a);
    cu_encode(&second, schema, b);
    bool alike = cu_equal(cu_buffer_text(&first), cu_buffer_text(&second));
    cu_buffer_free(&first);
    cu_buffer_free(&second);
    return alike;
}

static bool has_same_samples(const CuSampleSets *old, const CuSampleSets *sets) {
    for (size_t i = 0; old->count == sets->count && i < old->count; i++)
        if (old->items[i].cu != sets->items[i].cu ||
            old->items[i].repeats != sets->items[i].repeats)
            return false;
    return old->count == sets->count;
}

static bool has_same_tests(const CuTests *old, const CuTests *tests) {
    for (size_t i = 0; old->count == tests->count && i < old->count; i++)
        if (!cu_equal(old->items[i].name, tests->items[i].name) ||
            !has_same_samples(&old->items[i].samples, &tests->items[i].samples))
            return false;
    return old->count == tests->count;
}

static bool has_same_figures(const CuBaselineEntry *old, const CuBaselineEntry *entry) {
    CuFingerprint fingerprint = entry->fingerprint;
    fingerprint.program_binary_hash = old->fingerprint.program_binary_hash;
    return encode_alike(&cu_histogram_schema, old->costs, entry->costs) &&
           encode_alike(&cu_histogram_schema, old->own, entry->own) &&
           encode_alike(&cu_fingerprint_schema, &old->fingerprint, &fingerprint) &&
           (!cu_has_roster(old) || has_same_tests(&old->roster.tests, &entry->roster.tests));
}

static void leave_out(Update *update, CuText name, CuText cause, bool required) {
    CuText refusal = cu_format(update->arena, "%s was left out: %s", name.data, cause.data);
    if ((required || update->wanted.count) && !update->refusal.data)
        update->refusal = refusal;
    else
        cu_note(update->context, CU_NOTE, "%s", refusal.data);
}

static void note_kept_tests(Update *update) {
    CuMap kept = {0};
    CuText first = {0};
    CU_EACH (const CuBaselineEntry, entry, update->baseline.records)
        CU_EACH (const CuTestSamples, test, entry->roster.tests)
            if (cu_run_selects(&update->run->run, entry) &&
                cu_outlives_run(&update->partners, test)) {
                first = cu_or(first, test->name);
                cu_map_put(&kept, test->name, update);
            }
    if (kept.count)
        cu_note(update->context, CU_NOTE,
                "kept %s test%s that this run lacks, such as `%.*s`; `cu-ci baseline prune` "
                "removes those that are gone for good",
                cu_grouped(kept.count).text, cu_plural(kept.count), CU_SHOW(first));
    cu_map_free(&kept);
}

/* False when it cannot replace the baseline's entry without losing a test. */
static bool merge_entry(Update *update, CuGatheredScenario *scenario, CuBaselineEntry *entry) {
    const CuBaselineEntry *old = cu_find_entry(&update->baseline, scenario->name);
    if (old && !cu_can_merge(&update->partners, old, entry))
        return false;
    if (old)
        cu_merge_entry(update->arena, &update->partners, old, entry);
    entry->approved = update->settings->kind == CU_APPROVE;
    /* --all keeps the head of what did not change, so that the diff shows what was approved. */
    if (entry->approved && !update->wanted.count && old && !old->former_name.length &&
        has_same_figures(old, entry)) {
        CuRoster roster = cu_has_roster(old) ? entry->roster : old->roster;
        *entry = *old;
        entry->roster = roster;
    } else {
        update->changed++;
    }
    return true;
}

static void take_entries(Update *update, CuBaseline *fresh) {
    CU_LIST(CuGatheredScenario *) sources = {0};
    CU_EACH (CuGatheredScenario, scenario, update->run->scenarios) {
        if (!is_wanted(update, scenario->name))
            continue;
        if (!scenario->entry) {
            /* A filtered run lacks what the config declares, and the baseline keeps that. */
            if (!scenario->absent || update->wanted.count ||
                !cu_find_entry(&update->baseline, scenario->name))
                leave_out(update, scenario->name, scenario->refusal, scenario->required);
            continue;
        }
        *CU_APPEND(update->arena, sources) = scenario;
        *CU_APPEND(update->arena, fresh->records) = *scenario->entry;
    }
    cu_add_build(update->arena, &update->baseline.builds, fresh);
    size_t kept = 0;
    for (size_t i = 0; i < sources.count; i++)
        if (merge_entry(update, sources.items[i], &fresh->records.items[i]))
            fresh->records.items[kept++] = fresh->records.items[i];
        else
            leave_out(update, sources.items[i]->name,
                      CU_TEXT("the baseline has tests of it that this run lacks, and their figures "
                              "cannot be kept apart; save a recording of the whole suite, or "
                              "delete the baseline and save it again"),
                      true);
    fresh->records.count = kept;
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
                "test`, which seeds the keys, or set tolerate_pda_noise",
                cu_grouped(noisy).text, cu_plural(noisy), noisy == 1 ? "s" : "", first->name.data);
}

static bool merge(Update *update) {
    CuArena *arena = update->arena;
    CuBaseline *baseline = &update->baseline;
    CuBaseline fresh = {0};
    if (update->settings->kind == CU_APPROVE && (!check_grouping(update) || !find_wanted(update)))
        return false;
    take_entries(update, &fresh);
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
        if (!cu_find_entry(&sorted, entry->name))
            *CU_APPEND(arena, fresh.records) = *entry;
    CU_EACH (const CuProgramEntry, entry, baseline->programs)
        if (!cu_find_program_entry(&sorted, entry->name))
            *CU_APPEND(arena, fresh.programs) = *entry;
    baseline->records = fresh.records;
    baseline->programs = fresh.programs;
    note_kept_tests(update);
    return true;
}

static bool rewrite(Update *update) {
    static const char *const verbs[] = {"saved", "approved", "pruned"};
    CuUpdateKind kind = update->settings->kind;
    const char *path = update->settings->path;
    if ((kind != CU_SAVE || cu_file_exists(path)) &&
        !cu_load_baseline(update->context, update->arena, path, &update->baseline))
        return false;
    follow_renames(update);
    follow_rows(update);
    if (kind == CU_PRUNE && !prune(update))
        return false;
    if (kind != CU_PRUNE && !merge(update))
        return false;
    cu_collect_profiles(update->arena, &update->baseline, &update->run->profiles);
    if ((update->changed || update->renamed) &&
        !cu_write_baseline(update->context, path, &update->baseline))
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
    CU_EACH (CuGatheredScenario, scenario, run->scenarios)
        if (!scenario->absent)
            cu_map_put(&update.names, scenario->name, scenario);
    bool ok = rewrite(&update);
    close(lock);
    cu_map_free(&update.names);
    cu_free_partners(&update.partners);
    return ok;
}
