/* What a sample shows that the same transaction will need under other keys, and on a cluster. */
#ifndef CU_DEMAND_H
#define CU_DEMAND_H

#include "search_room.h"

#include <cu/binary.h>
#include <cu/sequence.h>

enum {
    CU_USUAL_REPEATS = 2, /* one instruction creates an account, and the next one checks it */
    CU_MAX_LOADED_BYTES = 64 << 20,
};

/* Gives the profile of one call, or NULL when it was not traced. */
typedef struct CuProfileFinder {
    const CuProfile *(*find)(void *profiles, const CuFrame *call);
    void *profiles;
} CuProfileFinder;

/* What some calls did that other keys would change. */
typedef struct CuFindings {
    size_t searches; /* those that a trace showed */
    uint64_t luck;
    uint64_t unknown_work; /* of calls that have no trace */
    uint64_t calls;
    uint64_t peak_heap;
    bool is_blind; /* the log does not show some call's own cost */
} CuFindings;

/* A pass over the instructions of one transaction. */
typedef struct CuSurvey {
    const CuTransaction *transaction;
    const CuProfileFinder *finder;
    CuFindings found;
    uint64_t budget_calls;
    uint64_t budget_units;
    uint64_t repeats;                         /* how often one address may be searched for */
    uint64_t prices[CU_MAX_COUNTED_SEARCHES]; /* of a try, for each search found */
} CuSurvey;

/* `finder` may be NULL. */
void cu_begin_survey(CuSurvey *survey, const CuTransaction *transaction,
                     const CuProfileFinder *finder);
/* Takes the next instruction, and gives what it needs if its cost is exact. */
CuDemand cu_survey_instruction(CuSurvey *survey, const CuFrame *instruction);
/* What the whole transaction needs if its total is exact. */
CuDemand cu_end_survey(CuSurvey *survey);

/* The sequence's `demand`, or the worst case for one that release 1.0 stored. */
CuDemand cu_sequence_demand(const CuSequence *sequence);

/* Makes `demand` cover `other` too. The order makes no difference. */
void cu_raise_demand(CuDemand *demand, CuDemand other);

/* What the runtime charges each call for a heap of this size. */
uint64_t cu_heap_cost(uint64_t heap_bytes);

#endif
