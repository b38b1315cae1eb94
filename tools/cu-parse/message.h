/* What a transaction's message says: gathered in any order, from JSON or from its wire bytes. */
#ifndef CU_MESSAGE_H
#define CU_MESSAGE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <cu/event.h>

/* Above the 256 accounts and 64 instructions of any transaction. Further ones are dropped. */
enum { CU_MAX_LISTED = 1024 };

/* How much of a call's data is kept. */
enum { CU_KEPT_DATA_BYTES = 32 };

typedef enum CuDataForm { CU_DATA_IN_BASE58, CU_DATA_FROM_WIRE, CU_DATA_IN_NUMBERS } CuDataForm;

typedef struct CuListedCall {
    CuCount program_index;
    CuText program_id; /* jsonParsed gives it in place of the index */
    CuDataForm form;
    CuText data; /* in base58, or the bytes of the wire */
    /* The start of data that was printed as numbers. */
    char bytes[CU_KEPT_DATA_BYTES];
    size_t byte_count;
    bool is_cut; /* the printer left out the rest */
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
    uint64_t looked_up_writable; /* how many the wire takes from lookup tables */
    CuCount signatures;          /* the header's three counts */
    CuCount readonly_signed;
    CuCount readonly_unsigned;
    CuCount marked_writable; /* jsonParsed marks each key instead */
    CuListedCalls calls;
    CuListedCalls inner_calls;
} CuMessage;

/* Adds the signature, budget and calls to `facts`. A malformed message adds what it can. */
void cu_describe_message(CuArena *arena, CuBuffer *scratch, CuMessage *message,
                         CuCloseEvent *facts);

/*
 * Adds the digests of its accounts and of what it sends, which are the same for the wire form and
 * for JSON, unless it lists no account. Follows cu_describe_message.
 */
void cu_digest_message(CuArena *arena, CuBuffer *scratch, const CuMessage *message,
                       CuCloseEvent *facts);

#endif
