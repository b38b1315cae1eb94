#include "source_calls.h"

#include "base/number.h"

enum { SPLIT_LINES = 3 };

static void add_call(CuArena *arena, CuLineCosts *calls, const CuLineCost *line, CuText callee,
                     uint64_t units) {
    if (!units || !callee.length)
        return;
    CuLineCost call = {.file = line->file, .line = line->line, .function = callee, .units = units};
    CuLineCost *last = calls->count ? &calls->items[calls->count - 1] : NULL;
    if (last && !cu_order_calls(last, &call))
        last->units += units;
    else
        *CU_APPEND(arena, *calls) = call;
}

/* So that recursion counts once. */
static bool is_running(const CuPlacedSites *sites, const CuSite *caller, CuText function) {
    for (; caller; caller = caller->caller)
        CU_EACH (const CuLineCost, line, *sites->items[caller->index].own_lines)
            if (cu_equal(line->function, function))
                return true;
    return false;
}

static CuLineCosts list_helper_calls(CuArena *arena, const CuPlacedSites *sites) {
    uint64_t *with_callees = cu_arena_array(arena, sites->count, sizeof *with_callees);
    CuLineCosts calls = {0};
    for (size_t i = sites->count; i-- > 0;) {
        const CuSite *site = sites->items[i].site;
        with_callees[i] += site->steps + site->syscall_units;
        if (site->caller)
            with_callees[site->caller->index] += with_callees[i];
        const CuLineCost *from = site->caller ? sites->items[site->caller->index].own_line : NULL;
        CU_EACH (const CuLineCost, line, *sites->items[i].own_lines) {
            if (from && !cu_equal(from->function, line->function) &&
                !is_running(sites, site->caller, line->function))
                add_call(arena, &calls, from, line->function, with_callees[i]);
            from = line;
        }
    }
    cu_rank_calls(&calls);
    return calls;
}

static CuLineCosts of_shared_helpers(CuArena *arena, const CuLineCosts *calls) {
    CuLineCosts kept = {0};
    CU_EACH (const CuLineCost, call, *calls) {
        size_t callers = 0;
        CU_EACH (const CuLineCost, other, *calls)
            callers += cu_equal(other->function, call->function);
        if (callers > 1)
            *CU_APPEND(arena, kept) = *call;
    }
    return kept;
}

static bool is_split(const CuProfile *profile, const CuLineCost *line) {
    for (size_t i = 0; i < cu_min(profile->source_lines.count, SPLIT_LINES); i++)
        if (!cu_order_lines(&profile->source_lines.items[i], line))
            return true;
    return false;
}

void cu_cost_calls(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile) {
    CuLineCosts helper_calls = list_helper_calls(arena, sites);
    profile->helper_calls = of_shared_helpers(arena, &helper_calls);
    CU_EACH (const CuPlacedSite, placed, *sites) {
        if (!placed->own_line || !is_split(profile, placed->own_line))
            continue;
        add_call(arena, &profile->library_calls, placed->own_line, placed->library,
                 placed->site->steps);
        add_call(arena, &profile->library_calls, placed->own_line,
                 cu_or(placed->library, placed->place->syscall), placed->site->syscall_units);
    }
    cu_rank_calls(&profile->library_calls);
}
