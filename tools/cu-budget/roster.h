/* One scenario's samples by test and shape. No order of adding or merging changes the result. */
#ifndef CU_ROSTER_H
#define CU_ROSTER_H

#include "base/map.h"

#include <cu/scenario.h>

/*
 * A CuSampleSet of no test, in a quarter of the room, since every sample of a plain log seeks one.
 */
typedef struct CuPlainSet {
    uint64_t cu;
    uint64_t shape;
    uint64_t called_cu;
    uint64_t repeats;
} CuPlainSet;

/* Ready for use when zeroed. */
typedef struct CuRosterBuilder {
    CuArena arena;
    CuMap tests_by_name;
    CU_LIST(CuTestSamples *) tests;
    CuMap legends_by_id;
    CuPairs program_hashes;
    CuRoster unnamed;               /* only its counts for samples of no test are used */
    CU_LIST(CuPlainSet) plain_sets; /* sorted; malloc's, so that live traffic can give it back */
    CuText file;                    /* the last that a source named, so that it is copied once */
} CuRosterBuilder;

/* Finds or adds the test. NULL for no name, which the next two functions take to mean no test. */
CuTestSamples *cu_roster_test(CuRosterBuilder *builder, CuText name);

/* Counts a sample that failed, or a call that went to another scenario because it did. */
void cu_roster_count_failed(CuRosterBuilder *builder, CuTestSamples *test);
void cu_roster_count_diverted(CuRosterBuilder *builder, CuTestSamples *test);

/* Notes the accounts, instructions and programs of a test's sample, before it is added. */
void cu_roster_note_sample(CuRosterBuilder *builder, CuTestSamples *test,
                           const CuTransaction *transaction, const CuFrames *frames);

void cu_roster_add_unnamed(CuRosterBuilder *builder, const CuPlainSet *set);

/*
 * Counts a test's samples in `set`, of which only the figures, luck and source are read. Returns
 * the set that holds them when it has still to be described, which must be done before the next
 * call.
 */
CuSampleSet *cu_roster_add(CuRosterBuilder *builder, CuTestSamples *test, const CuSampleSet *set);
void cu_roster_describe(CuRosterBuilder *builder, CuArena *scratch, CuSampleSet *set,
                        const CuSample *sample);

void cu_roster_merge(CuRosterBuilder *builder, const CuState *other);

/* Takes the failures of the scenario's `/failed` twin as its diverted calls. */
void cu_roster_take_twin(CuRosterBuilder *builder, const CuRosterBuilder *twin);

/* The roster borrows from the builder. */
CuRoster cu_roster_finish(CuArena *arena, CuRosterBuilder *builder);
void cu_roster_free(CuRosterBuilder *builder);

/* Whether `a` is earlier in the input than `b`, with files taken in order of name. */
bool cu_comes_first(CuSource a, CuSource b);

#endif
