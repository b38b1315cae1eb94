#include "baseline_file.h"

#include "base/number.h"
#include "io/output.h"
#include "kept_profiles.h"
#include "model/histogram.h"
#include "model/names.h"
#include "model/policy.h"
#include "record/records.h"
#include "record/stored.h"

#include <stdlib.h>

#define FIX "restore it from version control, or delete it and run `cu-ci baseline save`"

static void add_sets(CuHistogram *costs, CuHistogram *own, const CuSampleSets *sets) {
    CU_EACH (const CuSampleSet, set, *sets) {
        cu_histogram_add_many(costs, set->cu, cu_samples_in(set));
        cu_histogram_add_many(own, cu_subtract(set->cu, set->called_cu), cu_samples_in(set));
    }
}

uint64_t cu_add_to_histograms(CuArena *arena, CuBaselineEntry *entry, const CuTests *tests,
                              const CuSampleSets *unnamed) {
    CuHistogram costs = {0};
    CuHistogram own = {0};
    if (entry->costs) {
        cu_histogram_merge(&costs, entry->costs);
        cu_histogram_merge(&own, entry->own ? entry->own : entry->costs);
    }
    add_sets(&costs, &own, unnamed);
    CU_EACH (const CuTestSamples, test, *tests)
        add_sets(&costs, &own, &test->samples);
    entry->costs = cu_clone(arena, &cu_histogram_schema, &costs);
    entry->own = own.sum != costs.sum ? cu_clone(arena, &cu_histogram_schema, &own) : NULL;
    free(costs.buckets.items);
    free(own.buckets.items);
    return costs.max;
}

static void restore_entry(CuArena *arena, const CuBaseline *baseline, CuBaselineEntry *entry) {
    CuRoster *roster = &entry->roster;
    CuFingerprint fingerprint = baseline->fingerprint;
    cu_overlay(&cu_fingerprint_schema, &fingerprint, &entry->fingerprint);
    entry->fingerprint = fingerprint;
    /* An empty text stands for "none" where the others share a value. */
    entry->fingerprint.runtime = cu_or(fingerprint.runtime, (CuText){0});
    entry->fingerprint.program_binary_hash = cu_or(fingerprint.program_binary_hash, (CuText){0});
    entry->scenario = entry->name;
    CU_SORT(roster->tests, cu_order_by_name);
    CU_SORT(roster->legends, cu_order_by_name);
    CU_EACH (CuTestSamples, test, roster->tests) {
        test->build = test->build.data ? cu_or(test->build, (CuText){0}) : baseline->build;
        CU_EACH (CuSampleSet, set, test->samples) {
            const CuLegend *legend = cu_find_legend(roster, set->legend);
            set->shape = legend ? legend->shape : set->shape;
        }
    }
    /* The file has no histograms for an entry whose samples all belong to tests. */
    if (!entry->costs && roster->tests.count)
        cu_add_to_histograms(arena, entry, &roster->tests, &(CuSampleSets){0});
}

static bool is_whole(const CuHistogram *histogram) {
    return !histogram || (histogram->count && cu_histogram_is_valid(histogram));
}

/* NULL when there is none. */
static const char *find_fault(const CuBaselineEntry *entry) {
    const CuRoster *roster = &entry->roster;
    if (!is_whole(entry->costs) || !is_whole(entry->own))
        return "has a histogram that does not add up to its count";
    if (roster->unnamed.count && (!entry->costs || !cu_roster_has_all(roster, entry->costs)))
        return "has samples that do not add up to its histogram";
    if (roster->unnamed.count > CU_MAX_SETS)
        return "has more distinct samples than a save writes";
    CU_EACH (const CuTestSamples, test, roster->tests) {
        if (test > roster->tests.items && cu_equal(test[-1].name, test->name))
            return "has a test twice";
        if (test->samples.count > CU_MAX_SETS)
            return "has a test with more distinct samples than a save writes";
    }
    return NULL;
}

static bool restore(CuContext *context, CuArena *arena, const char *path, CuBaseline *baseline) {
    /* Such as a report: taking it for an empty baseline would turn every gate off. */
    if (!baseline->version && !baseline->records.count && baseline->extra.length)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s:1: malformed baseline: it has no `records`; name the file that `cu-ci "
                       "baseline save` wrote",
                       path);
    CU_SORT(baseline->records, cu_order_by_name);
    CU_SORT(baseline->programs, cu_order_by_name);
    CU_SORT(baseline->profiles, cu_order_by_name);
    cu_migrate_functions(arena, baseline);
    CU_EACH (CuBaselineEntry, entry, baseline->records) {
        restore_entry(arena, baseline, entry);
        bool twice = entry > baseline->records.items && cu_equal(entry[-1].name, entry->name);
        const char *fault = twice ? "is there twice" : find_fault(entry);
        if (fault)
            return cu_fail(context, CU_EXIT_DATA,
                           "%s: malformed baseline: the scenario `%.*s` %s; " FIX, path,
                           CU_SHOW(entry->name), fault);
    }
    return true;
}

bool cu_load_baseline(CuContext *context, CuArena *arena, const char *path, CuBaseline *baseline) {
    static const CuStoredFormat format = {"baseline", &cu_baseline_schema,
                                          offsetof(CuBaseline, version), CU_BASELINE_VERSION, FIX};
    if (!cu_file_exists(path))
        return cu_fail(context, CU_EXIT_BASELINE,
                       "there is no baseline at %s; run `cu-ci baseline save` on the main branch "
                       "and commit the file",
                       path);
    /* Read apart and copied, as the text and the lists that grew are larger than what they say. */
    CuArena text_arena = {0};
    *baseline = (CuBaseline){0};
    bool ok = cu_load_stored(context, &text_arena, &format, baseline, path);
    if (ok)
        cu_own(arena, &cu_baseline_schema, baseline);
    cu_arena_free(&text_arena);
    return ok && restore(context, arena, path, baseline);
}

CuBaselineEntry *cu_find_entry(const CuBaseline *baseline, CuText name) {
    size_t count = baseline->records.count;
    return count ? bsearch(&name, baseline->records.items, count, sizeof(CuBaselineEntry),
                           cu_order_by_name)
                 : NULL;
}

const CuTestSamples *cu_find_test(const CuBaselineEntry *entry, CuText name) {
    if (!entry || !entry->roster.tests.count)
        return NULL;
    const CuTests *tests = &entry->roster.tests;
    return bsearch(&name, tests->items, tests->count, sizeof *tests->items, cu_order_by_name);
}

CuProgramEntry *cu_find_program_entry(const CuBaseline *baseline, CuText name) {
    CU_EACH (CuProgramEntry, entry, baseline->programs)
        if (cu_equal(entry->name, name))
            return entry;
    return NULL;
}

bool cu_run_selects(const CuRun *run, const CuBaselineEntry *entry) {
    return cu_is_selected(run, entry->name, &entry->tags) &&
           !cu_is_ignored(&run->ignore, entry->name, entry->program_id, entry->instruction);
}
