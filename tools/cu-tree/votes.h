/*
 * Most of a validator's transactions are votes of two lines, which differ only in where they stand.
 * So the tree keeps one that it has built, and writes that again for the next ones.
 */
#ifndef CU_VOTES_H
#define CU_VOTES_H

#include "builder.h"

#include <cu/stage.h>

typedef enum CuHeldVote { CU_NO_VOTE, CU_VOTE_INVOKED, CU_VOTE_SUCCEEDED } CuHeldVote;

/* Ready for use when zeroed. */
typedef struct CuVotes {
    bool has_model;  /* and nothing has come since but lines that nest */
    CuHeldVote held; /* how far one has come that may yet turn out to be unlike the model */
    uint64_t held_line;
    CuTransaction model;
    CuFrame model_frame;
} CuVotes;

static inline bool cu_is_vote(CuText program_id) {
    return cu_is(program_id, CU_VOTE_PROGRAM);
}

/* Takes the transaction as the model, if it is such a vote. */
void cu_offer_as_model(CuVotes *votes, const CuTransaction *transaction);

/* Writes the vote that is held, which has succeeded and is followed by another instruction. */
bool cu_emit_held_vote(CuVotes *votes, CuStage *sink);

/* Gives the lines of any vote that is held to the builder after all. */
void cu_release_vote(CuVotes *votes, CuBuilder *builder);

#endif
