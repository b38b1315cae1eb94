#include "stored.h"

#include "io/input.h"
#include "records.h"

#include <inttypes.h>

bool cu_parse_stored(CuContext *context, CuArena *arena, const CuStoredFormat *format, void *value,
                     CuText json, const char *path, uint64_t line) {
    CuContext attempt = {0};
    bool decoded = cu_decode(&attempt, arena, format->schema, value, json, path, line);
    /* The version is judged first, since a later format may well not decode. */
    uint64_t version = 0;
    memcpy(&version, (const char *)value + format->version_offset, sizeof version);
    if (version > format->newest_version)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s:%" PRIu64 ": a %s of version %" PRIu64
                       ", which a later release wrote; upgrade cu-tools",
                       path, line, format->name, version);
    if (decoded)
        return true;
    if (cu_contains(json, "\n<<<<<<< "))
        return cu_fail(context, CU_EXIT_DATA,
                       "%s; it has a merge conflict: take one side, then write the %s again",
                       attempt.message, format->name);
    return cu_fail(context, CU_EXIT_DATA, "%s; %s", attempt.message, format->fix);
}

bool cu_load_stored(CuContext *context, CuArena *arena, const CuStoredFormat *format, void *value,
                    const char *path) {
    CuText json = {0};
    return cu_read_text_file(context, arena, path, CU_MAX_STORED_BYTES, &json) &&
           cu_parse_stored(context, arena, format, value, json, path, 1);
}

bool cu_load_report(CuContext *context, CuArena *arena, const char *path, CuReport *report) {
    static const CuStoredFormat format = {
        "report", &cu_report_schema, offsetof(CuReport, metadata.schema_version), CU_SCHEMA_VERSION,
        "write it again with `cu-ci run --format json`"};
    *report = (CuReport){0};
    return cu_load_stored(context, arena, &format, report, path);
}
