/* What a transaction's message says: gathered in any order, from JSON or from its wire bytes. */
#ifndef CU_MESSAGE_H
#define CU_MESSAGE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <cu/event.h>

/* Above the 256 accounts and 64 instructions of any transaction. Further ones are dropped. */
enum { CU_MAX_LISTED = 1024 };

typedef struct CuListedCall {
    CuCount program_index;
    CuText program_id;
    CuText data; /* base58, or the bytes themselves when it came from the wire */
    CuText parsed_type;
    uint64_t parent; /* for an inner call, the index of its top-level one */
} CuListedCall;

typedef CU_LIST(CuListedCall) CuListedCalls;

typedef struct CuMessage {
    CuText wire; /* still encoded */
    bool wire_is_base64;
    CuTexts keys;
    CuTexts loaded_writable;
    CuTexts loaded_readonly;
    CuCount signatures; /* the header's three counts */
    CuCount readonly_signed;
    CuCount readonly_unsigned;
    CuCount marked_writable; /* jsonParsed marks each key instead */
    CuListedCalls calls;
    CuListedCalls inner_calls;
    bool has_config; /* version 1 sets its budget in the message, not by instructions */
} CuMessage;

/* Adds the signature, budget and calls to `facts`. A malformed message adds what it can. */
void cu_describe_message(CuArena *arena, CuBuffer *scratch, CuMessage *message,
                         CuCloseEvent *facts);

/*
 * A hash of the set of its accounts, the same for the wire form and for JSON. Absent when it lists
 * none. Follows cu_describe_message.
 */
CuText cu_digest_accounts(CuArena *arena, CuBuffer *scratch, const CuMessage *message);

#endif
