/*
 * A capture as blocks of tokenised lines. This is the work that needs no state, so it can run on
 * other threads. How the input is split into reads or blocks changes nothing that follows.
 */
#ifndef CU_BLOCKS_H
#define CU_BLOCKS_H

#include "grammar.h"
#include "io/input.h"

/* A line of this length or more comes in fragments. */
enum { CU_BLOCK_BYTES = 256 * 1024, CU_MAX_JOBS = 16 };

typedef struct CuToken {
    CuText text;
    /* The first byte that may begin something of interest; NULL for a line with none. */
    const char *hint;
    /* Its type is set when a runtime line of plain ASCII has no hint before it but colours. */
    CuLogLine line;
    size_t prefix_length; /* of what stands before that line, without the colours */
} CuToken;

/* For a token whose runtime line is set. */
static inline bool cu_has_coloured_prefix(const CuToken *token) {
    return token->hint != token->text.data + token->prefix_length;
}

/* Receives a capture in order, on the calling thread. Each returns false to stop. */
typedef struct CuLineHandler {
    bool (*lines)(void *self, CuToken *tokens, size_t count);
    bool (*fragment)(void *self, CuText text, bool ends_line);
    /* A last line with no line end. */
    bool (*unterminated)(void *self, CuText text);
    /* Before each read of a pipe, and after each block of a file. */
    bool (*pause)(void *self, uint64_t bytes_so_far);
    void *self;
} CuLineHandler;

/* `jobs` counts threads; 0 means one, and another to inflate. Only large files get threads. */
bool cu_read_lines(CuContext *context, CuInput *input, size_t jobs, const CuLineHandler *handler);

#endif
