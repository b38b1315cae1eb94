/* A new saving is one row, and one function that prices it. */
#include "advice.h"

#include "base/figures.h"
#include "base/number.h"
#include "heap.h"
#include "model/solana.h"

#include <inttypes.h>

enum {
    RUNTIME_CALL_DEPTH = 64,
    NEAR_LIMIT_PERCENT = 90,
    WORTH_SAYING_UNITS = 100,
    LARGE_COPY_UNITS = 20, /* 5,000 bytes */
};

static uint64_t rejected_bumps(const CuPlacedSite *placed) {
    if (!cu_is(placed->place->syscall, "sol_try_find_program_address"))
        return 0;
    return cu_subtract(placed->site->syscall_units, placed->site->steps * CU_PDA_TRY_COST);
}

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

/* sol_log_data carries events, which clients depend on. */
static uint64_t logging(const CuPlacedSite *placed) {
    CuText syscall = placed->place->syscall;
    return cu_starts(syscall, "sol_log_") && !cu_is(syscall, "sol_log_data")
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

typedef struct Saving {
    const char *id;
    const char *title;
    uint64_t (*units)(const CuPlacedSite *placed);
    const char *certainty; /* "up to " when the remedy has a cost of its own */
    const char *remedy;
} Saving;

static const Saving savings[] = {
    {"bump_search", "An address search rejects bumps", rejected_bumps, "",
     "Store the bump, and check it with create_program_address, which always costs 1,500 CU."},
    {"formatting", "Text is formatted", formatting, "up to ",
     "Log constant strings, or numbers with sol_log_64, and keep format! for errors."},
    {"logging", "Messages are logged", logging, "",
     "Put logs that only developers read behind a feature. Keep the `Instruction:` lines, which "
     "name the scenarios."},
    {"large_copy", "Large values are copied", large_copies, "up to ",
     "Pass references, and change account data in place."},
    {"deserialising", "Data is deserialised", deserialising, "up to ",
     "Read large accounts in place, with zero_copy or bytemuck."},
};

static void advise(CuArena *arena, const CuPlacedSites *sites, const Saving *saving,
                   CuProfile *profile) {
    uint64_t total = 0;
    CuLineCosts lines = {0};
    CU_EACH (const CuPlacedSite, placed, *sites) {
        uint64_t units = saving->units(placed);
        total += units;
        if (units && placed->own_line) {
            CuLineCost *line = CU_APPEND(arena, lines);
            *line = *placed->own_line;
            line->units = units;
        }
    }
    if (total < WORTH_SAYING_UNITS)
        return;
    CuText evidence =
        cu_format(arena, "%s%s CU could be saved", saving->certainty, cu_grouped(total).text);
    cu_rank_lines(&lines);
    if (lines.count) {
        const CuLineCost *top = &lines.items[0];
        CuText share = top->units < total
                           ? cu_format(arena, ", %s of them", cu_grouped(top->units).text)
                           : CU_TEXT("");
        evidence = cu_format(arena, "%s%s at %.*s:%" PRIu64, evidence.data, share.data,
                             CU_SHOW(top->file), top->line);
    }
    *CU_APPEND(arena, profile->diagnostics) =
        (CuDiagnostic){.id = cu_text(saving->id),
                       .title = cu_text(saving->title),
                       .severity = CU_SEVERITY_INFO,
                       .evidence = evidence,
                       .recommendation = cu_text(saving->remedy)};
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

void cu_advise_on_profile(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile) {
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
    for (size_t i = 0; i < CU_LENGTH(savings); i++)
        advise(arena, sites, &savings[i], profile);
}
