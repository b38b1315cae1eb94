/* Pairing within one test. */
#include "base/number.h"
#include "noise.h"
#include "pairer.h"

static CuCostSets sorted_copy(CuArena *arena, CuCostSets cost_sets) {
    CuCostSets copy = cu_unpaired_sets(arena, cost_sets);
    cu_sort_sets(copy);
    return copy;
}

static bool have_same_counts(CuCostSets before, CuCostSets after) {
    for (size_t i = 0; before.count == after.count && i < before.count; i++)
        if (before.items[i].unpaired != after.items[i].unpaired)
            return false;
    return before.count == after.count;
}

static bool moved_evenly(CuCostSets before, CuCostSets after) {
    if (!have_same_counts(before, after))
        return false;
    for (size_t i = 1; i < before.count; i++)
        if (after.items[i].cu - before.items[i].cu != after.items[0].cu - before.items[0].cu)
            return false;
    return true;
}

/* Each cost is then far more likely to have moved a little than to have swapped with another. */
static bool all_moved_slightly(CuCostSets before, CuCostSets after) {
    const uint64_t slight_share = 50;
    if (!have_same_counts(before, after))
        return false;
    for (size_t i = 0; i < before.count; i++)
        if (cu_magnitude(cu_change(before.items[i].cu, after.items[i].cu)) >
            before.items[i].cu / slight_share)
            return false;
    return true;
}

/* Pairs each old set with the new ones that are nearest to it, if they are within `reach`. */
static void pair_near(const CuPairer *pairer, CuCostSets before, CuCostSets after, uint64_t reach) {
    for (size_t i = 0; i < before.count;) {
        CuCostSet *old = &before.items[i];
        CuCostSet *nearest = NULL;
        uint64_t least = reach + 1;
        CU_EACH (CuCostSet, new, after) {
            if (!new->unpaired || !old->unpaired)
                continue;
            uint64_t distance = cu_magnitude(cu_pair_of(old, new, pairer->variance).change);
            bool is_exact = new->cu == old->cu;
            if (distance < least || (distance == least && is_exact)) {
                nearest = new;
                least = distance;
            }
        }
        if (nearest && cu_take_samples(old, nearest))
            *CU_APPEND(pairer->arena, pairer->pairing->pairs) =
                cu_pair_of(old, nearest, pairer->variance);
        else
            i++;
    }
}

/* Leaves in `before` and `after` the samples that have no partner. */
static void pair_sets(const CuPairer *pairer, CuCostSets *before, CuCostSets *after) {
    CuArena *arena = pairer->arena;
    CuCostSets old = sorted_copy(arena, *before);
    CuCostSets new = sorted_copy(arena, *after);
    if (!moved_evenly(old, new)) {
        /* Sends may be concurrent, so costs that hardly moved are paired whatever their order. */
        pair_near(pairer, *before, *after, 0);
        pair_near(pairer, *before, *after, CU_SMALL_CHANGE);
        old = cu_unpaired_sets(arena, *before);
        new = cu_unpaired_sets(arena, *after);
    }
    /* A set has the place of its first sample, so order misleads once repeats fall differently. */
    bool repeats_differ =
        cu_unpaired_samples(old) == cu_unpaired_samples(new) && !have_same_counts(old, new);
    if (repeats_differ || all_moved_slightly(sorted_copy(arena, old), sorted_copy(arena, new))) {
        cu_sort_sets(old);
        cu_sort_sets(new);
    }
    cu_add_pairs(pairer, cu_pair_in_order(arena, old, new, pairer->variance));
    *before = cu_unpaired_sets(arena, old);
    *after = cu_unpaired_sets(arena, new);
}

/* One test draws its keys once, so its repeats say no more about chance than one sample does. */
static void start(CuCostSets cost_sets) {
    cu_start_sets(cost_sets);
    CU_EACH (CuCostSet, cost_set, cost_sets)
        cost_set->count = 1;
}

/* Puts the sets that are left of one shape back in their places among the test's. */
static void keep_unpaired(CuCostSets all, uint64_t shape, CuCostSets left) {
    CU_EACH (CuCostSet, cost_set, all) {
        if (cost_set->shape != shape)
            continue;
        cost_set->unpaired = 0;
        CU_EACH (const CuCostSet, kept, left)
            if (kept->set == cost_set->set && kept->cu == cost_set->cu)
                cost_set->unpaired = kept->unpaired;
    }
}

/*
 * Order took the last calls to be the ones that were added or removed. Where that gives a fall, a
 * call that is left over may be the true partner, and the fall may be a rise.
 */
static void doubt_fall(const CuPairer *pairer, CuCostPair *pair, CuCostSets left, bool added) {
    CuDoubt doubt = {.gentle = cu_count(added ? pair->after.cu : pair->before.cu), .added = added};
    bool shape_changed = pair->before.shape != pair->after.shape;
    CU_EACH (const CuCostSet, cost_set, left) {
        CuCostPair other = cu_pair_of(added ? &pair->before : cost_set,
                                      added ? cost_set : &pair->after, pairer->variance);
        if ((shape_changed || cost_set->shape == pair->before.shape) &&
            other.change > doubt.harsh.change)
            doubt.harsh = other;
    }
    if (!doubt.harsh.change)
        return;
    pair->guessed = true;
    cu_add_doubt(pairer, doubt);
}

void cu_pair_within_test(CuArena *arena, CuCostSets before, CuCostSets after, bool noisy,
                         CuPairing *pairing) {
    CuPairer pairer = {.arena = arena,
                       .pairing = pairing,
                       .variance = noisy ? cu_likely_variance(cu_highest_set(before)) : 0};
    size_t first_pair = pairing->pairs.count;
    start(before);
    start(after);
    CuCounts shapes = cu_shapes_of(arena, before, after);
    CU_EACH (const uint64_t, shape, shapes) {
        CuCostSets old = cu_sets_of_shape(arena, before, *shape);
        CuCostSets new = cu_sets_of_shape(arena, after, *shape);
        pair_sets(&pairer, &old, &new);
        keep_unpaired(before, *shape, old);
        keep_unpaired(after, *shape, new);
    }
    /* What is left on both sides is the same call, which now makes other CPIs. */
    pair_sets(&pairer, &before, &after);
    bool added = after.count > 0;
    for (size_t i = first_pair; i < pairing->pairs.count; i++)
        if (pairing->pairs.items[i].change < -CU_SMALL_CHANGE)
            doubt_fall(&pairer, &pairing->pairs.items[i], added ? after : before, added);
}
