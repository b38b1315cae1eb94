/* What can be said of each line of a capture with no knowledge of the others. */
#ifndef CU_TOKENS_H
#define CU_TOKENS_H

#include "base/scan.h"
#include "grammar.h"

typedef struct CuToken {
    CuText text;
    /* The first byte that may begin something of interest; NULL for a line with none. */
    const char *hint;
    /* `line.type` is set when a runtime line of plain ASCII has no hint before it but colours. */
    CuLogLine line;
    size_t prefix_length; /* of what stands before that line, without the colours */
} CuToken;

/* For a token whose runtime line is set. */
static inline bool cu_has_coloured_prefix(const CuToken *token) {
    return token->hint != token->text.data + token->prefix_length;
}

/* What stood before the last runtime line most likely stands before the next. */
typedef struct CuTokeniser {
    CuStencil prefix;
    size_t plain_prefix_length; /* without its colours */
    CuPairFilter hints;
} CuTokeniser;

CuTokeniser cu_new_tokeniser(void);

/* Takes up to `most` of `lines`, each of which has its line end. Returns how many it took. */
size_t cu_tokenise(CuTokeniser *tokeniser, CuText *lines, CuToken *tokens, size_t most);

#endif
