/* What the change between two samples is, given their keys, programs and luck. */
#ifndef CU_TEST_PAIRS_H
#define CU_TEST_PAIRS_H

#include "model/regression.h"

/* What is known of two sides. docs/gate.md has the table of what follows from it. */
typedef struct CuFooting {
    bool same_accounts; /* with neither this nor the next, the input does not list them */
    bool other_accounts;
    bool same_programs;
    bool same_sends;
    bool luck_before; /* every sample of that side has its luck */
    bool luck_after;
    CuSwitch tolerate_pda_noise;
} CuFooting;

bool cu_has_luck(const CuTestSamples *test);

/* Whether changes are what the estimate of PDA noise makes of them. */
bool cu_guesses_noise(const CuFooting *footing);

void cu_add_sets(CuArena *arena, CuMeasure measure, const CuSampleSets *sets,
                 CuCostSets *cost_sets);

/* Sets the change and slack of a pair whose sets have what the runtime charged. */
void cu_settle_pair(const CuFooting *footing, CuCostPair *pair);

/* Pairs the samples of two tests, and settles each pair. */
CuPairing cu_pair_test_samples(CuArena *arena, CuMeasure measure, const CuFooting *footing,
                               const CuTestSamples *before, const CuTestSamples *after);

#endif
