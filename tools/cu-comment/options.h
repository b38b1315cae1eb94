/* cu-comment's flags. This needs no libcurl, so cu-ci can take them and hand them on. */
#ifndef CU_COMMENT_OPTIONS_H
#define CU_COMMENT_OPTIONS_H

#include "cli/program.h"

/* cu-profiler's, so that a team that switches keeps its comment. */
#define CU_DEFAULT_MARKER "cu-profiler-report"

typedef struct CuCommentSettings {
    CuText input;
    CuCount pull_request;
    CuText repository;
    CuText marker;
    bool dry_run;
    CuReal timeout;
    CuCount retries;
} CuCommentSettings;

extern const CuOptionGroup cu_comment_options;

#endif
