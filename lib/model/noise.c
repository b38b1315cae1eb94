#include "noise.h"

#include "base/number.h"
#include "base/text.h"
#include "solana.h"
#include "spread.h"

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

/* An instruction that creates many accounts makes a search for about every 9,000 CU that it costs.
 */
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

bool cu_shows_pda_noise(const CuSpread *spread) {
    bool seen[CU_PDA_TRY_COST] = {0};
    size_t repeats = 0;
    CU_EACH (const CuBucket, bucket, spread->histogram) {
        if (seen[bucket->cu % CU_PDA_TRY_COST])
            repeats++;
        seen[bucket->cu % CU_PDA_TRY_COST] = true;
    }
    return !spread->dropped_bits && repeats && 3 * repeats >= spread->histogram.count;
}

bool cu_has_seeded_keys(const CuRoster *roster) {
    CU_EACH (const CuTestSamples, test, roster->tests)
        if (test->samples.count && !test->accounts.length)
            return false;
    return roster->tests.count && !roster->unnamed.count && !roster->too_many_unnamed;
}

static void add_cost_of(CuSpread *spread, const CuCosts *costs, CuText path) {
    const CuCost *cost =
        costs->count ? bsearch(&path, costs->items, costs->count, sizeof *cost, cu_order_by_name)
                     : NULL;
    if (cost)
        cu_spread_add(spread, cost->units);
}

static bool part_shows_noise(const CuBaselineEntry *entry, CuText path) {
    CuSpread spread = {0};
    CU_EACH (const CuBaselineSample, sample, entry->samples) {
        add_cost_of(&spread, &sample->paths, path);
        add_cost_of(&spread, &sample->stretches, path);
    }
    bool noisy = spread.histogram.count > 1 && cu_shows_pda_noise(&spread);
    free(spread.histogram.items);
    return noisy;
}

/* When every test takes its own path, the totals show nothing, but the part that searches does. */
bool cu_has_bump_searches(const CuBaselineEntry *entry) {
    if (entry->costs && cu_shows_pda_noise(entry->costs))
        return true;
    if (entry->samples.count < 2)
        return false;
    const CuBaselineSample *highest = &entry->samples.items[entry->samples.count - 1];
    CU_EACH (const CuCost, cost, highest->paths)
        if (part_shows_noise(entry, cost->path))
            return true;
    CU_EACH (const CuCost, cost, highest->stretches)
        if (part_shows_noise(entry, cost->path))
            return true;
    return false;
}
