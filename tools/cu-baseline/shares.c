#include "shares.h"

#include "base/number.h"
#include "model/histogram.h"
#include "model/noise.h"
#include "record/records.h"
#include "store.h"

#include <stdlib.h>

void cu_list_sets(CuArena *arena, const CuSampleSets *sets, CuShare like, CuShares *shares) {
    CU_EACH (const CuSampleSet, set, *sets) {
        like.set = set;
        like.cu = set->cu;
        like.count = cu_samples_in(set);
        *CU_APPEND(arena, *shares) = like;
    }
}

void cu_list_buckets(CuArena *arena, const CuHistogram *histogram, CuShare like, CuShares *shares) {
    CU_EACH (const CuBucket, bucket, histogram->buckets) {
        like.cu = bucket->cu;
        like.count = bucket->count;
        *CU_APPEND(arena, *shares) = like;
    }
}

uint64_t cu_count_shares(const CuShares *shares) {
    uint64_t count = 0;
    CU_EACH (const CuShare, share, *shares)
        count = cu_add(count, share->count);
    return count;
}

/* From the strongest evidence that two samples are one call to the weakest. */
typedef enum Likeness { EQUAL, NEAR, WHOLE_STEPS_APART, LIKENESSES } Likeness;

static uint64_t distance(const CuShare *old, const CuShare *new) {
    return cu_magnitude(cu_change(old->cu, new->cu));
}

static bool are_alike(const CuShare *old, const CuShare *new, Likeness likeness) {
    if (old->set && new->set && old->set->shape != new->set->shape)
        return false;
    if (likeness == WHOLE_STEPS_APART)
        return cu_searches_explain(old->cu, new->cu);
    return distance(old, new) <= (likeness == NEAR ? CU_SMALL_CHANGE : 0);
}

static void hand_over(CuArena *arena, CuShare *old, CuShare *new, CuShares *dealt) {
    CuShare share = *old;
    share.count = cu_min(old->count, new->count);
    share.heir = new->heir;
    old->count -= share.count;
    new->count -= share.count;
    *CU_APPEND(arena, *dealt) = share;
}

static void deal_alike(CuArena *arena, CuShare *old, CuShares new, Likeness likeness,
                       CuShares *dealt) {
    while (old->count) {
        CuShare *nearest = NULL;
        CU_EACH (CuShare, other, new)
            if (other->count && are_alike(old, other, likeness) &&
                (!nearest || distance(old, other) < distance(old, nearest)))
                nearest = other;
        if (!nearest)
            return;
        hand_over(arena, old, nearest, dealt);
    }
}

static int cheapest_first(const void *a, const void *b) {
    const CuShare *first = a;
    const CuShare *second = b;
    return first->cu != second->cu ? cu_order(first->cu, second->cu)
                                   : cu_order(first->heir, second->heir);
}

static void deal_in_order(CuArena *arena, CuShares old, CuShares new, CuShares *dealt) {
    CU_SORT(old, cheapest_first);
    CU_SORT(new, cheapest_first);
    for (size_t i = 0, j = 0; i < old.count && j < new.count;)
        if (!old.items[i].count)
            i++;
        else if (!new.items[j].count)
            j++;
        else
            hand_over(arena, &old.items[i], &new.items[j], dealt);
}

/* To each heir that still has samples, or else to that of the nearest cost. */
static void deal_leftover(CuArena *arena, CuShare old, CuShares new, CuShares *dealt) {
    const CuShare *nearest = new.items;
    const CuShare *last = NULL;
    CU_EACH (const CuShare, other, new) {
        nearest = distance(&old, other) < distance(&old, nearest) ? other : nearest;
        if (!other->count || (last && last->heir == other->heir))
            continue;
        last = other;
        old.heir = other->heir;
        *CU_APPEND(arena, *dealt) = old;
    }
    old.heir = nearest->heir;
    if (!last)
        *CU_APPEND(arena, *dealt) = old;
}

