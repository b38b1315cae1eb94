/*
 * PDA noise. Each try of a bump search costs one step of 1,500 CU, and the number of tries depends
 * on the keys. So the same code under other keys costs the same modulo a step.
 */
#ifndef CU_NOISE_H
#define CU_NOISE_H

#include <cu/scenario.h>

enum {
    CU_KEY_JITTER = 12,  /* comparing other keys moves a cost by up to this many CU as well */
    CU_SMALL_CHANGE = 64 /* a change of up to this many CU is unlikely to be a coincidence */
};

/* The change less its nearest whole number of steps: from -749 to 750. */
int64_t cu_step_remainder(int64_t change);

/* The figure nearest to `observed` that has the same remainder as `change`. */
int64_t cu_nearest_with_remainder(double observed, int64_t change);

/* In steps squared. A search takes a geometric number of tries, of variance 2. */
enum { CU_ONE_SEARCH = 2, CU_FOUR_SEARCHES = 8 };

/* The most variance that a call of this cost is likely to have, when no samples say. */
double cu_likely_variance(uint64_t cu);

/* The largest difference between the means of two runs, in CU, that chance explains. */
double cu_pda_chance(double variance, double samples_before, double samples_after);

/*
 * What a limit is to hold, when two samples differ by `change` and their means by `observed`, which
 * may be out by `chance`.
 */
int64_t cu_change_through_noise(int64_t change, double observed, double chance);

/* Whether two samples of one call, which cost these, may differ in their searches alone. */
bool cu_searches_explain(uint64_t one, uint64_t other);

/* Two samples that are whole steps apart. All zeros when there is no sign of searches. */
typedef struct CuSearchSign {
    uint64_t low;
    uint64_t high;
    CuText part; /* the call path or stretch that the figures are of; absent for whole samples */
} CuSearchSign;

/* Finds one if the costs differ by whole steps more often than they would by coincidence. */
CuSearchSign cu_search_sign_in_costs(const CuHistogram *costs);

/* Looks in its costs, and then in those of each part of its samples. */
CuSearchSign cu_search_sign_in_entry(const CuBaselineEntry *entry);

/* Whether all its samples come from a recording, whose keys are the same in every run. */
bool cu_has_seeded_keys(const CuRoster *roster);

/* Whether the next run of the same code is likely to cost something else. */
static inline bool cu_is_noisy(const CuBaselineEntry *entry) {
    return !cu_has_seeded_keys(&entry->roster) && cu_search_sign_in_entry(entry).high;
}

#endif
