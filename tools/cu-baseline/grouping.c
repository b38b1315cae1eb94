#include "grouping.h"

#include "model/provenance.h"
#include "record/records.h"

static CuText describe_grouping(CuArena *arena, CuGrouping by, CuText focus) {
    return cu_format(arena, "--by %s%s%.*s", cu_enum_name(cu_grouping_names, by),
                     focus.length ? " --focus " : "", CU_SHOW(focus));
}

/* Version 2 records no grouping, but its first entry of instructions has a hash of one. */
static bool infer_grouping(CuArena *arena, const CuBaseline *baseline, CuGrouping *by,
                           bool *focused) {
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        for (*by = CU_BY_INSTRUCTION; *by <= CU_BY_TEST; ++*by) {
            const char *way = cu_enum_name(cu_grouping_names, *by);
            *focused = cu_equal(entry->fingerprint.config_hash, cu_picking_hash(arena, way, true));
            if (*focused ||
                cu_equal(entry->fingerprint.config_hash, cu_picking_hash(arena, way, false)))
                return true;
        }
    return false;
}

CuText cu_other_grouping(CuArena *arena, const CuBaseline *baseline, const CuRun *run) {
    CuGrouping by = baseline->by;
    CuText focus = baseline->focus;
    bool focused = false;
    if (!run->by || (!by && !infer_grouping(arena, baseline, &by, &focused)))
        return (CuText){0};
    if (focused)
        focus = cu_or(run->focus, CU_TEXT("PROGRAM"));
    if (by == run->by && cu_equal(focus, run->focus))
        return (CuText){0};
    return cu_format(arena, "the baseline was saved with `%s`, and this run has `%s`",
                     describe_grouping(arena, by, focus).data,
                     describe_grouping(arena, run->by, run->focus).data);
}
