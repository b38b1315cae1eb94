/*
 * Splits text into the tokens of JSON and of its look-alikes: Rust's `{:?}`, Node's, Python's and
 * Go's object printing. It refuses nothing, since such text comes inside other text, behind
 * prefixes.
 */
#ifndef CU_DUMP_H
#define CU_DUMP_H

#include "envelope.h"

/* The largest account, in base64, is 13.4 MiB. */
enum { CU_MAX_TOKEN_BYTES = 16 << 20 };

typedef struct CuDump {
    CuEnvelopes envelopes;
    CuBuffer carried;     /* an unfinished token at the end of a fragment */
    CuBuffer string;      /* one that held escapes, or that Node split with ` +` */
    size_t joining_depth; /* while `string` waits for its next piece, that of its container */
    bool go_list_next;    /* the next brace opens a list */
    bool mid_line;        /* the last fragment did not end its line */
    size_t depth_at_line_start;
} CuDump;

void cu_dump_free(CuDump *dump);

/* Reads a line, or a fragment of one. */
bool cu_read_dump(CuDump *dump, CuText text, bool ends_line);

static inline bool cu_dump_is_open(const CuDump *dump) {
    return dump->envelopes.depth > 0;
}

#endif
