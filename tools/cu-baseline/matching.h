/* Decides by which rule each sample of a scenario is paired with the baseline's. */
#ifndef CU_MATCHING_H
#define CU_MATCHING_H

#include "sides.h"
#include "test_pairs.h"

/* A test that either side has. */
typedef struct CuTestMatch {
    CuText name;
    const CuTestSamples *before; /* NULL when it is new */
    const CuTestSamples *after;  /* NULL when it was removed */
    CuFooting footing;           /* when both have samples */
    size_t first_pair;           /* its pairs are those from here */
    size_t end_pair;             /* up to here */
} CuTestMatch;

typedef struct CuOutcomes {
    uint64_t succeeded;
    uint64_t failed; /* in this scenario, or diverted to another */
} CuOutcomes;

typedef struct CuMatching {
    CuPairing pairing;
    CU_LIST(CuTestMatch) tests; /* sorted by name; the same for either measure */
    CuOutcomes nameless_before; /* of the samples that were paired without names */
    CuOutcomes nameless_after;
    bool noise_tolerated;
    bool lacks_luck;          /* some pair would be better known with it */
    bool only_run_lacks_luck; /* and the baseline's side of one such pair has it */
} CuMatching;

CuMatching cu_match_samples(CuArena *arena, const CuPolicy *policy, CuMeasure measure,
                            const CuSides *sides, const CuState *state);

CuFooting cu_footing_of(const CuPolicy *policy, const CuSides *sides, const CuTestSamples *before,
                        const CuTestSamples *after);

/* Notes whether the pair would be better known with luck. */
void cu_note_luck(CuMatching *matching, const CuFooting *footing, const CuCostPair *pair);

CuOutcomes cu_outcomes_of(const CuTestSamples *test);

static inline bool cu_has_samples(const CuTestSamples *test) {
    return test && (test->samples.count || test->pooled);
}

#endif
