/* What a sample shows that the same transaction will need under other keys, and on a cluster. */
#ifndef CU_DEMAND_H
#define CU_DEMAND_H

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

/* For a transaction with an exact total. `finder` may be NULL. */
CuDemand cu_transaction_demand(const CuTransaction *transaction, const CuProfileFinder *finder);
/* For one of its instructions, whose cost is exact. The sizes are those of the transaction. */
CuDemand cu_instruction_demand(const CuTransaction *transaction, const CuFrame *instruction,
                               const CuProfileFinder *finder);

/* Its `demand`, or the worst case for one that release 1.0 stored. */
CuDemand cu_sequence_demand(const CuSequence *sequence);

/* Makes `demand` cover `other` too. The order makes no difference. */
void cu_raise_demand(CuDemand *demand, CuDemand other);

/* What the runtime charges each call for a heap of this size. */
uint64_t cu_heap_cost(uint64_t heap_bytes);

#endif
