/* Updating one entry of the baseline test by test. The entry has the run's names for its tests. */
#ifndef CU_MERGE_H
#define CU_MERGE_H

#include "partners.h"

/* False when `old` has a test that did not run, and `entry` has no way to keep its figures. */
bool cu_can_merge(const CuPartners *partners, const CuBaselineEntry *old,
                  const CuBaselineEntry *entry);

/* Adds to the run's `entry` the tests of `old` that did not run, and the luck that still holds. */
void cu_merge_entry(CuArena *arena, const CuPartners *partners, const CuBaselineEntry *old,
                    CuBaselineEntry *entry);

/* Whether the test is in the baseline's entry only because nothing has pruned it. */
bool cu_outlives_run(const CuPartners *partners, const CuTestSamples *test);

/* Removes the tests that `now` has no sample of, and returns how many. */
size_t cu_prune_tests(CuArena *arena, const CuBaselineEntry *now, CuBaselineEntry *entry);

#endif
