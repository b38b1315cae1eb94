#include "trace.h"

#include "advice.h"
#include "base/figures.h"
#include "base/number.h"
#include "base/path.h"
#include "coverage.h"
#include "files.h"
#include "model/function_costs.h"
#include "model/solana.h"
#include "record/records.h"
#include "source_calls.h"

#include <stdlib.h>

static bool report_fault(CuContext *context, CuText stem, uint64_t step, CuStepFault fault) {
    if (fault == CU_STEP_TOO_LARGE)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s.regs: step %s passes a limit (%d calls deep, %d stacks with %d MiB of "
                       "names, or 2^32 CU); trace a shorter run",
                       stem.data, cu_grouped(step).text, CU_MAX_TRACED_DEPTH, CU_MAX_STACKS,
                       CU_MAX_STACK_TEXT_BYTES >> 20);
    return cu_fail(
        context, CU_EXIT_DATA, "%s.regs: step %s %s: the trace is damaged; record it again",
        stem.data, cu_grouped(step).text,
        fault == CU_STEP_PAST_END ? "follows the program's end" : "is not in the program's code");
}

static void tally_searches(CuTrace *trace) {
    CU_EACH (const CuDerivation, each, trace->execution.derivations.all) {
        trace->luck += each->luck;
        if (!each->is_search)
            continue;
        size_t i = 0;
        while (i < trace->searches.count && trace->searches.items[i].try_cu != each->try_units)
            i++;
        if (i == trace->searches.count)
            *CU_APPEND(&trace->arena, trace->searches) = (CuSearch){0, each->try_units};
        trace->searches.items[i].count++;
    }
}

/* A step that is not in the image leaves `matched` false, and is an error if `must_match`. */
static bool step_through(CuContext *context, const CuCatalog *catalog, const CuImage *image,
                         CuText stem, bool must_match, CuTrace *trace, bool *matched) {
    CuStepFault fault = CU_STEP_OK;
    cu_free_execution(&trace->execution);
    trace->execution = (CuExecution){0};
    CuStepper *stepper = cu_start_stepper(image, catalog->job->legacy_cpi_price, &trace->execution);
    bool ok = cu_read_steps(context, stem, stepper, &fault);
    cu_end_stepper(stepper);
    *matched = ok && !fault;
    if (*matched) {
        trace->units = trace->execution.calls.units;
        tally_searches(trace);
    }
    return ok && (!fault || (fault == CU_STEP_OTHER_CODE && !must_match) ||
                  report_fault(context, stem, trace->execution.steps + 1, fault));
}

/* Without a hash of the binary, a trace is a program's if every step is in its code. */
static bool find_program(CuContext *context, const CuCatalog *catalog, CuText stem, CuText hash,
                         CuTrace *trace) {
    CU_EACH (CuPlaces *const, program, catalog->programs) {
        const CuBuild *build = (*program)->build;
        if (hash.length && !cu_is(hash, build->sha256.hex))
            continue;
        bool matched = false;
        if (!step_through(context, catalog, &build->image, stem, hash.length, trace, &matched))
            return false;
        if (matched) {
            trace->program = *program;
            break;
        }
    }
    return true;
}

bool cu_read_trace(CuContext *context, const CuCatalog *catalog, CuText stem, CuTrace *trace) {
    CuArena *arena = &trace->arena;
    CuText hash = {0};
    trace->profile.trace = cu_repaired_copy(arena, cu_last_part(stem));
    return cu_read_label(context, arena, cu_join(arena, stem, CU_TEXT(".program_id")),
                         &trace->profile.program_id) &&
           cu_read_label(context, arena, cu_join(arena, stem, CU_TEXT(".exec.sha256")), &hash) &&
           find_program(context, catalog, stem, hash, trace);
}

bool cu_read_trace_alone(CuContext *context, CuCatalog *catalog, CuText stem, CuTrace *trace) {
    CuImage *blank = &catalog->blank;
    if (!blank->text)
        cu_open_blank_image(blank);
    bool ok = step_through(context, catalog, blank, stem, true, trace, &(bool){false});
    CU_EACH (CuSite *const, site, trace->execution.sites.all)
        memset(blank->text->loaded + (*site)->slot * CU_SLOT_BYTES, 0, CU_SLOT_BYTES);
    return ok;
}

/* The log shows the tries of the searches whose bumps were never read. */
CuCount cu_luck_of(const CuTrace *trace, uint64_t logged) {
    const CuExecution *execution = &trace->execution;
    uint64_t tries =
        execution->unknown_tries ? cu_subtract(logged, trace->units) / CU_PDA_TRY_COST : 0;
    if (tries && execution->unbounded_price)
        return (CuCount){0};
    return cu_count(trace->luck + tries * CU_PDA_TRY_COST);
}

