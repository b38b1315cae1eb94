/* Pairing when a side had too many distinct samples to list, and only its histogram is known. */
#include "base/number.h"
#include "histogram.h"
#include "pairer.h"

static CuCostSets sets_of(CuArena *arena, const CuHistogram *histogram, uint64_t dropped_bits) {
    CuHistogram copy = *histogram;
    copy.buckets = (CuBuckets){0};
    CU_EACH (const CuBucket, bucket, histogram->buckets)
        *CU_APPEND(arena, copy.buckets) = *bucket;
    cu_histogram_coarsen(&copy, dropped_bits);
    CuCostSets cost_sets = {0};
    CU_EACH (const CuBucket, bucket, copy.buckets)
        *CU_APPEND(arena, cost_sets) = (CuCostSet){.cu = bucket->cu, .count = bucket->count};
    cu_start_sets(cost_sets);
    return cost_sets;
}

CuCostPair cu_pair_of_figures(uint64_t before, uint64_t after) {
    return (CuCostPair){.before.cu = before, .after.cu = after, .change = cu_change(before, after)};
}

/* A bucket's edge is no cost, so this gives the least change between two. False for none. */
static bool narrow(CuCostPair *pair, uint64_t width) {
    if (cu_magnitude(pair->change) <= width)
        return false;
    CuCostSet *lower = pair->change > 0 ? &pair->before : &pair->after;
    lower->cu = cu_add(lower->cu, width - 1);
    pair->change = cu_change(pair->before.cu, pair->after.cu);
    return true;
}

static void pair_coarse_histograms(const CuPairer *pairer, const CuHistogram *before,
                                   const CuHistogram *after) {
    CuArena *arena = pairer->arena;
    uint64_t dropped_bits = cu_max(before->dropped_bits, after->dropped_bits);
    uint64_t width = (uint64_t)1 << dropped_bits;
    CuCostSets old = sets_of(arena, before, dropped_bits);
    CuCostSets new = sets_of(arena, after, dropped_bits);
    if (before->count == after->count) {
        *CU_APPEND(arena, pairer->pairing->pairs) = cu_pair_of_figures(before->min, after->min);
        *CU_APPEND(arena, pairer->pairing->pairs) = cu_pair_of_figures(before->max, after->max);
        uint64_t shift = after->min - before->min; /* a fall wraps round, as do the rest */
        if (shift && after->max - before->max == shift &&
            after->sum - before->sum == shift * before->count)
            return;
        CuCostPairs by_rank = cu_pair_in_order(arena, old, new, 0);
        CU_EACH (CuCostPair, pair, by_rank)
            if (narrow(pair, width))
                *CU_APPEND(arena, pairer->pairing->pairs) = *pair;
        cu_unpair_all(old);
        cu_unpair_all(new);
    }
    /* One sample that rose far moves each rank only a little, so look at what does not cancel. */
    cu_cancel_shift(pairer, old, new, (CuShift){0}, NULL);
    cu_cancel_shift(pairer, old, new, (CuShift){.units = cu_change(0, width)}, NULL);
    cu_cancel_shift(pairer, old, new, (CuShift){.units = cu_change(width, 0)}, NULL);
    CuPairing leftovers = {0};
    cu_pair_leftovers(&(CuPairer){.arena = arena, .pairing = &leftovers}, old, new, false);
    CU_EACH (CuDoubt, doubt, leftovers.doubts)
        if (narrow(&doubt->harsh, width))
            cu_add_doubt(pairer, *doubt);
}

void cu_pair_histograms(CuArena *arena, const CuHistogram *before, const CuHistogram *after,
                        bool noisy, CuPairing *pairing) {
    if (before->dropped_bits || after->dropped_bits)
        pair_coarse_histograms(&(CuPairer){.arena = arena, .pairing = pairing}, before, after);
    else
        cu_pair_without_names(arena, sets_of(arena, before, 0), sets_of(arena, after, 0), noisy,
                              pairing);
}
