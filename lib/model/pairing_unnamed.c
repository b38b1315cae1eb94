/* Pairing when nothing says which test a sample is of. */
#include "base/number.h"
#include "lots.h"
#include "noise.h"
#include "solana.h"
#include "spread.h"

#include <math.h>

/* A shift that half of the lots share is found through one of this many. */
enum { ANCHORS = 8 };

typedef struct Pairer {
    CuArena *arena;
    CuPairing *pairing;
    double variance; /* of the noise, as the samples suggest; 0 when none is discounted */
    double generous; /* no less; for equal remainders, which are strong evidence of the same code */
} Pairer;

static int by_remainder(const void *a, const void *b) {
    return cu_order(((const CuLot *)a)->cu % CU_PDA_TRY_COST,
                    ((const CuLot *)b)->cu % CU_PDA_TRY_COST);
}

/* `other` has one cost. */
static void absorb(CuLot *lot, const CuLot *other) {
    double share = (double)other->count / ((double)lot->count + (double)other->count);
    double distance = other->mean - lot->mean;
    lot->squares += distance * distance * (double)lot->count * share;
    lot->mean += distance * share;
    lot->unpaired = lot->count = cu_add(lot->count, other->count);
}

/* Joins the lots that may be one test's under other keys: alike modulo a step, and near. */
static CuLots join_noisy_lots(CuArena *arena, CuLots lots) {
    CuLots joined = {0};
    CU_SORT(lots, by_remainder);
    for (size_t first = 0, end = 0; first < lots.count; first = end) {
        uint64_t highest = lots.items[first].cu % CU_PDA_TRY_COST + CU_KEY_JITTER;
        while (end < lots.count && lots.items[end].cu % CU_PDA_TRY_COST <= highest)
            end++;
        CuLots alike = {lots.items + first, end - first, 0};
        cu_sort_lots(alike);
        CU_EACH (const CuLot, lot, alike)
            if (lot > alike.items &&
                lot->mean - lot[-1].mean <= cu_pda_chance(cu_likely_variance(lot->cu), 1, 1))
                absorb(&joined.items[joined.count - 1], lot);
            else
                *CU_APPEND(arena, joined) = *lot;
    }
    return joined;
}

/* It begins as if four samples had shown four searches, so that a few cannot make it small. */
static double estimate_variance(CuLots before, CuLots after) {
    double freedom = 4;
    double squares = freedom * CU_FOUR_SEARCHES;
    const CuLots sides[] = {before, after};
    for (size_t i = 0; i < CU_LENGTH(sides); i++)
        CU_EACH (const CuLot, lot, sides[i]) {
            squares += lot->squares / CU_PDA_TRY_COST / CU_PDA_TRY_COST;
            freedom += (double)lot->count - 1;
        }
    return fmax(squares / freedom, CU_ONE_SEARCH);
}

/* Few samples, or samples that share a key, understate the variance. */
static void allow_for_noise(Pairer *pairer, CuLots before, CuLots after) {
    pairer->variance = estimate_variance(before, after);
    pairer->generous = fmax(pairer->variance, cu_likely_variance(cu_highest_lot(before)));
}

/* A change that samples may share. */
typedef struct Shift {
    int64_t units;
    uint64_t slack;  /* how far a pair's remainder may be from its own */
    double variance; /* as for cu_pair_of */
} Shift;

static bool fits(const CuLot *old, const CuLot *new, Shift shift) {
    int64_t change = cu_change(old->cu, new->cu);
    if (shift.variance == 0)
        return change == shift.units;
    int64_t miss = cu_step_remainder(cu_step_remainder(change) - cu_step_remainder(shift.units));
    return cu_magnitude(miss) <= shift.slack && cu_make_same_calls(old, new) &&
           fabs(new->mean - old->mean - (double)shift.units) <=
               cu_pda_chance(shift.variance, (double)old->count, (double)new->count);
}

typedef struct Support {
    uint64_t samples;
    size_t pairs;
} Support;

