/*
 * A capture as blocks of tokenised lines. This is the work that needs no state, so it can run on
 * other threads. How the input is split into reads or blocks changes nothing that follows.
 */
#ifndef CU_BLOCKS_H
#define CU_BLOCKS_H

#include "io/input.h"
#include "tokens.h"

/* A line of this length or more comes in fragments. */
enum { CU_BLOCK_BYTES = 256 * 1024, CU_MAX_JOBS = 16 };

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
