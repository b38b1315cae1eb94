/* What a capture holds in all, without reading its logs. */
#ifndef CU_CAPTURE_OUTLINE_H
#define CU_CAPTURE_OUTLINE_H

#include "programs.h"

typedef struct CuOutline {
    CuTexts command;
    CuCount exit; /* absent when the capture is cut short */
    CuPairs provenance;
    CuRecordedPrograms programs;
    uint64_t samples;    /* the transactions that have a result */
    uint64_t lost;       /* those that have none */
    uint64_t with_state; /* the samples that can be replayed */
    uint64_t with_calls; /* those that have luck or profiles */
} CuOutline;

/* Of the CuPairs in a `cuProvenance` line. */
extern const CuSchema cu_provenance_line_schema;

/* Any other file has an empty outline. Of captures that were joined, it has the gravest exit. */
bool cu_outline_capture(CuContext *context, CuArena *arena, const char *path, CuOutline *outline);

/* Where `cu-ci test` keeps its recording, which a command with no other input reads. */
#define CU_KEPT_CAPTURE ".cu/capture.ndjson"
/* Captures of other commits, and the lock that lets one `cu-ci test` run at a time. */
#define CU_TEST_CACHE ".cu/cache"

#endif
