#include "blame.h"

#include "base/number.h"
#include "model/costs.h"
#include "report/names.h"
#include "report/profile_blame.h"

#include <inttypes.h>

enum { BRIEF_STRETCHES = 3 };

bool cu_deserves_blame(const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    return comparison && !comparison->legacy && comparison->blame.count &&
           (scenario->status == CU_STATUS_FAIL || comparison->approved);
}

/* The row that stands for a change whose samples were kept without their paths. */
static bool is_unattributed(const CuBlame *row) {
    return !row->baseline_units.known && !row->current_units.known;
}

/* Said only when some of the change is in other programs. */
static void add_own_share(CuDocument *document, const CuComparison *comparison) {
    double own = comparison->own_delta_units.value;
    int64_t own_change = cu_change(0, cu_round(own));
    if (own < 0)
        own_change = cu_change(cu_round(-own), 0);
    if (!comparison->own_delta_units.known || comparison->test_changed ||
        own_change == comparison->delta_units)
        return;
    int64_t rest = (int64_t)((uint64_t)comparison->delta_units - (uint64_t)own_change);
    cu_item(document,
            cu_format(document->arena,
                      "%s CU is in the program's own code, and %s in programs that it calls",
                      cu_signed(own_change).text, cu_signed(rest).text));
}

/* A stretch of a callee begins with that callee's path. */
static CuText describe_stretch(CuArena *arena, const CuBlame *stretch) {
    static const CuPair phrases[] = {{CU_LITERAL("before "), CU_LITERAL("before it calls ")},
                                     {CU_LITERAL("between "), CU_LITERAL("between its calls to ")},
                                     {CU_LITERAL("after "), CU_LITERAL("after it calls ")}};
    CuText place = cu_display_name(arena, stretch->path);
    CuText code = CU_TEXT("the program's code");
    const char *colon = cu_find(place, CU_TEXT(": "));
    if (colon) {
        code = cu_join(arena, CU_TEXT("the code of "), cu_span(place.data, colon));
        place = cu_span(colon + strlen(": "), cu_end(place));
    }
    for (size_t i = 0; i < CU_LENGTH(phrases); i++)
        if (cu_has_prefix(place, phrases[i].key))
            return cu_format(arena, "%s CU in %.*s, %.*s%.*s", cu_signed(stretch->delta_units).text,
                             CU_SHOW(code), CU_SHOW(phrases[i].value),
                             CU_SHOW(cu_after(place, phrases[i].key.length)));
    return cu_format(arena, "%s CU in %.*s", cu_signed(stretch->delta_units).text,
                     CU_SHOW(cu_display_name(arena, stretch->path)));
}

/* A new or a removed call renames the stretches beside it: one goes, and its equal appears. */
static bool is_only_renamed(const CuBlames *stretches, const CuBlame *stretch) {
    CU_EACH (const CuBlame, other, *stretches) {
        const CuBlame *gone = stretch->current_units.known ? other : stretch;
        const CuBlame *appeared = stretch->current_units.known ? stretch : other;
        if (!gone->current_units.known && !appeared->baseline_units.known &&
            gone->baseline_units.value == appeared->current_units.value)
            return true;
    }
    return false;
}

/* Unless all are wanted, one that is under a tenth of the change would only distract. */
static void list_stretches(CuArena *arena, const CuComparison *comparison, bool all,
                           CuTexts *lines) {
    size_t most = all ? SIZE_MAX : BRIEF_STRETCHES;
    uint64_t least = all ? 0 : cu_magnitude(comparison->delta_units) / 10;
    size_t listed = 0;
    CU_EACH (const CuBlame, stretch, comparison->stretches)
        if (listed < most && cu_magnitude(stretch->delta_units) >= least &&
            !is_only_renamed(&comparison->stretches, stretch)) {
            *CU_APPEND(arena, *lines) = describe_stretch(arena, stretch);
            listed++;
        }
}

