/* Reading the JSON files that users keep, each of which carries the version of its format. */
#ifndef CU_STORED_H
#define CU_STORED_H

#include "data/schema.h"

#include <cu/report.h>

enum { CU_MAX_STORED_BYTES = 1 << 30 };

typedef struct CuStoredFormat {
    const char *name; /* for messages: "baseline" */
    const CuSchema *schema;
    size_t version_offset; /* of a uint64_t in the decoded struct */
    uint64_t newest_version;
    const char *fix; /* what to do about a malformed one */
} CuStoredFormat;

/*
 * Fills a zeroed struct, as cu_decode does. A malformed text, or one that a later release wrote, is
 * exit 5. `line` is where the text begins in its file.
 */
bool cu_parse_stored(CuContext *context, CuArena *arena, const CuStoredFormat *format, void *value,
                     CuText json, const char *path, uint64_t line);

/* The same for a whole file. An unreadable one is exit 2. */
bool cu_load_stored(CuContext *context, CuArena *arena, const CuStoredFormat *format, void *value,
                    const char *path);

/* Reads a JSON report, ours or cu-profiler's. */
bool cu_load_report(CuContext *context, CuArena *arena, const char *path, CuReport *report);

#endif
