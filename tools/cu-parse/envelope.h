/*
 * Finds transactions in a stream of tokens from JSON, or from a Rust, Node, Python or Go dump of
 * the same objects. It goes by key names at any depth, so that every wrapper and key order works.
 */
#ifndef CU_ENVELOPE_H
#define CU_ENVELOPE_H

#include "events.h"
#include "facts.h"

enum { CU_MAX_DUMP_DEPTH = 256 };

typedef struct CuEnvelopes {
    CuEvents *events;
    /* Reads a string that may hold log text of its own, such as a JSON logger's message. */
    bool (*read_text)(void *reader, CuText text);
    void *reader;
    CuContainer stack[CU_MAX_DUMP_DEPTH + 1]; /* [0] stands for the text around them */
    size_t depth;
    uint8_t key; /* whose value comes next */
    bool open;   /* an envelope is, and ends with the container at `owner` */
    size_t owner;
    uint8_t logs_key;      /* that its lines stand under */
    bool has_runtime_line; /* among them */
    bool is_json;          /* its keys are quoted, so it must be whole */
    bool is_rpc;           /* it has held a transaction, or was about to */
    size_t root;    /* the outermost container that those two are about; any others are prose */
    bool tail_next; /* a list that comes next may be the last lines of a log */
    CuTailKind tail;
    size_t error_depth; /* while the words of an error are being collected, 1 more than its depth */
    size_t parentheses; /* that are open in that error */
    CuBuffer error;
    CuBuffer scratch;
    CuFacts facts;
} CuEnvelopes;

void cu_envelopes_free(CuEnvelopes *envelopes);

/* The tokens. `bracket` is `{` or `[`; the caller keeps `depth` under CU_MAX_DUMP_DEPTH. */
void cu_on_open(CuEnvelopes *envelopes, char bracket, bool is_list);
bool cu_on_close(CuEnvelopes *envelopes, char bracket);
void cu_on_key(CuEnvelopes *envelopes, CuText name, bool quoted);
bool cu_on_string(CuEnvelopes *envelopes, CuText string);
bool cu_on_word(CuEnvelopes *envelopes, CuText word);
/* A comma or a parenthesis. */
void cu_on_mark(CuEnvelopes *envelopes, char mark);

/* Whether strings and words here can be left out unread. */
static inline bool cu_is_skipping(const CuEnvelopes *envelopes) {
    return envelopes->stack[envelopes->depth].role == CU_ROLE_SKIPPED;
}

/* Leaves all containers. If that loses part of a transaction, later stages are told of a cut. */
bool cu_abandon_dump(CuEnvelopes *envelopes);

#endif
