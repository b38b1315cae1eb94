/* Histograms and rosters of costs, and their statistics. */
#ifndef CU_HISTOGRAM_H
#define CU_HISTOGRAM_H

#include <cu/scenario.h>

enum { CU_MAX_BUCKETS = 1024 };

/* The distinct samples that a roster lists for one test, or for no test. A fuzzer has more. */
enum { CU_MAX_SETS = 256 };

/* These four work on a histogram whose buckets are malloc's; free() releases them. */
void cu_histogram_add(CuHistogram *histogram, uint64_t cu);
void cu_histogram_add_many(CuHistogram *histogram, uint64_t cu, uint64_t count);
/* Gives the same as adding the other's samples one by one. */
void cu_histogram_merge(CuHistogram *histogram, const CuHistogram *other);
/* Drops low bits, in place, until `dropped_bits` have gone. */
void cu_histogram_coarsen(CuHistogram *histogram, uint64_t dropped_bits);

/* Sorted, with no empty bucket, and with counts that add up: what a file must be checked for. */
bool cu_histogram_is_valid(const CuHistogram *histogram);

/* Both need at least one sample. No statistic means the maximum. */
uint64_t cu_statistic(const CuHistogram *histogram, CuStatistic statistic);
CuSampleStats cu_sample_stats(const CuHistogram *histogram);

static inline uint64_t cu_samples_in(const CuSampleSet *set) {
    return set->repeats < UINT64_MAX ? set->repeats + 1 : UINT64_MAX;
}

uint64_t cu_count_samples(const CuSampleSets *sets);
uint64_t cu_highest_cost(const CuSampleSets *sets);

/* Whether it lists every sample of `costs`. That of release 1.0.0 lists none. */
bool cu_roster_has_all(const CuRoster *roster, const CuHistogram *costs);

/* NULL when there is none. */
const CuLegend *cu_find_legend(const CuRoster *roster, CuText id);

/* A state has `own` only once a sample has called another program. */
static inline const CuHistogram *cu_own_histogram(const CuState *state) {
    return state->own.count ? &state->own : &state->costs;
}

/*
 * How many items of a sorted list cost less than `cu`. Each has `size` bytes and begins with its
 * cost. This runs for every sample. Unlike a binary search's, a round's probes miss the cache
 * together.
 */
static inline size_t cu_count_below(const void *items, size_t count, size_t size, uint64_t cu) {
    enum { WAYS = 8 };
    const uint64_t *costs = items;
    size_t stride = size / sizeof *costs;
    size_t below = 0;
    while (count > WAYS) {
        size_t step = count / WAYS;
        size_t passed = 0;
        for (size_t i = 1; i < WAYS; i++)
            passed += costs[(below + i * step - 1) * stride] < cu ? 1 : 0;
        below += passed * step;
        count -= (WAYS - 1) * step;
    }
    for (size_t i = below, end = below + count; i < end; i++)
        below += costs[i * stride] < cu ? 1 : 0;
    return below;
}

#endif
