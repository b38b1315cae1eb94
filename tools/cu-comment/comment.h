/* One comment on a pull request, which each run replaces. */
#ifndef CU_COMMENT_H
#define CU_COMMENT_H

#include "options.h"

typedef struct CuComment {
    CuText repository; /* OWNER/REPO */
    uint64_t pull_request;
    CuText tag;  /* the HTML comment that holds the marker */
    CuText body; /* begins with the tag */
} CuComment;

/* Creates or updates it. A token that may only read, as a fork's is, gives a note and true. */
bool cu_post_comment(CuContext *context, const CuCommentSettings *settings,
                     const CuComment *comment);

extern const CuCommand cu_comment_program;

#endif
