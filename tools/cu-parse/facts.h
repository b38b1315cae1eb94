/* What the values around a log say of its transaction: its outcome, its cost and its message. */
#ifndef CU_FACTS_H
#define CU_FACTS_H

#include "message.h"
#include "vocabulary.h"

/* What has been gathered about the next transaction. Ready when zeroed. */
typedef struct CuFacts {
    CuArena arena; /* for its texts */
    size_t depth;  /* of the object that they describe */
    bool any;
    bool has_meta;      /* it is a transaction even with no log line */
    bool has_log_key;   /* it is one if it also has an outcome or a cost */
    bool has_null_meta; /* it is one if it also has a message */
    bool named;         /* it set the scenario, which ends with it */
    CuText scenario;
    CuExpected expected;
    bool live;
    CuCloseEvent close;
    CuMessage message;
    CuText map_key;       /* of the provenance or the programs, whose value comes next */
    CuListedCall *call;   /* the one being read */
    size_t group_start;   /* the first inner call of the group being read */
    uint64_t group_index; /* the top-level call that the group is of */
} CuFacts;

/* One string or bare word, with the key that it stands under. */
typedef struct CuScalar {
    CuKey key;
    CuText text;
    bool quoted;
} CuScalar;

void cu_clear_facts(CuFacts *facts);

/* A copy that lasts as long as the facts. Absent for a text that no real transaction could hold. */
CuText cu_keep_text(CuFacts *facts, CuText text);

/* Whether cu_read_fact has a use for this value of the transaction's own object. */
bool cu_is_fact(CuScalar value);
void cu_read_fact(CuFacts *facts, CuScalar value);

/* Takes note of a container that has opened in the message. False when there is no room for it. */
bool cu_enter_message_part(CuFacts *facts, CuRole role, bool in_group);
void cu_leave_message_part(CuFacts *facts, CuRole role);

/* A value inside the message, or inside the lists that go with it. */
void cu_read_message_value(CuFacts *facts, const CuContainer *container, CuScalar value);

#endif