/* Takes the samples that `shift` explains off two sorted lists. `pairs` may be NULL. */
static Support cancel(const Pairer *pairer, CuLots before, CuLots after, Shift shift,
                      CuCostPairs *pairs) {
    double window = cu_pda_chance(shift.variance, 1, 1);
    Support support = {0};
    size_t first = 0;
    CU_EACH (CuLot, old, before) {
        double expected = old->mean + (double)shift.units;
        while (first < after.count && after.items[first].mean < expected - window)
            first++;
        for (size_t j = first; j < after.count && old->unpaired; j++) {
            CuLot *new = &after.items[j];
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

static void unpair(CuLots lots) {
    CU_EACH (CuLot, lot, lots)
        lot->unpaired = lot->count;
}

typedef struct Search {
    const Pairer *pairer;
    CuLots before;
    CuLots after;
    int64_t best;
    uint64_t explained; /* the samples that `best` explains */
} Search;

/* Any two costs differ by something, so a large shift needs more than one pair to vouch for it. */
static void try_shift(Search *search, int64_t units) {
    Support support = cancel(search->pairer, search->before, search->after,
                             (Shift){units, CU_KEY_JITTER, search->pairer->generous}, NULL);
    unpair(search->before);
    unpair(search->after);
    size_t fewer = cu_min(search->before.count, search->after.count);
    if (cu_magnitude(units) > CU_SMALL_CHANGE && (support.pairs < 2 || 2 * support.pairs < fewer))
        return;
    if (support.samples > search->explained || (support.samples == search->explained &&
                                                cu_magnitude(units) < cu_magnitude(search->best))) {
        search->best = units;
        search->explained = support.samples;
    }
}

static void try_shifts_between(Search *search, const CuLot *old, const CuLot *new) {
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
static int64_t common_shift(const Pairer *pairer, CuLots before, CuLots after) {
    Search search = {pairer, before, after, 0, 0};
    try_shift(&search, 0);
    if (search.explained == cu_min(cu_unpaired_samples(before), cu_unpaired_samples(after)))
        return 0;
    bool old_is_fewer = before.count <= after.count;
    CuLots fewer = old_is_fewer ? before : after;
    CuLots more = old_is_fewer ? after : before;
    for (size_t i = 0; i < fewer.count; i += (fewer.count + ANCHORS - 1) / ANCHORS)
        CU_EACH (const CuLot, other, more)
            if (old_is_fewer)
                try_shifts_between(&search, &fewer.items[i], other);
            else
                try_shifts_between(&search, other, &fewer.items[i]);
    return search.best;
}

/* Pairs that share a shift are measured together, so chance explains less than for each alone. */
static void pool_noise(CuCostPairs pairs, double variance) {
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

static void add_pairs(const Pairer *pairer, CuCostPairs pairs) {
    CU_EACH (const CuCostPair, pair, pairs)
        *CU_APPEND(pairer->arena, pairer->pairing->pairs) = *pair;
}

static void add_doubt(const Pairer *pairer, CuDoubt doubt) {
    *CU_APPEND(pairer->arena, pairer->pairing->doubts) = doubt;
}

/* Takes up to `most` samples off the cheap end of `lots`, of those that cost less than `floor`. */
static void drop_cheapest(CuLots lots, uint64_t most, double floor) {
    CU_EACH (CuLot, lot, lots) {
        uint64_t dropped = lot->mean < floor ? cu_min(most, lot->unpaired) : 0;
        lot->unpaired -= dropped;
        most -= dropped;
    }
}

static void drop_most_expensive(CuLots lots, uint64_t most, double ceiling) {
    for (size_t i = lots.count; i-- > 0 && lots.items[i].mean > ceiling;) {
        uint64_t dropped = cu_min(most, lots.items[i].unpaired);
        lots.items[i].unpaired -= dropped;
        most -= dropped;
    }
}

/*
 * Tests were added or removed, and the rest may have changed. The gentlest reading takes the added
 * ones to be the most expensive, and the removed ones the cheapest, unless that halves a cost.
 */
static void read_both_ways(const Pairer *pairer, CuLots before, CuLots after) {
    const CuLot *cheapest_old = before.items;
    const CuLot *most_expensive_new = &after.items[after.count - 1];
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
    add_pairs(pairer, gentlest);
    add_doubt(pairer, doubt);
}

/* For samples that no shift explains. Unless they are `alike`, they only ever give doubts. */
static void pair_leftovers(const Pairer *pairer, CuLots before, CuLots after, bool alike) {
    before = cu_unpaired_lots(pairer->arena, before);
    after = cu_unpaired_lots(pairer->arena, after);
    if (!before.count || !after.count)
        return;
    cu_sort_lots(before);
    cu_sort_lots(after);
    bool as_many = cu_unpaired_samples(before) == cu_unpaired_samples(after);
    if (alike && as_many) {
        add_pairs(pairer, cu_pair_in_order(pairer->arena, before, after, pairer->variance));
    } else if (alike) {
        read_both_ways(pairer, before, after);
    } else if (as_many) {
        CuCostPairs pairs = cu_pair_in_order(pairer->arena, before, after, pairer->variance);
        CU_EACH (const CuCostPair, pair, pairs)
            add_doubt(pairer, (CuDoubt){.harsh = *pair});
    } else {
        const CuLot *most_expensive_new = &after.items[after.count - 1];
        add_doubt(pairer, (CuDoubt){.harsh = cu_pair_of(before.items, most_expensive_new,
                                                        pairer->variance)});
    }
}

static CuCostPairs cancel_through_noise(const Pairer *pairer, CuLots before, CuLots after,
                                        int64_t shift) {
    CuCostPairs pairs = {0};
    cancel(pairer, before, after, (Shift){shift, 0, pairer->generous}, &pairs);
    cancel(pairer, before, after, (Shift){shift, CU_KEY_JITTER, pairer->generous}, &pairs);
    return pairs;
}

static bool both_have_leftovers(CuLots before, CuLots after) {
    return cu_unpaired_samples(before) && cu_unpaired_samples(after);
}

/*
 * When one shift does not explain everything, some paths changed and others did not. A small
 * remainder is then more likely to be a coincidence, so the pairer allows less for chance.
 */
static void cancel_common_shift(Pairer *pairer, CuLots before, CuLots after) {
    cu_sort_lots(before);
    cu_sort_lots(after);
    int64_t shift = common_shift(pairer, before, after);
    if (pairer->variance == 0) {
        cancel(pairer, before, after, (Shift){.units = shift}, &pairer->pairing->pairs);
        return;
    }
    double generous = pairer->generous;
    CuCostPairs pairs = cancel_through_noise(pairer, before, after, shift);
    CuCostPairs small_changes = {0};
    if (both_have_leftovers(before, after)) {
        pairer->variance /= 3;
        cancel(pairer, before, after, (Shift){0, 0, generous}, &small_changes);
        cancel(pairer, before, after, (Shift){0, CU_SMALL_CHANGE, pairer->variance},
               &small_changes);
    }
    /* Once some code has clearly changed, only a shift that several pairs share is believed. */
    if (both_have_leftovers(before, after)) {
        shift = pairs.count > 1 ? shift : 0;
        unpair(before);
        unpair(after);
        pairs = cancel_through_noise(pairer, before, after, shift);
        small_changes.count = 0;
        cancel(pairer, before, after, (Shift){0, 0, generous}, &small_changes);
    }
    pool_noise(pairs, cu_magnitude(shift) <= CU_KEY_JITTER ? generous : pairer->variance);
    add_pairs(pairer, pairs);
    add_pairs(pairer, small_changes);
}

/* The samples that are left over when one side of a shape has run out. */
typedef struct Strays {
    CuLots before;
    CuLots after;
} Strays;

void cu_pair_without_names(CuArena *arena, CuLots before, CuLots after, bool noisy,
                           CuPairing *pairing) {
    Pairer pairer = {.arena = arena, .pairing = pairing};
    Strays lone = {0};   /* of shapes that only one side has */
    Strays shared = {0}; /* of shapes that both have */
    cu_start_lots(before);
    cu_start_lots(after);
    CuCounts shapes = cu_shapes_of(arena, before, after);
    CU_EACH (const uint64_t, shape, shapes) {
        CuLots old = cu_lots_of_shape(arena, before, *shape);
        CuLots new = cu_lots_of_shape(arena, after, *shape);
        Strays *strays = old.count && new.count ? &shared : &lone;
        if (noisy) {
            old = join_noisy_lots(arena, old);
            new = join_noisy_lots(arena, new);
            allow_for_noise(&pairer, old, new);
        }
        if (strays == &shared)
            cancel_common_shift(&pairer, old, new);
        if (cu_unpaired_samples(old) && cu_unpaired_samples(new)) {
            pair_leftovers(&pairer, old, new, true);
        } else {
            cu_append_lots(arena, &strays->before, cu_unpaired_lots(arena, old));
            cu_append_lots(arena, &strays->after, cu_unpaired_lots(arena, new));
        }
    }
    if (noisy)
        allow_for_noise(&pairer, lone.before, lone.after);
    /* A shape that went and one that came are the same code, which now makes other CPIs. */
    if (lone.before.count && lone.after.count)
        cancel_common_shift(&pairer, lone.before, lone.after);
    bool shape_changed = cu_unpaired_samples(lone.before) || cu_unpaired_samples(lone.after);
    cu_append_lots(arena, &lone.before, shared.before);
    cu_append_lots(arena, &lone.after, shared.after);
    pair_leftovers(&pairer, lone.before, lone.after, shape_changed);
}

static CuLots lots_of(CuArena *arena, const CuSpread *spread, uint64_t dropped_bits) {
    CuSpread copy = *spread;
    copy.histogram = (CuBuckets){0};
    CU_EACH (const CuBucket, bucket, spread->histogram)
        *CU_APPEND(arena, copy.histogram) = *bucket;
    cu_spread_coarsen(&copy, dropped_bits);
    CuLots lots = {0};
    CU_EACH (const CuBucket, bucket, copy.histogram)
        *CU_APPEND(arena, lots) = (CuLot){.cu = bucket->cu, .count = bucket->count};
    cu_start_lots(lots);
    return lots;
}

void cu_pair_figures(CuArena *arena, uint64_t before, uint64_t after, CuPairing *pairing) {
    *CU_APPEND(arena, pairing->pairs) =
        (CuCostPair){.before.cu = before, .after.cu = after, .change = cu_change(before, after)};
}

/* A bucket's edge is no cost, so this gives the least change between two. False for none. */
static bool narrow(CuCostPair *pair, uint64_t width) {
    if (cu_magnitude(pair->change) <= width)
        return false;
    CuLot *lower = pair->change > 0 ? &pair->before : &pair->after;
    lower->cu = cu_add(lower->cu, width - 1);
    pair->change = cu_change(pair->before.cu, pair->after.cu);
    return true;
}

static void pair_coarse_spreads(const Pairer *pairer, const CuSpread *before,
                                const CuSpread *after) {
    CuArena *arena = pairer->arena;
    uint64_t dropped_bits = cu_max(before->dropped_bits, after->dropped_bits);
    uint64_t width = (uint64_t)1 << dropped_bits;
    CuLots old = lots_of(arena, before, dropped_bits);
    CuLots new = lots_of(arena, after, dropped_bits);
    if (before->count == after->count) {
        cu_pair_figures(arena, before->min, after->min, pairer->pairing);
        cu_pair_figures(arena, before->max, after->max, pairer->pairing);
        uint64_t shift = after->min - before->min; /* It wraps round for a fall, as the rest do. */
        if (shift && after->max - before->max == shift &&
            after->sum - before->sum == shift * before->count)
            return;
        CuCostPairs by_rank = cu_pair_in_order(arena, old, new, 0);
        CU_EACH (CuCostPair, pair, by_rank)
            if (narrow(pair, width))
                *CU_APPEND(arena, pairer->pairing->pairs) = *pair;
        unpair(old);
        unpair(new);
    }
    /* One sample that rose far moves each rank only a little, so look at what does not cancel. */
    cancel(pairer, old, new, (Shift){0}, NULL);
    cancel(pairer, old, new, (Shift){.units = cu_change(0, width)}, NULL);
    cancel(pairer, old, new, (Shift){.units = cu_change(width, 0)}, NULL);
    CuPairing leftovers = {0};
    pair_leftovers(&(Pairer){.arena = arena, .pairing = &leftovers}, old, new, false);
    CU_EACH (CuDoubt, doubt, leftovers.doubts)
        if (narrow(&doubt->harsh, width))
            add_doubt(pairer, *doubt);
}

void cu_pair_spreads(CuArena *arena, const CuSpread *before, const CuSpread *after, bool noisy,
                     CuPairing *pairing) {
    if (before->dropped_bits || after->dropped_bits)
        pair_coarse_spreads(&(Pairer){.arena = arena, .pairing = pairing}, before, after);
    else
        cu_pair_without_names(arena, lots_of(arena, before, 0), lots_of(arena, after, 0), noisy,
                              pairing);
}
