/* Pairing within one test. */
#include "base/number.h"
#include "lots.h"
#include "noise.h"

typedef struct Pairer {
    CuArena *arena;
    double variance; /* as for cu_pair_of */
    CuPairing *pairing;
} Pairer;

static void pair_in_order(const Pairer *pairer, CuLots before, CuLots after) {
    CuCostPairs pairs = cu_pair_in_order(pairer->arena, before, after, pairer->variance);
    CU_EACH (const CuCostPair, pair, pairs)
        *CU_APPEND(pairer->arena, pairer->pairing->pairs) = *pair;
}

static CuLots sorted_copy(CuArena *arena, CuLots lots) {
    CuLots copy = cu_unpaired_lots(arena, lots);
    cu_sort_lots(copy);
    return copy;
}

static bool have_same_counts(CuLots before, CuLots after) {
    for (size_t i = 0; before.count == after.count && i < before.count; i++)
        if (before.items[i].unpaired != after.items[i].unpaired)
            return false;
    return before.count == after.count;
}

static bool moved_evenly(CuLots before, CuLots after) {
    if (!have_same_counts(before, after))
        return false;
    for (size_t i = 1; i < before.count; i++)
        if (after.items[i].cu - before.items[i].cu != after.items[0].cu - before.items[0].cu)
            return false;
    return true;
}

/* Each cost is then far more likely to have moved a little than to have swapped with another. */
static bool all_moved_slightly(CuLots before, CuLots after) {
    const uint64_t slight_share = 50;
    if (!have_same_counts(before, after))
        return false;
    for (size_t i = 0; i < before.count; i++)
        if (cu_magnitude(cu_change(before.items[i].cu, after.items[i].cu)) >
            before.items[i].cu / slight_share)
            return false;
    return true;
}

/* Pairs each old lot with the new ones that are nearest to it, if they are within `reach`. */
static void pair_near(const Pairer *pairer, CuLots before, CuLots after, uint64_t reach) {
    for (size_t i = 0; i < before.count;) {
        CuLot *old = &before.items[i];
        CuLot *nearest = NULL;
        uint64_t least = reach + 1;
        CU_EACH (CuLot, new, after) {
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
static void pair_lots(const Pairer *pairer, CuLots *before, CuLots *after) {
    CuArena *arena = pairer->arena;
    CuLots old = sorted_copy(arena, *before);
    CuLots new = sorted_copy(arena, *after);
    if (!moved_evenly(old, new)) {
        /* Sends may be concurrent, so costs that hardly moved are paired whatever their order. */
        pair_near(pairer, *before, *after, 0);
        pair_near(pairer, *before, *after, CU_SMALL_CHANGE);
        old = cu_unpaired_lots(arena, *before);
        new = cu_unpaired_lots(arena, *after);
    }
    /* A lot has the place of its first sample, so order misleads once repeats fall differently. */
    bool repeats_differ =
        cu_unpaired_samples(old) == cu_unpaired_samples(new) && !have_same_counts(old, new);
    if (repeats_differ || all_moved_slightly(sorted_copy(arena, old), sorted_copy(arena, new))) {
        cu_sort_lots(old);
        cu_sort_lots(new);
    }
    pair_in_order(pairer, old, new);
    *before = cu_unpaired_lots(arena, old);
    *after = cu_unpaired_lots(arena, new);
}

/* One test draws its keys once, so its repeats say no more about chance than one sample does. */
static void start(CuLots lots) {
    cu_start_lots(lots);
    CU_EACH (CuLot, lot, lots)
        lot->count = 1;
}

/* Puts the lots that are left of one shape back in their places among the test's. */
static void keep_unpaired(CuLots all, uint64_t shape, CuLots left) {
    CU_EACH (CuLot, lot, all) {
        if (lot->shape != shape)
            continue;
        lot->unpaired = 0;
        CU_EACH (const CuLot, kept, left)
            if (kept->set == lot->set && kept->cu == lot->cu)
                lot->unpaired = kept->unpaired;
    }
}

/*
 * Order took the last calls to be the ones that were added or removed. Where that gives a fall, a
 * call that is left over may be the true partner, and the fall may be a rise.
 */
static void doubt_fall(const Pairer *pairer, CuCostPair *pair, CuLots left, bool added) {
    CuDoubt doubt = {.gentle = cu_count(added ? pair->after.cu : pair->before.cu), .added = added};
    bool shape_changed = pair->before.shape != pair->after.shape;
    CU_EACH (const CuLot, lot, left) {
        CuCostPair other =
            cu_pair_of(added ? &pair->before : lot, added ? lot : &pair->after, pairer->variance);
        if ((shape_changed || lot->shape == pair->before.shape) &&
            other.change > doubt.harsh.change)
            doubt.harsh = other;
    }
    if (!doubt.harsh.change)
        return;
    pair->guessed = true;
    *CU_APPEND(pairer->arena, pairer->pairing->doubts) = doubt;
}

void cu_pair_within_test(CuArena *arena, CuLots before, CuLots after, bool noisy,
                         CuPairing *pairing) {
    Pairer pairer = {arena, noisy ? cu_likely_variance(cu_highest_lot(before)) : 0, pairing};
    size_t first_pair = pairing->pairs.count;
    start(before);
    start(after);
    CuCounts shapes = cu_shapes_of(arena, before, after);
    CU_EACH (const uint64_t, shape, shapes) {
        CuLots old = cu_lots_of_shape(arena, before, *shape);
        CuLots new = cu_lots_of_shape(arena, after, *shape);
        pair_lots(&pairer, &old, &new);
        keep_unpaired(before, *shape, old);
        keep_unpaired(after, *shape, new);
    }
    /* What is left on both sides is the same call, which now makes other CPIs. */
    pair_lots(&pairer, &before, &after);
    bool added = after.count > 0;
    for (size_t i = first_pair; i < pairing->pairs.count; i++)
        if (pairing->pairs.items[i].change < -CU_SMALL_CHANGE)
            doubt_fall(&pairer, &pairing->pairs.items[i], added ? after : before, added);
}
