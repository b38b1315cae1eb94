/*
 * The samples that no shift explains. As many on both sides are paired by rank. Otherwise some test
 * came or went, and the gate is given both the gentlest and the harshest reading.
 */
#include "base/number.h"
#include "pairer.h"

#include <math.h>

/* Takes up to `most` samples off the cheap end of `sets`, of those that cost less than `floor`. */
static void drop_cheapest(CuCostSets cost_sets, uint64_t most, double floor) {
    CU_EACH (CuCostSet, cost_set, cost_sets) {
        uint64_t dropped = cost_set->mean < floor ? cu_min(most, cost_set->unpaired) : 0;
        cost_set->unpaired -= dropped;
        most -= dropped;
    }
}

static void drop_most_expensive(CuCostSets cost_sets, uint64_t most, double ceiling) {
    for (size_t i = cost_sets.count; i-- > 0 && cost_sets.items[i].mean > ceiling;) {
        uint64_t dropped = cu_min(most, cost_sets.items[i].unpaired);
        cost_sets.items[i].unpaired -= dropped;
        most -= dropped;
    }
}

/*
 * Tests were added or removed, and the rest may have changed. The gentlest reading takes the added
 * ones to be the most expensive, and the removed ones the cheapest, unless that halves a cost.
 */
static void read_both_ways(const CuPairer *pairer, CuCostSets before, CuCostSets after) {
    const CuCostSet *cheapest_old = before.items;
    const CuCostSet *most_expensive_new = &after.items[after.count - 1];
    uint64_t old_count = cu_unpaired_samples(before);
    uint64_t new_count = cu_unpaired_samples(after);
    CuDoubt doubt = {.harsh = cu_pair_of(cheapest_old, most_expensive_new, pairer->variance),
                     .added = new_count > old_count};
    if (doubt.added) {
        drop_cheapest(after, new_count - old_count, cheapest_old->mean / 2);
    } else {
        drop_most_expensive(before, old_count - new_count, 2 * most_expensive_new->mean);
        drop_cheapest(before, cu_unpaired_samples(before) - new_count, INFINITY);
    }
    CuCostPairs gentlest = cu_pair_in_order(pairer->arena, before, after, pairer->variance);
    CU_EACH (CuCostPair, pair, gentlest) {
        pair->guessed = true;
        if (!doubt.added)
            doubt.gentle = cu_count(pair->before.cu);
        else if (pair == gentlest.items)
            doubt.gentle = cu_count(pair->after.cu);
    }
    cu_add_pairs(pairer, gentlest);
    cu_add_doubt(pairer, doubt);
}

void cu_pair_leftovers(const CuPairer *pairer, CuCostSets before, CuCostSets after, bool alike) {
    before = cu_unpaired_sets(pairer->arena, before);
    after = cu_unpaired_sets(pairer->arena, after);
    if (!before.count || !after.count)
        return;
    cu_sort_sets(before);
    cu_sort_sets(after);
    bool as_many = cu_unpaired_samples(before) == cu_unpaired_samples(after);
    if (alike && as_many) {
        cu_add_pairs(pairer, cu_pair_in_order(pairer->arena, before, after, pairer->variance));
    } else if (alike) {
        read_both_ways(pairer, before, after);
    } else if (as_many) {
        CuCostPairs pairs = cu_pair_in_order(pairer->arena, before, after, pairer->variance);
        CU_EACH (const CuCostPair, pair, pairs)
            cu_add_doubt(pairer, (CuDoubt){.harsh = *pair});
    } else {
        const CuCostSet *most_expensive_new = &after.items[after.count - 1];
        cu_add_doubt(pairer, (CuDoubt){.harsh = cu_pair_of(before.items, most_expensive_new,
                                                           pairer->variance)});
    }
}
