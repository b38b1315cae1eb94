/* cu-parse: captures in, events out. It heads the pipeline, so it has a sink and no push. */
#ifndef CU_PARSE_H
#define CU_PARSE_H

#include "cli/options.h"
#include "io/folder.h"

typedef struct CuParseSettings {
    bool follow;
    CuCount jobs;
    CuPairs provenance;
    CuPairs stand_ins; /* by an input's path, the file that is read in its place */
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

/* The rest is for a caller that shares the input between threads, and puts the results together. */

/* One file of several. Says whether it held a transaction, and makes no error of it if not. */
bool cu_parse_one_file(CuContext *context, const CuParseSettings *settings,
                       const CuListedFile *file, CuStage *sink, bool *has_transactions);

/*
 * What cu_parse_files ends with: a record for each folder among `paths` that held no transaction,
 * and one for each --provenance. `fruitful` are the files that held one.
 */
bool cu_end_parsing(const CuParseSettings *settings, const CuTexts *paths, const CuTexts *fruitful,
                    CuStage *sink);

/* Where a slice's own bytes begin or end. */
typedef struct CuSliceEdge {
    uint64_t offset; /* of the start of a line */
    /* Set when the reader gets there. */
    uint64_t line;  /* the number of the line before it */
    unsigned style; /* what the reader has learnt of how the file is written */
} CuSliceEdge;

/* A part of a plain text log. The reader starts before it and goes on past it, to see its edges. */
typedef struct CuSlice {
    uint64_t from;
    CuSliceEdge start;
    CuSliceEdge end;
    uint64_t to;
    uint64_t first_line; /* lines are numbered from one more than this */
} CuSlice;

/*
 * False, perhaps with no error, as soon as a line could bear on others far from it: a test's name,
 * say.
 */
bool cu_parse_slice(CuContext *context, CuText path, CuSlice *slice, CuStage *sink);

#endif
