#include "portions.h"

#include "base/number.h"
#include "baseline_file.h"
#include "model/histogram.h"
#include "model/noise.h"
#include "record/records.h"

#include <stdlib.h>

void cu_list_sets(CuArena *arena, const CuSampleSets *sets, CuPortion like, CuPortions *portions) {
    CU_EACH (const CuSampleSet, set, *sets) {
        like.set = set;
        like.cu = set->cu;
        like.count = cu_samples_in(set);
        *CU_APPEND(arena, *portions) = like;
    }
}

void cu_list_buckets(CuArena *arena, const CuHistogram *histogram, CuPortion like,
                     CuPortions *portions) {
    CU_EACH (const CuBucket, bucket, histogram->buckets) {
        like.cu = bucket->cu;
        like.count = bucket->count;
        *CU_APPEND(arena, *portions) = like;
    }
}

uint64_t cu_count_portions(const CuPortions *portions) {
    uint64_t count = 0;
    CU_EACH (const CuPortion, portion, *portions)
        count = cu_add(count, portion->count);
    return count;
}

/* From the strongest evidence that two samples are one call to the weakest. */
typedef enum Likeness { EQUAL, NEAR, WHOLE_STEPS_APART, LIKENESSES } Likeness;

static uint64_t distance(const CuPortion *old, const CuPortion *new) {
    return cu_magnitude(cu_change(old->cu, new->cu));
}

static bool are_alike(const CuPortion *old, const CuPortion *new, Likeness likeness) {
    if (old->set && new->set && old->set->shape != new->set->shape)
        return false;
    if (likeness == WHOLE_STEPS_APART)
        return cu_searches_explain(old->cu, new->cu);
    return distance(old, new) <= (likeness == NEAR ? CU_SMALL_CHANGE : 0);
}

static void hand_over(CuArena *arena, CuPortion *old, CuPortion *new, CuPortions *dealt) {
    CuPortion portion = *old;
    portion.count = cu_min(old->count, new->count);
    portion.heir = new->heir;
    old->count -= portion.count;
    new->count -= portion.count;
    *CU_APPEND(arena, *dealt) = portion;
}

static void deal_alike(CuArena *arena, CuPortion *old, CuPortions new, Likeness likeness,
                       CuPortions *dealt) {
    while (old->count) {
        CuPortion *nearest = NULL;
        CU_EACH (CuPortion, other, new)
            if (other->count && are_alike(old, other, likeness) &&
                (!nearest || distance(old, other) < distance(old, nearest)))
                nearest = other;
        if (!nearest)
            return;
        hand_over(arena, old, nearest, dealt);
    }
}

static int cheapest_first(const void *a, const void *b) {
    const CuPortion *first = a;
    const CuPortion *second = b;
    return first->cu != second->cu ? cu_order(first->cu, second->cu)
                                   : cu_order(first->heir, second->heir);
}

static void deal_in_order(CuArena *arena, CuPortions old, CuPortions new, CuPortions *dealt) {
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
static void deal_leftover(CuArena *arena, CuPortion old, CuPortions new, CuPortions *dealt) {
    const CuPortion *nearest = new.items;
    const CuPortion *last = NULL;
    CU_EACH (const CuPortion, other, new) {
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

void cu_deal(CuArena *arena, CuPortions old, CuPortions new, CuPortions *dealt) {
    for (Likeness likeness = EQUAL; likeness < LIKENESSES; likeness++)
        CU_EACH (CuPortion, portion, old)
            deal_alike(arena, portion, new, likeness, dealt);
    if (cu_count_portions(&old) == cu_count_portions(&new)) {
        deal_in_order(arena, old, new, dealt);
        return;
    }
    CU_EACH (const CuPortion, portion, old)
        if (portion->count)
            deal_leftover(arena, *portion, new, dealt);
}

CuHistogram *cu_histogram_of_portions(CuArena *arena, const CuPortions *portions) {
    CuHistogram histogram = {0};
    CU_EACH (const CuPortion, portion, *portions)
        cu_histogram_add_many(&histogram, portion->cu, portion->count);
    CuHistogram *copy = histogram.count ? cu_clone(arena, &cu_histogram_schema, &histogram) : NULL;
    free(histogram.buckets.items);
    return copy;
}

static CuText test_name(const CuPortion *portion) {
    return portion->test ? portion->test->name : CU_TEXT("");
}

/* By test, and then as they were stored, which is the order in which they were sent. */
static int as_stored(const void *a, const void *b) {
    const CuPortion *first = a;
    const CuPortion *second = b;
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

static void add_portion(CuArena *arena, CuRoster *roster, const CuPortion *portion,
                        bool continues) {
    CuTestSamples *test = portion->test ? test_for(arena, &roster->tests, portion->test) : NULL;
    CuSampleSets *sets = test ? &test->samples : &roster->unnamed;
    if (continues && sets->count) {
        CuSampleSet *last = &sets->items[sets->count - 1];
        last->repeats = cu_add(last->repeats, portion->count);
    } else {
        CuSampleSet *set = CU_APPEND(arena, *sets);
        *set = *portion->set;
        set->repeats = portion->count - 1;
    }
    uint64_t *failed = test ? &test->failed : &roster->unnamed_failed;
    *failed = cu_add(*failed, portion->entry->expected == CU_EXPECT_FAILURE ? portion->count : 0);
    const CuLegend *legend = cu_find_legend(&portion->entry->roster, portion->set->legend);
    if (legend)
        add_legend(arena, &roster->legends, legend);
}

static bool has_cost(const CuPortions *portions, uint64_t cu) {
    CU_EACH (const CuPortion, portion, *portions)
        if (portion->cu == cu)
            return true;
    return false;
}

void cu_fill_entry(CuArena *arena, CuPortions portions, CuBaselineEntry *entry) {
    const CuBaselineEntry stored = *entry;
    entry->roster = (CuRoster){.unnamed_diverted = stored.roster.unnamed_diverted};
    entry->costs = entry->own = NULL;
    if (portions.items->set) {
        CU_SORT(portions, as_stored);
        CU_EACH (const CuPortion, portion, portions)
            add_portion(arena, &entry->roster, portion,
                        portion > portions.items && portion[-1].set == portion->set);
        CU_SORT(entry->roster.legends, cu_order_by_name);
        cu_add_to_histograms(arena, entry, &entry->roster.tests, &entry->roster.unnamed);
    } else {
        entry->costs = cu_histogram_of_portions(arena, &portions);
    }
    entry->actual_units = entry->costs ? entry->costs->max : 0;
    memset(&entry->samples, 0, sizeof entry->samples);
    CU_EACH (const CuBaselineSample, sample, stored.samples)
        if (has_cost(&portions, sample->cu))
            *CU_APPEND(arena, entry->samples) = *sample;
}
