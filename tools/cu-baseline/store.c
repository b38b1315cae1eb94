#include "store.h"

#include "io/output.h"
#include "model/spread.h"
#include "record/stream.h"

#include <inttypes.h>
#include <stdlib.h>

#define FIX "restore it from version control, or delete it and run `cu-ci baseline save`"

static bool is_whole(const CuSpread *spread) {
    return !spread || (spread->count && cu_spread_is_valid(spread));
}

bool cu_parse_baseline(CuContext *context, CuArena *arena, const char *path, CuText json,
                       CuBaseline *baseline) {
    CuContext attempt = {0};
    *baseline = (CuBaseline){0};
    bool decoded = cu_decode(&attempt, arena, &cu_baseline_shape, baseline, json, path, 1);
    if (baseline->version > CU_BASELINE_VERSION)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s is a baseline of version %" PRIu64
                       ", which a later release wrote; upgrade cu-tools",
                       path, baseline->version);
    if (!decoded)
        return cu_fail(context, CU_EXIT_DATA, "%s; %s", attempt.message,
                       cu_contains(json, "\n<<<<<<< ")
                           ? "it has a merge conflict: take one side, then save or approve again"
                           : FIX);
    /* Such as a report: taking it for an empty baseline would turn every gate off. */
    if (!baseline->version && !baseline->records.count && baseline->extra.length)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s:1: malformed baseline: it has no `records`; name the file that `cu-ci "
                       "baseline save` wrote",
                       path);
    CU_SORT(baseline->records, cu_order_by_name);
    CU_SORT(baseline->programs, cu_order_by_name);
    CU_EACH (CuBaselineEntry, entry, baseline->records) {
        bool twice = entry > baseline->records.items && cu_equal(entry[-1].name, entry->name);
        if (twice || !is_whole(entry->costs) || !is_whole(entry->own))
            return cu_fail(
                context, CU_EXIT_DATA, "%s: malformed baseline: the scenario `%.*s` %s; " FIX, path,
                CU_SHOW(entry->name),
                twice ? "is there twice" : "has a histogram that does not add up to its count");
        entry->scenario = entry->name;
    }
    return true;
}

bool cu_load_baseline(CuContext *context, CuArena *arena, const char *path, CuBaseline *baseline) {
    if (!cu_file_exists(path))
        return cu_fail(context, CU_EXIT_BASELINE,
                       "there is no baseline at %s; run `cu-ci baseline save` on the main branch "
                       "and commit the file",
                       path);
    /* Read apart and copied, as the indented text is several times the size of what it says. */
    CuArena text_arena = {0};
    CuText json = {0};
    bool ok = cu_read_text_file(context, &text_arena, path, CU_MAX_STORED_BYTES, &json) &&
              cu_parse_baseline(context, &text_arena, path, json, baseline);
    if (ok)
        cu_own(arena, &cu_baseline_shape, baseline);
    cu_arena_free(&text_arena);
    return ok;
}

bool cu_store_baseline(CuContext *context, const char *path, CuBaseline *baseline) {
    CuBuffer text = {0};
    baseline->version = CU_BASELINE_VERSION;
    CU_SORT(baseline->records, cu_order_by_name);
    CU_SORT(baseline->programs, cu_order_by_name);
    cu_encode_document(&text, &cu_baseline_shape, baseline);
    bool ok = cu_write_file(context, path, cu_buffer_text(&text));
    cu_buffer_free(&text);
    return ok;
}

CuBaselineEntry *cu_find_entry(const CuBaseline *baseline, CuText name) {
    size_t count = baseline->records.count;
    return count ? bsearch(&name, baseline->records.items, count, sizeof(CuBaselineEntry),
                           cu_order_by_name)
                 : NULL;
}

CuProgramEntry *cu_find_program_entry(const CuBaseline *baseline, CuText name) {
    CU_EACH (CuProgramEntry, entry, baseline->programs)
        if (cu_equal(entry->name, name))
            return entry;
    return NULL;
}

CuText cu_identity_of(CuArena *arena, CuText program_id, CuText instruction, CuExpected expected) {
    if (!program_id.length)
        return (CuText){0};
    return cu_format(arena, "%.*s %d %.*s", CU_SHOW(program_id), expected == CU_EXPECT_FAILURE,
                     CU_SHOW(instruction));
}