static bool is_all_own_code(const CuComparison *comparison) {
    const CuBlames *paths = &comparison->blame;
    return paths->count == 1 && paths->items->baseline_units.known &&
           paths->items->current_units.known && !cu_contains(paths->items->path, CU_PATH_SEPARATOR);
}

void cu_add_blame(CuDocument *document, const CuComparison *comparison, size_t most) {
    CuTexts stretches = {0};
    list_stretches(document->arena, comparison, most == SIZE_MAX, &stretches);
    cu_items(document, stretches);
    if (comparison->test_changed)
        cu_item(document, CU_TEXT("the programs are unchanged, so the cause is the test: what it "
                                  "sends, or what its accounts hold"));
    if (is_all_own_code(comparison)) {
        if (!comparison->test_changed)
            cu_item(document, CU_TEXT("all of the change is in the program's own code"));
    } else {
        add_own_share(document, comparison);
        if (comparison->blame.count > 1 ||
            (comparison->blame.count && !is_unattributed(comparison->blame.items)))
            cu_add_path_blame(document, &comparison->blame, most);
    }
    cu_add_code_blame(document, &comparison->functions, comparison->code, most);
}

static void list_rows(CuArena *arena, const CuBlames *rows, size_t most, CuTexts *lines) {
    for (size_t i = 0; i < cu_min(rows->count, most); i++)
        cu_add_text(arena, lines, "%s CU in %s", cu_signed(rows->items[i].delta_units).text,
                    cu_display_name(arena, rows->items[i].path).data);
}

static CuText describe_line(CuArena *arena, const CuCodeBlame *line) {
    return cu_format(arena, "%.*s at %.*s:%" PRIu64, CU_SHOW(line->name), CU_SHOW(line->file),
                     line->line);
}

void cu_list_blame(CuArena *arena, const CuComparison *comparison, size_t most, CuTexts *lines) {
    list_rows(arena, &comparison->blame, most, lines);
    list_stretches(arena, comparison, most == SIZE_MAX, lines);
    const CuCodeBlame *line = cu_guilty_line(comparison->code);
    if (line)
        cu_add_text(arena, lines, "%s CU in %s", cu_signed(line->delta_units).text,
                    describe_line(arena, line).data);
    else
        list_rows(arena, &comparison->functions, most, lines);
}

/* The row that moved most in the direction of the whole change, or NULL. */
static const CuBlame *largest_part(const CuBlames *rows, int64_t whole) {
    const CuBlame *largest = NULL;
    CU_EACH (const CuBlame, row, *rows)
        if ((row->delta_units > 0) == (whole > 0) &&
            (!largest || cu_magnitude(row->delta_units) > cu_magnitude(largest->delta_units)))
            largest = row;
    return largest;
}

/* The most exact place that is known, as long as it holds most of the largest path's change. */
CuText cu_describe_cause(CuArena *arena, const CuComparison *comparison) {
    int64_t whole = comparison->delta_units;
    const CuBlame *path = largest_part(&comparison->blame, whole);
    if (whole && comparison->test_changed)
        return CU_TEXT("the test");
    if (!path || !whole || comparison->legacy || is_unattributed(path))
        return CU_TEXT("");
    uint64_t half = cu_magnitude(path->delta_units) / 2;
    const CuCodeBlame *line = cu_guilty_line(comparison->code);
    if (line && whole > 0 && cu_magnitude(line->delta_units) > half)
        return describe_line(arena, line);
    const CuBlame *function = largest_part(&comparison->functions, whole);
    if (function && cu_magnitude(function->delta_units) > half)
        return function->path;
    /* A path starts with the scenario's own instruction. */
    const char *callee = cu_find(path->path, CU_TEXT(CU_PATH_SEPARATOR));
    if (callee)
        return cu_display_name(arena,
                               cu_span(callee + strlen(CU_PATH_SEPARATOR), cu_end(path->path)));
    return CU_TEXT("own code");
}
