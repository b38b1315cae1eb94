#include "pairing.h"

#include "base/number.h"
#include "solana.h"
#include "spread.h"

#include <math.h>

static void add_pair(CuArena *arena, CuCostPairs *pairs, uint64_t before, uint64_t after) {
    *CU_APPEND(arena, *pairs) = (CuCostPair){before, after, cu_change(before, after)};
}

static CuSpread coarsened_copy(CuArena *arena, const CuSpread *spread, uint64_t dropped_bits) {
    CuSpread copy = *spread;
    copy.histogram = (CuBuckets){0};
    CU_EACH (const CuBucket, bucket, spread->histogram)
        *CU_APPEND(arena, copy.histogram) = *bucket;
    cu_spread_coarsen(&copy, dropped_bits);
    return copy;
}

static bool moved_evenly(const CuBuckets *before, const CuBuckets *after) {
    bool even =
        before->count == after->count && before->count && before->items[0].cu != after->items[0].cu;
    for (size_t i = 0; even && i < before->count; i++)
        even = before->items[i].count == after->items[i].count &&
               after->items[i].cu - before->items[i].cu == after->items[0].cu - before->items[0].cu;
    return even;
}

/* Returns how many samples are left. */
static uint64_t drop_empty(CuBuckets *buckets) {
    uint64_t samples = 0;
    size_t kept = 0;
    CU_EACH (const CuBucket, bucket, *buckets)
        if (bucket->count) {
            samples = cu_add(samples, bucket->count);
            buckets->items[kept++] = *bucket;
        }
    buckets->count = kept;
    return samples;
}

/* Takes samples off both lists: those of equal cost, or, given `by_rank` to fill, all in order. */
static void consume_in_step(CuArena *arena, CuBuckets *before, CuBuckets *after,
                            CuCostPairs *by_rank) {
    for (size_t i = 0, j = 0; i < before->count && j < after->count;) {
        CuBucket *old = &before->items[i];
        CuBucket *new = &after->items[j];
        uint64_t shared = by_rank || old->cu == new->cu ? cu_min(old->count, new->count) : 0;
        if (by_rank)
            add_pair(arena, by_rank, old->cu, new->cu);
        old->count -= shared;
        new->count -= shared;
        i += shared ? !old->count : old->cu < new->cu;
        j += shared ? !new->count : new->cu < old->cu;
    }
}

static uint64_t nearest_by_ratio(const CuBuckets *buckets, uint64_t cu) {
    size_t above = 0;
    while (above + 1 < buckets->count && buckets->items[above].cu < cu)
        above++;
    uint64_t high = buckets->items[above].cu;
    uint64_t low = buckets->items[above ? above - 1 : 0].cu;
    return (double)cu * (double)cu <= (double)low * (double)high ? low : high;
}

CuCostPairs cu_pair_like_samples(CuArena *arena, const CuSpread *before, const CuSpread *after) {
    uint64_t dropped_bits = cu_max(before->dropped_bits, after->dropped_bits);
    CuBuckets old = coarsened_copy(arena, before, dropped_bits).histogram;
    CuBuckets new = coarsened_copy(arena, after, dropped_bits).histogram;
    CuCostPairs pairs = {0};
    if (!moved_evenly(&old, &new))
        consume_in_step(arena, &old, &new, NULL);
    uint64_t old_left = drop_empty(&old);
    uint64_t new_left = drop_empty(&new);
    if (old_left == new_left)
        consume_in_step(arena, &old, &new, &pairs);
    for (size_t i = 0; old_left < new_left && i < old.count; i++)
        add_pair(arena, &pairs, old.items[i].cu, nearest_by_ratio(&new, old.items[i].cu));
    for (size_t i = 0; new_left < old_left && i < new.count; i++)
        add_pair(arena, &pairs, nearest_by_ratio(&old, new.items[i].cu), new.items[i].cu);
    /* Coarse buckets hide small changes, but the ends are exact. */
    if (dropped_bits && before->count == after->count) {
        if (before->min != after->min)
            add_pair(arena, &pairs, before->min, after->min);
        if (before->max != after->max)
            add_pair(arena, &pairs, before->max, after->max);
    }
    return pairs;
}

