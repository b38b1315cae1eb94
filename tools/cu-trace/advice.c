#include "advice.h"

#include "base/figures.h"
#include "base/number.h"
#include "heap.h"
#include "model/savings.h"

#include <inttypes.h>

enum {
    RUNTIME_CALL_DEPTH = 64,
    NEAR_LIMIT_PERCENT = 90,
    LARGE_COPY_UNITS = 20, /* 5,000 bytes */
};

/* Without the log that the text may go to, which has a row of its own. */
static uint64_t formatting(const CuPlacedSite *placed) {
    if (placed->work != CU_FORMATTING)
        return 0;
    bool is_log = cu_starts(placed->place->syscall, "sol_log_");
    return placed->site->steps + (is_log ? 0 : placed->site->syscall_units);
}

static uint64_t deserialising(const CuPlacedSite *placed) {
    return placed->work == CU_DESERIALISING ? placed->site->steps + placed->site->syscall_units : 0;
}

/* sol_log_data carries events, which clients depend on, as reports do on instructions' names. */
static uint64_t logging(const CuPlacedSite *placed) {
    CuText syscall = placed->place->syscall;
    return cu_starts(syscall, "sol_log_") && !cu_is(syscall, "sol_log_data") &&
                   !placed->site->names_instruction
               ? placed->site->syscall_units
               : 0;
}

static uint64_t large_copies(const CuPlacedSite *placed) {
    const CuSite *site = placed->site;
    bool is_copy = cu_is(placed->place->syscall, "sol_memcpy_") ||
                   cu_is(placed->place->syscall, "sol_memmove_");
    return is_copy && site->syscall_units >= site->steps * LARGE_COPY_UNITS ? site->syscall_units
                                                                            : 0;
}

static void add_place(CuArena *arena, const CuPlacedSites *sites, const CuSite *site,
                      uint64_t units, CuLineCosts *places) {
    const CuPlacedSite *placed = &sites->items[site->index];
    CuLineCost *place = CU_APPEND(arena, *places);
    *place = placed->own_line ? *placed->own_line : (CuLineCost){.function = placed->holder};
    place->units = units;
}

static CuLineCosts find_places(CuArena *arena, const CuAdviceSource *source, CuSavingKind kind) {
    static uint64_t (*const prices[CU_SAVING_KINDS])(const CuPlacedSite *) = {
        [CU_FORMATTED_TEXT] = formatting,
        [CU_LOGGED_MESSAGES] = logging,
        [CU_LARGE_COPY] = large_copies,
        [CU_DESERIALISED_DATA] = deserialising};
    const CuPlacedSites *sites = source->sites;
    CuLineCosts places = {0};
    CU_EACH (const CuPlacedSite, placed, *sites)
        if (prices[kind] && prices[kind](placed))
            add_place(arena, sites, placed->site, prices[kind](placed), &places);
    CU_EACH (const CuDerivation, each, source->derivations->all) {
        if (kind == CU_REPEATED_DERIVATION && each->original.known)
            add_place(arena, sites, each->site, each->first_units + each->luck, &places);
        if (kind == CU_BUMP_SEARCH && each->is_search && !each->original.known)
            add_place(arena, sites, each->site, each->luck, &places);
    }
    if (kind == CU_BUMP_SEARCH && source->unplaced_luck)
        *CU_APPEND(arena, places) =
            (CuLineCost){.function = CU_TEXT(CU_UNATTRIBUTED), .units = source->unplaced_luck};
    if (source->has_lines)
        cu_rank_lines(&places);
    else
        cu_rank_calls(&places);
    return places;
}

static void advise(CuArena *arena, const CuAdvice *advice, const CuLineCosts *places,
                   CuProfile *profile) {
    uint64_t total = 0;
    CU_EACH (const CuLineCost, place, *places) {
        total += place->units;
        *CU_APPEND(arena, profile->savings) =
            (CuSaving){cu_text(advice->id), place->units,    place->file,
                       place->line,         place->function, place->text};
    }
    if (total < CU_LEAST_SAVING)
        return;
    CuText evidence = cu_format(arena, "%s%s CU could be saved", advice->at_most ? "up to " : "",
                                cu_grouped(total).text);
    const CuLineCost *top = &places->items[0];
    if (top->line) {
        CuText share = top->units < total
                           ? cu_format(arena, ", %s of them", cu_grouped(top->units).text)
                           : CU_TEXT("");
        evidence = cu_format(arena, "%s%s at %.*s:%" PRIu64, evidence.data, share.data,
                             CU_SHOW(top->file), top->line);
    }
    *CU_APPEND(arena, profile->diagnostics) =
        (CuDiagnostic){.id = cu_text(advice->id),
                       .title = cu_text(advice->title),
                       .severity = CU_SEVERITY_INFO,
                       .evidence = evidence,
                       .recommendation = cu_text(advice->remedy)};
}

static void warn_near(CuArena *arena, uint64_t used, uint64_t limit, const char *unit,
                      CuDiagnostic warning, CuProfile *profile) {
    if (used * 100 < limit * NEAR_LIMIT_PERCENT)
        return;
    warning.severity = CU_SEVERITY_WARNING;
    warning.evidence =
        cu_format(arena, "%s of %s %s", cu_grouped(used).text, cu_grouped(limit).text, unit);
    *CU_APPEND(arena, profile->diagnostics) = warning;
}

void cu_advise_on_profile(CuArena *arena, const CuAdviceSource *source, CuProfile *profile) {
    uint64_t heap = profile->peak_heap_bytes.value;
    warn_near(
        arena, heap, heap > CU_DEFAULT_HEAP_BYTES ? CU_LARGEST_HEAP_BYTES : CU_DEFAULT_HEAP_BYTES,
        "bytes",
        (CuDiagnostic){
            .id = CU_TEXT("heap_near_limit"),
            .title = CU_TEXT("The heap is nearly full"),
            .recommendation = CU_TEXT(
                "The default allocator never frees. Reserve each Vec once, and reuse buffers.")},
        profile);
    warn_near(arena, profile->peak_call_depth.value, RUNTIME_CALL_DEPTH, "nested calls",
              (CuDiagnostic){.id = CU_TEXT("call_depth_near_limit"),
                             .title = CU_TEXT("The call stack is nearly full"),
                             .recommendation = CU_TEXT("Turn recursion into a loop.")},
              profile);
    for (CuSavingKind kind = 0; kind < CU_SAVING_KINDS; kind++) {
        CuLineCosts places = find_places(arena, source, kind);
        advise(arena, &cu_advice[kind], &places, profile);
    }
}
