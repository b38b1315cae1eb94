#include "noise.h"

#include "base/number.h"
#include "base/text.h"
#include "histogram.h"
#include "solana.h"

#include <math.h>
#include <stdlib.h>

int64_t cu_step_remainder(int64_t change) {
    int64_t remainder = (change % CU_PDA_TRY_COST + CU_PDA_TRY_COST) % CU_PDA_TRY_COST;
    return remainder > CU_PDA_TRY_COST / 2 ? remainder - CU_PDA_TRY_COST : remainder;
}

int64_t cu_nearest_with_remainder(double observed, int64_t change) {
    const double most_steps = 1e15; /* keeps the result in range, whatever a log claims */
    int64_t remainder = cu_step_remainder(change);
    double steps = round((observed - (double)remainder) / CU_PDA_TRY_COST);
    return remainder + (int64_t)fmax(-most_steps, fmin(steps, most_steps)) * CU_PDA_TRY_COST;
}

/* An instruction that creates many accounts makes a search for about every 9,000 CU. */
double cu_likely_variance(uint64_t cu) {
    const double cu_for_each_search = 9000;
    return fmax(CU_FOUR_SEARCHES, CU_ONE_SEARCH * (double)cu / cu_for_each_search);
}

/* At 3.5 standard deviations, identical code fails well under one run in a hundred. */
double cu_pda_chance(double variance, double samples_before, double samples_after) {
    const double deviations = 3.5;
    return deviations * sqrt(variance * (1 / samples_before + 1 / samples_after)) * CU_PDA_TRY_COST;
}

int64_t cu_change_through_noise(int64_t change, double observed, double chance) {
    int64_t remainder = cu_step_remainder(change);
    int64_t nearest = cu_nearest_with_remainder(observed, change);
    if (fabs(observed - (double)remainder) > chance)
        return nearest;
    if (cu_magnitude(remainder) <= CU_SMALL_CHANGE)
        return remainder;
    /* The code changed. A rise of a few hundred is common, and lucky keys must not hide it. */
    const int64_t modest_rise = 300;
    if (remainder > 0 && remainder <= modest_rise && nearest < remainder)
        return remainder;
    return nearest;
}

/* Even the luckiest search takes one step. */
bool cu_searches_explain(uint64_t one, uint64_t other) {
    uint64_t low = cu_min(one, other);
    uint64_t gap = cu_max(one, other) - low;
    return gap && gap % CU_PDA_TRY_COST == 0 && low >= CU_PDA_TRY_COST &&
           (double)gap <= cu_pda_chance(cu_likely_variance(low), 1, 1);
}

CuSearchSign cu_search_sign_in_costs(const CuHistogram *costs) {
    CuSearchSign sign = {0};
    if (costs->dropped_bits || costs->buckets.count < 2)
        return sign;
    uint64_t last_with_remainder[CU_PDA_TRY_COST] = {0};
    size_t explained = 0;
    CU_EACH (const CuBucket, bucket, costs->buckets) {
        uint64_t *last = &last_with_remainder[bucket->cu % CU_PDA_TRY_COST];
        if (cu_searches_explain(*last, bucket->cu)) {
            sign = (CuSearchSign){.low = *last, .high = bucket->cu};
            explained++;
        }
        *last = bucket->cu;
    }
    return 3 * explained >= costs->buckets.count ? sign : (CuSearchSign){0};
}

bool cu_has_seeded_keys(const CuRoster *roster) {
    CU_EACH (const CuTestSamples, test, roster->tests)
        if (test->samples.count && !test->accounts.length)
            return false;
    return roster->tests.count && !roster->unnamed.count && !roster->too_many_unnamed;
}

static void add_cost_of(CuHistogram *histogram, const CuCosts *costs, CuText path) {
    const CuCost *cost =
        costs->count ? bsearch(&path, costs->items, costs->count, sizeof *cost, cu_order_by_name)
                     : NULL;
    if (cost)
        cu_histogram_add(histogram, cost->units);
}

static CuSearchSign sign_in_parts(const CuBaselineEntry *entry, const CuCosts *parts) {
    CU_EACH (const CuCost, part, *parts) {
        CuHistogram histogram = {0};
        CU_EACH (const CuBaselineSample, sample, entry->samples) {
            add_cost_of(&histogram, &sample->paths, part->name);
            add_cost_of(&histogram, &sample->stretches, part->name);
        }
        CuSearchSign sign = cu_search_sign_in_costs(&histogram);
        free(histogram.buckets.items);
        if (sign.high)
            return (CuSearchSign){sign.low, sign.high, part->name};
    }
    return (CuSearchSign){0};
}

/* When every test takes its own path, the totals show nothing, but the part that searches does. */
CuSearchSign cu_search_sign_in_entry(const CuBaselineEntry *entry) {
    CuSearchSign sign = entry->costs ? cu_search_sign_in_costs(entry->costs) : (CuSearchSign){0};
    if (sign.high || entry->samples.count < 2)
        return sign;
    const CuBaselineSample *highest = &entry->samples.items[entry->samples.count - 1];
    sign = sign_in_parts(entry, &highest->paths);
    return sign.high ? sign : sign_in_parts(entry, &highest->stretches);
}