void cu_deal(CuArena *arena, CuShares old, CuShares new, CuShares *dealt) {
    for (Likeness likeness = EQUAL; likeness < LIKENESSES; likeness++)
        CU_EACH (CuShare, share, old)
            deal_alike(arena, share, new, likeness, dealt);
    if (cu_count_shares(&old) == cu_count_shares(&new)) {
        deal_in_order(arena, old, new, dealt);
        return;
    }
    CU_EACH (const CuShare, share, old)
        if (share->count)
            deal_leftover(arena, *share, new, dealt);
}

CuHistogram *cu_histogram_of_shares(CuArena *arena, const CuShares *shares) {
    CuHistogram histogram = {0};
    CU_EACH (const CuShare, share, *shares)
        cu_histogram_add_many(&histogram, share->cu, share->count);
    CuHistogram *copy = histogram.count ? cu_clone(arena, &cu_histogram_schema, &histogram) : NULL;
    free(histogram.buckets.items);
    return copy;
}

static CuText test_name(const CuShare *share) {
    return share->test ? share->test->name : CU_TEXT("");
}

/* By test, and then as they were stored, which is the order in which they were sent. */
static int as_stored(const void *a, const void *b) {
    const CuShare *first = a;
    const CuShare *second = b;
    int order = cu_compare(test_name(first), test_name(second));
    order = order ? order : cu_compare(first->entry->name, second->entry->name);
    return order ? order : cu_order((uintptr_t)first->set, (uintptr_t)second->set);
}

static CuTestSamples *test_for(CuArena *arena, CuTests *tests, const CuTestSamples *stored) {
    if (!tests->count || !cu_equal(tests->items[tests->count - 1].name, stored->name)) {
        CuTestSamples *test = CU_APPEND(arena, *tests);
        *test = *stored;
        test->samples = (CuSampleSets){0};
        test->failed = 0;
    }
    return &tests->items[tests->count - 1];
}

static void add_legend(CuArena *arena, CuLegends *legends, const CuLegend *legend) {
    CU_EACH (const CuLegend, known, *legends)
        if (cu_equal(known->id, legend->id))
            return;
    *CU_APPEND(arena, *legends) = *legend;
}

static void add_share(CuArena *arena, CuRoster *roster, const CuShare *share, bool continues) {
    CuTestSamples *test = share->test ? test_for(arena, &roster->tests, share->test) : NULL;
    CuSampleSets *sets = test ? &test->samples : &roster->unnamed;
    if (continues && sets->count) {
        CuSampleSet *last = &sets->items[sets->count - 1];
        last->repeats = cu_add(last->repeats, share->count);
    } else {
        CuSampleSet *set = CU_APPEND(arena, *sets);
        *set = *share->set;
        set->repeats = share->count - 1;
    }
    uint64_t *failed = test ? &test->failed : &roster->unnamed_failed;
    *failed = cu_add(*failed, share->entry->expected == CU_EXPECT_FAILURE ? share->count : 0);
    const CuLegend *legend = cu_find_legend(&share->entry->roster, share->set->legend);
    if (legend)
        add_legend(arena, &roster->legends, legend);
}

static bool has_cost(const CuShares *shares, uint64_t cu) {
    CU_EACH (const CuShare, share, *shares)
        if (share->cu == cu)
            return true;
    return false;
}

void cu_fill_entry(CuArena *arena, CuShares shares, CuBaselineEntry *entry) {
    const CuBaselineEntry stored = *entry;
    entry->roster = (CuRoster){.unnamed_diverted = stored.roster.unnamed_diverted};
    entry->costs = entry->own = NULL;
    if (shares.items->set) {
        CU_SORT(shares, as_stored);
        CU_EACH (const CuShare, share, shares)
            add_share(arena, &entry->roster, share,
                      share > shares.items && share[-1].set == share->set);
        CU_SORT(entry->roster.legends, cu_order_by_name);
        cu_add_to_histograms(arena, entry, &entry->roster.tests, &entry->roster.unnamed);
    } else {
        entry->costs = cu_histogram_of_shares(arena, &shares);
    }
    entry->actual_units = entry->costs ? entry->costs->max : 0;
    memset(&entry->samples, 0, sizeof entry->samples);
    CU_EACH (const CuBaselineSample, sample, stored.samples)
        if (has_cost(&shares, sample->cu))
            *CU_APPEND(arena, entry->samples) = *sample;
}
