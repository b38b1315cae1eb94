/*
 * A change to a program tends to move every call that runs the changed code by the same amount. So
 * samples with no name are paired by trying shifts, and taking the one that explains the most.
 * Other keys move a cost too, but only by whole steps, which leave its remainder as it was.
 */
#include "base/number.h"
#include "noise.h"
#include "pairer.h"

#include <math.h>

/* A shift that half of the sets share is found through one of this many. */
enum { ANCHORS = 8 };

static bool fits(const CuCostSet *old, const CuCostSet *new, CuShift shift) {
    int64_t change = cu_change(old->cu, new->cu);
    if (shift.variance == 0)
        return change == shift.units;
    int64_t miss = cu_step_remainder(cu_step_remainder(change) - cu_step_remainder(shift.units));
    return cu_magnitude(miss) <= shift.slack && cu_make_same_calls(old, new) &&
           fabs(new->mean - old->mean - (double)shift.units) <=
               cu_pda_chance(shift.variance, (double)old->count, (double)new->count);
}

CuSupport cu_cancel_shift(const CuPairer *pairer, CuCostSets before, CuCostSets after,
                          CuShift shift, CuCostPairs *pairs) {
    double window = cu_pda_chance(shift.variance, 1, 1);
    CuSupport support = {0};
    size_t first = 0;
    CU_EACH (CuCostSet, old, before) {
        double expected = old->mean + (double)shift.units;
        while (first < after.count && after.items[first].mean < expected - window)
            first++;
        for (size_t j = first; j < after.count && old->unpaired; j++) {
            CuCostSet *new = &after.items[j];
            if (new->mean > expected + window)
                break;
            if (!new->unpaired || !fits(old, new, shift))
                continue;
            support.samples = cu_add(support.samples, cu_take_samples(old, new));
            support.pairs++;
            if (pairs)
                *CU_APPEND(pairer->arena, *pairs) = cu_pair_of(old, new, shift.variance);
        }
    }
    return support;
}

typedef struct Search {
    const CuPairer *pairer;
    CuCostSets before;
    CuCostSets after;
    int64_t best;
    uint64_t explained; /* the samples that `best` explains */
} Search;

/* Any two costs differ by something, so a large shift needs more than one pair to vouch for it. */
static void try_shift(Search *search, int64_t units) {
    CuSupport support =
        cu_cancel_shift(search->pairer, search->before, search->after,
                        (CuShift){units, CU_KEY_JITTER, search->pairer->high_variance}, NULL);
    cu_unpair_all(search->before);
    cu_unpair_all(search->after);
    size_t fewer = cu_min(search->before.count, search->after.count);
    if (cu_magnitude(units) > CU_SMALL_CHANGE && (support.pairs < 2 || 2 * support.pairs < fewer))
        return;
    if (support.samples > search->explained || (support.samples == search->explained &&
                                                cu_magnitude(units) < cu_magnitude(search->best))) {
        search->best = units;
        search->explained = support.samples;
    }
}

static void try_shifts_between(Search *search, const CuCostSet *old, const CuCostSet *new) {
    int64_t change = cu_change(old->cu, new->cu);
    if (search->pairer->variance == 0) {
        try_shift(search, change);
        return;
    }
    try_shift(search, cu_nearest_with_remainder(new->mean - old->mean, change));
    if (cu_magnitude(cu_step_remainder(change)) <= CU_SMALL_CHANGE)
        try_shift(search, cu_step_remainder(change));
}

/* The shift that explains the most samples, and the smallest of those. */
static int64_t common_shift(const CuPairer *pairer, CuCostSets before, CuCostSets after) {
    Search search = {pairer, before, after, 0, 0};
    try_shift(&search, 0);
    if (search.explained == cu_min(cu_unpaired_samples(before), cu_unpaired_samples(after)))
        return 0;
    bool old_is_fewer = before.count <= after.count;
    CuCostSets fewer = old_is_fewer ? before : after;
    CuCostSets more = old_is_fewer ? after : before;
    for (size_t i = 0; i < fewer.count; i += (fewer.count + ANCHORS - 1) / ANCHORS)
        CU_EACH (const CuCostSet, other, more)
            if (old_is_fewer)
                try_shifts_between(&search, &fewer.items[i], other);
            else
                try_shifts_between(&search, other, &fewer.items[i]);
    return search.best;
}

/* Pairs that share a shift are measured together, so chance explains less than for each alone. */
static void measure_together(CuCostPairs pairs, double variance) {
    double weights = 0;
    double sum = 0;
    CU_EACH (const CuCostPair, pair, pairs) {
        double weight = 1 / (1 / (double)pair->before.count + 1 / (double)pair->after.count);
        weights += weight;
        sum += weight * (pair->after.mean - pair->before.mean);
    }
    CU_EACH (CuCostPair, pair, pairs)
        pair->change =
            cu_change_through_noise(cu_change(pair->before.cu, pair->after.cu), sum / weights,
                                    cu_pda_chance(variance, 2 * weights, 2 * weights));
}

static CuCostPairs cancel_through_noise(const CuPairer *pairer, CuCostSets before, CuCostSets after,
                                        int64_t shift) {
    CuCostPairs pairs = {0};
    cu_cancel_shift(pairer, before, after, (CuShift){shift, 0, pairer->high_variance}, &pairs);
    cu_cancel_shift(pairer, before, after, (CuShift){shift, CU_KEY_JITTER, pairer->high_variance},
                    &pairs);
    return pairs;
}

static bool both_have_leftovers(CuCostSets before, CuCostSets after) {
    return cu_unpaired_samples(before) && cu_unpaired_samples(after);
}

/*
 * When one shift does not explain everything, some paths changed and others did not. A small
 * remainder is then more likely to be a coincidence, so the pairer allows less for chance.
 */
void cu_cancel_common_shift(CuPairer *pairer, CuCostSets before, CuCostSets after) {
    cu_sort_sets(before);
    cu_sort_sets(after);
    int64_t shift = common_shift(pairer, before, after);
    if (pairer->variance == 0) {
        cu_cancel_shift(pairer, before, after, (CuShift){.units = shift}, &pairer->pairing->pairs);
        return;
    }
    double high_variance = pairer->high_variance;
    CuCostPairs pairs = cancel_through_noise(pairer, before, after, shift);
    CuCostPairs small_changes = {0};
    if (both_have_leftovers(before, after)) {
        pairer->variance /= 3;
        cu_cancel_shift(pairer, before, after, (CuShift){0, 0, high_variance}, &small_changes);
        cu_cancel_shift(pairer, before, after, (CuShift){0, CU_SMALL_CHANGE, pairer->variance},
                        &small_changes);
    }
    /* Once some code has clearly changed, only a shift that several pairs share is believed. */
    if (both_have_leftovers(before, after)) {
        shift = pairs.count > 1 ? shift : 0;
        cu_unpair_all(before);
        cu_unpair_all(after);
        pairs = cancel_through_noise(pairer, before, after, shift);
        small_changes.count = 0;
        cu_cancel_shift(pairer, before, after, (CuShift){0, 0, high_variance}, &small_changes);
    }
    measure_together(pairs,
                     cu_magnitude(shift) <= CU_KEY_JITTER ? high_variance : pairer->variance);
    cu_add_pairs(pairer, pairs);
    cu_add_pairs(pairer, small_changes);
}
