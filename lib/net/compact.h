/*
 * Puts a JSON-RPC reply on one line as its parts arrive, and follows its outline. It checks strings
 * and nesting, not the whole grammar. A zeroed compactor is ready for use.
 */
#ifndef CU_COMPACT_H
#define CU_COMPACT_H

#include "base/buffer.h"

typedef enum CuReplyOutline {
    CU_OUTLINE_EMPTY,
    CU_OUTLINE_OPEN,
    CU_OUTLINE_WHOLE,
    CU_OUTLINE_FOREIGN, /* not one JSON object; the rest passes through unchanged */
} CuReplyOutline;

typedef struct CuCompactor {
    CuReplyOutline outline;
    bool has_result; /* the outermost object has that key */
    bool in_string;
    bool escaped;
    uint64_t depth;
    char name[sizeof "result"]; /* the start of the last string */
    size_t name_length;
} CuCompactor;

/* Appends `part` less the white space between tokens. How a text is split makes no difference. */
void cu_compact(CuCompactor *compactor, CuText part, CuBuffer *out);

#endif
