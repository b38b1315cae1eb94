/* What each sequence of instructions needs, for the limits that clients request. */
#ifndef CU_SEQUENCES_H
#define CU_SEQUENCES_H

#include "base/buffer.h"
#include "base/map.h"
#include "model/demand.h"
#include "model/solana.h"

#include <cu/scenario.h>

/* Past this, those that sort first are kept, so that the order of the input does not matter. */
enum { CU_MAX_SEQUENCES = 4096 };

/* Compute Budget and Vote instructions are in no sequence, and get no scenario unasked. */
static inline bool cu_is_listed(const CuFrame *frame) {
    return !cu_is(frame->program_id, CU_COMPUTE_BUDGET_PROGRAM) &&
           !cu_is(frame->program_id, CU_VOTE_PROGRAM);
}

typedef struct CuSequenceRow CuSequenceRow;

typedef struct CuSequenceRows {
    CuMap by_key;
    CU_LIST(CuSequenceRow *) all;
    CuText last_kept; /* once rows have been dropped, the key that no new one may come after */
} CuSequenceRows;

/* Ready for use when zeroed. */
typedef struct CuSequenceTable {
    CuArena arena;
    CuSequenceRows sequences;
    CuSequenceRows instructions;
    CuPairs program_hashes;
    CuBuffer key;
    uint64_t transactions; /* in a row or not */
} CuSequenceTable;

void cu_count_sequence(CuSequenceTable *table, const CuTransaction *transaction,
                       const CuProfileFinder *finder);
void cu_merge_sequences(CuSequenceTable *table, const CuTotals *other);

/* Sets the totals' members from `sequences` to `program_hashes`, which borrow from the table. */
void cu_list_sequences(CuSequenceTable *table, CuTotals *totals);
void cu_free_sequences(CuSequenceTable *table);

#endif
