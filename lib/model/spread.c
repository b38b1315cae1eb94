#include "spread.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

static uint64_t bucket_of(const CuSpread *spread, uint64_t cu) {
    return cu >> spread->dropped_bits << spread->dropped_bits;
}

void cu_spread_coarsen(CuSpread *spread, uint64_t dropped_bits) {
    if (dropped_bits <= spread->dropped_bits)
        return;
    spread->dropped_bits = dropped_bits;
    CuBucket *buckets = spread->histogram.items;
    size_t kept = 0;
    CU_EACH (const CuBucket, bucket, spread->histogram) {
        uint64_t cu = bucket_of(spread, bucket->cu);
        if (kept && buckets[kept - 1].cu == cu)
            buckets[kept - 1].count = cu_add(buckets[kept - 1].count, bucket->count);
        else
            buckets[kept++] = (CuBucket){cu, bucket->count};
    }
    spread->histogram.count = kept;
}

static void add_to_histogram(CuSpread *spread, uint64_t cu, uint64_t count) {
    CuBuckets *buckets = &spread->histogram;
    cu = bucket_of(spread, cu);
    size_t at = cu_count_below(buckets->items, buckets->count, sizeof *buckets->items, cu);
    if (at < buckets->count && buckets->items[at].cu == cu) {
        buckets->items[at].count = cu_add(buckets->items[at].count, count);
        return;
    }
    if (buckets->count == buckets->capacity) {
        buckets->capacity = cu_min(2 * buckets->capacity + 2, CU_MAX_BUCKETS + 1);
        buckets->items = cu_resize(buckets->items, buckets->capacity, sizeof *buckets->items);
    }
    memmove(buckets->items + at + 1, buckets->items + at,
            (buckets->count++ - at) * sizeof *buckets->items);
    buckets->items[at] = (CuBucket){cu, count};
    while (buckets->count > CU_MAX_BUCKETS)
        cu_spread_coarsen(spread, spread->dropped_bits + 1);
}

static void add_to_totals(CuSpread *spread, uint64_t count, uint64_t min, uint64_t max,
                          uint64_t sum) {
    spread->min = spread->count ? cu_min(spread->min, min) : min;
    spread->max = cu_max(spread->max, max);
    spread->sum = cu_add(spread->sum, sum);
    spread->count = cu_add(spread->count, count);
}

void cu_spread_add(CuSpread *spread, uint64_t cu) {
    add_to_totals(spread, 1, cu, cu, cu);
    add_to_histogram(spread, cu, 1);
}

void cu_spread_merge(CuSpread *spread, const CuSpread *other) {
    if (!other->count)
        return;
    add_to_totals(spread, other->count, other->min, other->max, other->sum);
    cu_spread_coarsen(spread, other->dropped_bits);
    CU_EACH (const CuBucket, bucket, other->histogram)
        add_to_histogram(spread, bucket->cu, bucket->count);
}

void cu_spread_add_many(CuSpread *spread, uint64_t cu, uint64_t count) {
    CuBucket bucket = {cu, count};
    cu_spread_merge(spread, &(CuSpread){count, cu, cu, cu_multiply(cu, count), 0, {&bucket, 1, 1}});
}

bool cu_spread_is_valid(const CuSpread *spread) {
    uint64_t count = 0;
    CU_EACH (const CuBucket, bucket, spread->histogram) {
        if (!bucket->count || (count && bucket->cu <= bucket[-1].cu))
            return false;
        count = cu_add(count, bucket->count);
    }
    return count == spread->count && spread->dropped_bits < 64 && spread->min <= spread->max &&
           spread->histogram.count <= CU_MAX_BUCKETS;
}

/* The cost at `rank`, counted from 1. */
static uint64_t at_rank(const CuSpread *spread, uint64_t rank) {
    uint64_t passed = 0;
    CU_EACH (const CuBucket, bucket, spread->histogram)
        if ((passed = cu_add(passed, bucket->count)) >= rank && rank < spread->count)
            return cu_max(bucket->cu, spread->min);
    return spread->max;
}

uint64_t cu_statistic(const CuSpread *spread, CuStatistic statistic) {
    uint64_t count = cu_max(spread->count, 1);
    switch (statistic) {
    case CU_STATISTIC_MIN:
        return spread->min;
    case CU_STATISTIC_MEDIAN:
        return at_rank(spread, count - count / 2);
    case CU_STATISTIC_MEAN:
        return spread->sum / count + (spread->sum % count >= count - count / 2 ? 1 : 0);
    case CU_STATISTIC_P95:
        return at_rank(spread, count - count / 20);
    case CU_STATISTIC_SUM:
        return spread->sum;
    default:
        return spread->max;
    }
}

CuSampleStats cu_sample_stats(const CuSpread *spread) {
    double mean = (double)spread->sum / (double)spread->count;
    uint64_t width = (uint64_t)1 << spread->dropped_bits;
    double variance = 0;
    CU_EACH (const CuBucket, bucket, spread->histogram) {
        double distance = (double)bucket->cu + (double)(width - 1) / 2 - mean;
        variance += distance * distance * (double)bucket->count / (double)spread->count;
    }
    return (CuSampleStats){
        .count = spread->count,
        .min = spread->min,
        .median = cu_statistic(spread, CU_STATISTIC_MEDIAN),
        .max = spread->max,
        .mean = cu_tidy(mean),
        .p95 = cu_statistic(spread, CU_STATISTIC_P95),
        .sum = spread->sum,
        .variance = cu_tidy(variance),
        .std_dev = cu_tidy(sqrt(variance)),
        .cv = mean > 0 ? cu_tidy(sqrt(variance) / mean) : 0,
        .resolution = spread->dropped_bits ? width : 0,
    };
}

uint64_t cu_count_samples(const CuSampleSets *sets) {
    uint64_t count = 0;
    CU_EACH (const CuSampleSet, set, *sets)
        count = cu_add(count, cu_samples_in(set));
    return count;
}

uint64_t cu_highest_cost(const CuSampleSets *sets) {
    uint64_t highest = 0;
    CU_EACH (const CuSampleSet, set, *sets)
        highest = cu_max(highest, set->cu);
    return highest;
}

bool cu_roster_has_all(const CuRoster *roster, const CuSpread *costs) {
    uint64_t count = cu_count_samples(&roster->unnamed);
    CU_EACH (const CuTestSamples, test, roster->tests)
        count = cu_add(count, cu_count_samples(&test->samples));
    return count == costs->count;
}

const CuLegend *cu_find_legend(const CuRoster *roster, CuText id) {
    if (!roster->legends.count)
        return NULL;
    return bsearch(&id, roster->legends.items, roster->legends.count, sizeof(CuLegend),
                   cu_order_by_name);
}
