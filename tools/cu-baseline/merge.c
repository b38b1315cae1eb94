#include "merge.h"

#include "base/number.h"
#include "baseline_file.h"
#include "labels.h"
#include "matching.h"
#include "model/histogram.h"

bool cu_outlives_run(const CuPartners *partners, const CuTestSamples *test) {
    return cu_has_samples(test) && !cu_run_has_test(partners, test->name);
}

bool cu_can_merge(const CuPartners *partners, const CuBaselineEntry *old,
                  const CuBaselineEntry *entry) {
    CU_EACH (const CuTestSamples, test, old->roster.tests)
        if (cu_outlives_run(partners, test) && (test->pooled || !entry->roster.tests.count))
            return false;
    return true;
}

/* The same keys at the same cost took the same tries, so a run with no luck need not lose it. */
static void inherit_luck(const CuTestSamples *old, CuTestSamples *test) {
    if (!old || !old->accounts.length || !cu_equal(old->accounts, test->accounts))
        return;
    CU_EACH (CuSampleSet, set, test->samples)
        CU_EACH (const CuSampleSet, known, old->samples)
            if (!set->luck.known && known->cu == set->cu && known->repeats == set->repeats &&
                cu_equal(known->legend, set->legend)) {
                set->luck = known->luck;
                set->called_luck = known->called_luck;
                set->path_luck = known->path_luck;
            }
}

static CuTexts relabelled(CuArena *arena, const CuPairs *renamings, const CuTexts *paths) {
    CuTexts copies = {0};
    CU_EACH (const CuText, path, *paths)
        *CU_APPEND(arena, copies) = cu_relabel(arena, renamings, *path);
    return copies;
}

/* The legends that `tests` use, and that `roster` lacks. */
static CuLegends legends_of(CuArena *arena, const CuTests *tests, const CuRoster *from,
                            const CuRoster *roster) {
    CuMap listed = {0};
    CuLegends legends = {0};
    CU_EACH (const CuTestSamples, test, *tests)
        CU_EACH (const CuSampleSet, set, test->samples) {
            const CuLegend *legend = cu_find_legend(from, set->legend);
            if (!legend || cu_find_legend(roster, legend->id) || cu_map_get(&listed, legend->id))
                continue;
            cu_map_put(&listed, legend->id, &listed);
            *CU_APPEND(arena, legends) = *legend;
        }
    cu_map_free(&listed);
    CU_SORT(legends, cu_order_by_name);
    return legends;
}

static void add_legends(CuArena *arena, const CuTests *kept, const CuBaselineEntry *old,
                        CuBaselineEntry *entry) {
    CuPairs renamings = cu_find_relabelling(arena, old, entry);
    CuLegends legends = legends_of(arena, kept, &old->roster, &entry->roster);
    CU_EACH (CuLegend, legend, legends) {
        legend->paths = relabelled(arena, &renamings, &legend->paths);
        legend->stretches = relabelled(arena, &renamings, &legend->stretches);
        *CU_APPEND(arena, entry->roster.legends) = *legend;
    }
    CU_SORT(entry->roster.legends, cu_order_by_name);
    CU_EACH (const CuPair, label, old->labels)
        if (!cu_pairs_get(&entry->labels, label->key).data)
            *CU_APPEND(arena, entry->labels) = *label;
    CU_SORT(entry->labels, cu_order_by_name);
}

void cu_merge_entry(CuArena *arena, const CuPartners *partners, const CuBaselineEntry *old,
                    CuBaselineEntry *entry) {
    CU_EACH (CuTestSamples, test, entry->roster.tests)
        inherit_luck(cu_find_test(old, test->name), test);
    CuTests kept = {0};
    CU_EACH (const CuTestSamples, test, old->roster.tests)
        if (cu_outlives_run(partners, test))
            *CU_APPEND(arena, kept) = *test;
    if (!kept.count)
        return;
    add_legends(arena, &kept, old, entry);
    CU_EACH (const CuTestSamples, test, kept)
        *CU_APPEND(arena, entry->roster.tests) = *test;
    CU_SORT(entry->roster.tests, cu_order_by_name);
    entry->actual_units = cu_add_to_histograms(arena, entry, &kept, &(CuSampleSets){0});
}

size_t cu_prune_tests(CuArena *arena, const CuBaselineEntry *now, CuBaselineEntry *entry) {
    CuRoster *roster = &entry->roster;
    CuTests kept = {0};
    size_t removed = 0;
    size_t with_samples = 0;
    CU_EACH (const CuTestSamples, test, roster->tests) {
        const CuTestSamples *partner = cu_find_test(now, test->name);
        if (cu_has_samples(test) ? cu_has_samples(partner) : partner != NULL) {
            *CU_APPEND(arena, kept) = *test;
            with_samples += test->samples.count ? 1 : 0;
        } else if (cu_has_samples(test)) {
            removed++;
        }
    }
    /* A histogram cannot give a test back, and an entry with nothing in it would gate nothing. */
    if (!removed || !with_samples || !cu_roster_has_all(roster, entry->costs))
        return 0;
    roster->legends = legends_of(arena, &kept, roster, &(CuRoster){0});
    roster->tests = kept;
    entry->costs = entry->own = NULL;
    entry->actual_units = cu_add_to_histograms(arena, entry, &roster->tests, &roster->unnamed);
    return removed;
}