/* The samples whose costs are equal modulo a step. */
typedef struct Class {
    uint64_t min;
    double count;
    double sum;
} Class;

static Class *classes_of(CuArena *arena, const CuSpread *spread) {
    Class *classes = cu_arena_array(arena, CU_PDA_TRY_COST, sizeof *classes);
    CU_EACH (const CuBucket, bucket, spread->histogram) {
        Class *class = &classes[bucket->cu % CU_PDA_TRY_COST];
        class->min = class->count > 0 ? class->min : bucket->cu;
        class->count += (double)bucket->count;
        class->sum += (double)bucket->count * (double)bucket->cu;
    }
    return classes;
}

/* Offsets in the order 0, +1, -1, +2, ... out to half a step. */
static int nth_offset(int n) {
    return n % 2 ? (n + 1) / 2 : -n / 2;
}

static size_t shifted(size_t remainder, int offset) {
    return (size_t)((int)remainder + offset + CU_PDA_TRY_COST) % CU_PDA_TRY_COST;
}

static bool shifts_evenly(const Class *before, const Class *after, int offset) {
    for (size_t remainder = 0; remainder < CU_PDA_TRY_COST; remainder++)
        if (before[remainder].count != after[shifted(remainder, offset)].count)
            return false;
    return true;
}

/*
 * A search takes a geometric number of tries, of variance 2; this allows for four searches. At 3.5
 * standard deviations, identical code fails well under one run in a hundred.
 */
double cu_pda_chance(double samples_before, double samples_after) {
    const double variance = 8;
    const double deviations = 3.5;
    return deviations * sqrt(variance * (1 / samples_before + 1 / samples_after)) * CU_PDA_TRY_COST;
}

static void pair_classes(CuArena *arena, CuCostPairs *pairs, Class *before, Class *after,
                         int offset) {
    double old_mean = before->sum / before->count;
    double new_mean = after->sum / after->count;
    CuCostPair pair = {before->min, after->min, offset};
    if (fabs(new_mean - old_mean) > cu_pda_chance(before->count, after->count))
        pair.change = cu_change(cu_round(old_mean), cu_round(new_mean));
    if (pair.change || pair.before != pair.after)
        *CU_APPEND(arena, *pairs) = pair;
    before->count = after->count = 0;
}

static void pair_at_offset(CuArena *arena, CuCostPairs *pairs, Class *before, Class *after,
                           int offset) {
    for (size_t remainder = 0; remainder < CU_PDA_TRY_COST; remainder++)
        if (before[remainder].count > 0 && after[shifted(remainder, offset)].count > 0)
            pair_classes(arena, pairs, &before[remainder], &after[shifted(remainder, offset)],
                         offset);
}

CuCostPairs cu_pair_through_pda_noise(CuArena *arena, const CuSpread *before,
                                      const CuSpread *after) {
    if (before->dropped_bits || after->dropped_bits)
        return cu_pair_like_samples(arena, before, after);
    Class *old = classes_of(arena, before);
    Class *new = classes_of(arena, after);
    CuCostPairs pairs = {0};
    for (int n = 0; n < CU_PDA_TRY_COST; n++)
        if (shifts_evenly(old, new, nth_offset(n))) {
            pair_at_offset(arena, &pairs, old, new, nth_offset(n));
            return pairs;
        }
    for (int n = 0; n < CU_PDA_TRY_COST; n++)
        pair_at_offset(arena, &pairs, old, new, nth_offset(n));
    return pairs;
}

bool cu_shows_pda_noise(const CuSpread *spread) {
    bool seen[CU_PDA_TRY_COST] = {0};
    size_t repeats = 0;
    CU_EACH (const CuBucket, bucket, spread->histogram) {
        repeats += seen[bucket->cu % CU_PDA_TRY_COST];
        seen[bucket->cu % CU_PDA_TRY_COST] = true;
    }
    return !spread->dropped_bits && repeats && 3 * repeats >= spread->histogram.count;
}
