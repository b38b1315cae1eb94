/* cu-parse: captures in, events out. It heads the pipeline, so it has a sink and no push. */
#ifndef CU_PARSE_H
#define CU_PARSE_H

#include "cli/options.h"

typedef struct CuParseSettings {
    bool follow;
    CuCount jobs;
    CuPairs provenance;
} CuParseSettings;

extern const CuOptionGroup cu_parse_options;

/* Lets the caller flush its output and show progress. */
typedef struct CuParseHooks {
    /* Called before waiting for more input. May be NULL. */
    bool (*flush)(void *self);
    void *self;
} CuParseHooks;

/*
 * Reads each path: a file, `-`, or a folder with all that is in it. An input with no transaction
 * at all is exit 5. The sink is not finished.
 */
bool cu_parse_files(CuContext *context, const CuParseSettings *settings, const CuTexts *paths,
                    CuStage *sink, CuParseHooks hooks);

#endif