static CuProfile describe(CuArena *arena, CuTrace *trace, uint64_t unplaced_luck) {
    CuExecution *execution = &trace->execution;
    const CuBuild *build = trace->program->build;
    CuProfile profile = trace->profile;
    profile.program = build->name;
    profile.third_party = trace->program->is_third_party;
    profile.stripped = cu_named_image(&build->image)->stripped;
    profile.steps = execution->steps;
    profile.stopped = execution->stopped;
    profile.total_basis = execution->unknown_price || execution->unknown_tries
                              ? CU_BASIS_LOWER_BOUND
                              : CU_BASIS_DERIVED;
    profile.peak_heap_bytes = cu_count(cu_peak_heap(&execution->heap));
    profile.peak_call_depth = cu_count(execution->deepest_call);
    cu_summarise_calls(&execution->calls, &profile);
    CuArena scratch = {0};
    CuPlacedSites sites = cu_place_sites(&scratch, trace->program, &execution->sites);
    cu_cost_source(&scratch, &sites, &profile);
    bool has_lines = profile.source_lines.count > 0;
    if (has_lines) {
        cu_cost_calls(&scratch, &sites, &profile);
        profile.source_runs = cu_count_runs(&scratch, trace->program, &execution->sites);
    }
    CuAdviceSource source = {&sites, &execution->derivations, unplaced_luck, has_lines};
    cu_advise_on_profile(&scratch, &source, &profile);
    cu_own(arena, &cu_profile_schema, &profile);
    cu_arena_free(&scratch);
    return profile;
}

void cu_shrink_trace(CuTrace *trace) {
    if (trace->program && (trace->execution.stopped || trace->execution.unknown_tries))
        return;
    if (trace->program)
        trace->profile = describe(&trace->arena, trace, 0);
    trace->shrunk = true;
    cu_free_execution(&trace->execution);
}

/*
 * A log gives the luck of all the open searches together. That places it when they are at one site,
 * or are of one address and so share it equally. Gives how many share it, or 0.
 */
static size_t count_sharers(const CuDerivations *derivations) {
    const CuDerivation *first = NULL;
    size_t count = 0;
    bool at_one_site = true;
    bool of_one_address = true;
    CU_EACH (const CuDerivation, each, derivations->all) {
        if (!each->is_open)
            continue;
        first = first ? first : each;
        count++;
        at_one_site &= each->site == first->site;
        of_one_address &= each == first || (each->original.known &&
                                            &derivations->all.items[each->original.value] == first);
    }
    return of_one_address ? count : at_one_site;
}

static void set_open_luck(CuDerivations *derivations, size_t sharers, uint64_t luck) {
    CU_EACH (CuDerivation, search, derivations->all) {
        if (!search->is_open || !sharers)
            continue;
        search->node->units += luck - search->luck;
        search->site->syscall_units += luck - search->luck;
        search->luck = luck;
        sharers--;
    }
}

static CuProfile describe_with_luck(CuArena *arena, CuTrace *trace, uint64_t luck) {
    CuExecution *execution = &trace->execution;
    size_t sharers = count_sharers(&execution->derivations);
    if (!sharers)
        return describe(arena, trace, luck);
    set_open_luck(&execution->derivations, sharers, luck / sharers);
    CuProfile profile = describe(arena, trace, 0);
    set_open_luck(&execution->derivations, sharers, 0);
    if (!execution->unknown_price)
        profile.unpriced_syscalls.count = 0;
    return profile;
}

/* The runtime notices the end of a budget a few steps late, and does not charge those. */
static CuProfile describe_cut_short(CuArena *arena, CuTrace *trace, uint64_t uncharged) {
    CuSites *sites = &trace->execution.sites;
    CuSite *whole = cu_allocate(sites->all.count, sizeof *whole);
    for (size_t i = 0; i < sites->all.count; i++)
        whole[i] = *sites->all.items[i];
    trace->execution.last->units -= uncharged;
    cu_refund_sites(sites, uncharged);
    CuProfile profile = describe(arena, trace, 0);
    trace->execution.last->units += uncharged;
    for (size_t i = 0; i < sites->all.count; i++)
        *sites->all.items[i] = whole[i];
    free(whole);
    return profile;
}

static CuProfile describe_as_logged(CuArena *arena, CuTrace *trace, CuCount logged) {
    if (trace->shrunk)
        return trace->profile;
    if (logged.known && logged.value < trace->units)
        return describe_cut_short(arena, trace, trace->units - logged.value);
    CuCount luck = logged.known ? cu_luck_of(trace, logged.value) : logged;
    if (luck.known && trace->execution.unknown_tries && !trace->execution.stopped)
        return describe_with_luck(arena, trace, luck.value - trace->luck);
    return describe(arena, trace, 0);
}

CuProfile cu_profile_of(CuArena *arena, CuTrace *trace, CuCount logged) {
    CuProfile profile = describe_as_logged(arena, trace, logged);
    if (logged.known)
        profile.total_basis = CU_BASIS_REPORTED;
    if (logged.known && logged.value > profile.total_units)
        cu_add_unattributed(arena, &profile, logged.value - profile.total_units);
    profile.id = cu_profile_id(arena, &profile);
    if (profile.source_runs.count && !trace->program->listed_source) {
        profile.source_files = cu_list_source(arena, trace->program);
        trace->program->listed_source = true;
    }
    return profile;
}

void cu_free_trace(CuTrace *trace) {
    cu_free_execution(&trace->execution);
    cu_arena_free(&trace->arena);
}
