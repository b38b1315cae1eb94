#include "histogram.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

static uint64_t bucket_of(const CuHistogram *histogram, uint64_t cu) {
    return cu >> histogram->dropped_bits << histogram->dropped_bits;
}

void cu_histogram_coarsen(CuHistogram *histogram, uint64_t dropped_bits) {
    if (dropped_bits <= histogram->dropped_bits)
        return;
    histogram->dropped_bits = dropped_bits;
    CuBucket *buckets = histogram->buckets.items;
    size_t kept = 0;
    CU_EACH (const CuBucket, bucket, histogram->buckets) {
        uint64_t cu = bucket_of(histogram, bucket->cu);
        if (kept && buckets[kept - 1].cu == cu)
            buckets[kept - 1].count = cu_add(buckets[kept - 1].count, bucket->count);
        else
            buckets[kept++] = (CuBucket){cu, bucket->count};
    }
    histogram->buckets.count = kept;
}

static void add_to_histogram(CuHistogram *histogram, uint64_t cu, uint64_t count) {
    CuBuckets *buckets = &histogram->buckets;
    cu = bucket_of(histogram, cu);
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
        cu_histogram_coarsen(histogram, histogram->dropped_bits + 1);
}

static void add_to_totals(CuHistogram *histogram, uint64_t count, uint64_t min, uint64_t max,
                          uint64_t sum) {
    histogram->min = histogram->count ? cu_min(histogram->min, min) : min;
    histogram->max = cu_max(histogram->max, max);
    histogram->sum = cu_add(histogram->sum, sum);
    histogram->count = cu_add(histogram->count, count);
}

void cu_histogram_add(CuHistogram *histogram, uint64_t cu) {
    add_to_totals(histogram, 1, cu, cu, cu);
    add_to_histogram(histogram, cu, 1);
}

void cu_histogram_merge(CuHistogram *histogram, const CuHistogram *other) {
    if (!other->count)
        return;
    add_to_totals(histogram, other->count, other->min, other->max, other->sum);
    cu_histogram_coarsen(histogram, other->dropped_bits);
    CU_EACH (const CuBucket, bucket, other->buckets)
        add_to_histogram(histogram, bucket->cu, bucket->count);
}

void cu_histogram_add_many(CuHistogram *histogram, uint64_t cu, uint64_t count) {
    CuBucket bucket = {cu, count};
    cu_histogram_merge(histogram,
                       &(CuHistogram){count, cu, cu, cu_multiply(cu, count), 0, {&bucket, 1, 1}});
}

bool cu_histogram_is_valid(const CuHistogram *histogram) {
    uint64_t count = 0;
    CU_EACH (const CuBucket, bucket, histogram->buckets) {
        if (!bucket->count || (count && bucket->cu <= bucket[-1].cu))
            return false;
        count = cu_add(count, bucket->count);
    }
    return count == histogram->count && histogram->dropped_bits < 64 &&
           histogram->min <= histogram->max && histogram->buckets.count <= CU_MAX_BUCKETS;
}

/* The cost at `rank`, counted from 1. */
static uint64_t at_rank(const CuHistogram *histogram, uint64_t rank) {
    uint64_t passed = 0;
    CU_EACH (const CuBucket, bucket, histogram->buckets)
        if ((passed = cu_add(passed, bucket->count)) >= rank && rank < histogram->count)
            return cu_max(bucket->cu, histogram->min);
    return histogram->max;
}

uint64_t cu_statistic(const CuHistogram *histogram, CuStatistic statistic) {
    uint64_t count = cu_max(histogram->count, 1);
    switch (statistic) {
    case CU_STATISTIC_MIN:
        return histogram->min;
    case CU_STATISTIC_MEDIAN:
        return at_rank(histogram, count - count / 2);
    case CU_STATISTIC_MEAN:
        return histogram->sum / count + (histogram->sum % count >= count - count / 2 ? 1 : 0);
    case CU_STATISTIC_P95:
        return at_rank(histogram, count - count / 20);
    case CU_STATISTIC_SUM:
        return histogram->sum;
    default:
        return histogram->max;
    }
}

CuSampleStats cu_sample_stats(const CuHistogram *histogram) {
    double mean = (double)histogram->sum / (double)histogram->count;
    uint64_t width = (uint64_t)1 << histogram->dropped_bits;
    double variance = 0;
    CU_EACH (const CuBucket, bucket, histogram->buckets) {
        double distance = (double)bucket->cu + (double)(width - 1) / 2 - mean;
        variance += distance * distance * (double)bucket->count / (double)histogram->count;
    }
    return (CuSampleStats){
        .count = histogram->count,
        .min = histogram->min,
        .median = cu_statistic(histogram, CU_STATISTIC_MEDIAN),
        .max = histogram->max,
        .mean = cu_tidy(mean),
        .p95 = cu_statistic(histogram, CU_STATISTIC_P95),
        .sum = histogram->sum,
        .variance = cu_tidy(variance),
        .std_dev = cu_tidy(sqrt(variance)),
        .cv = mean > 0 ? cu_tidy(sqrt(variance) / mean) : 0,
        .resolution = histogram->dropped_bits ? width : 0,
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

bool cu_roster_has_all(const CuRoster *roster, const CuHistogram *costs) {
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
