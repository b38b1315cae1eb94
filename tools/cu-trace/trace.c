#include "trace.h"

#include "advice.h"
#include "base/figures.h"
#include "base/number.h"
#include "base/path.h"
#include "files.h"
#include "model/function_costs.h"
#include "model/solana.h"
#include "record/records.h"

static bool report_fault(CuContext *context, CuText stem, uint64_t step, CuReplayFault fault) {
    if (fault == CU_REPLAY_TOO_LARGE)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s.regs: step %s passes a limit (%d calls deep, %d stacks with %d MiB of "
                       "names, or 2^32 CU); trace a shorter run",
                       stem.data, cu_grouped(step).text, CU_MAX_TRACED_DEPTH, CU_MAX_STACKS,
                       CU_MAX_STACK_TEXT_BYTES >> 20);
    return cu_fail(
        context, CU_EXIT_DATA, "%s.regs: step %s %s: the trace is damaged; record it again",
        stem.data, cu_grouped(step).text,
        fault == CU_REPLAY_PAST_END ? "follows the program's end" : "is not in the program's code");
}

/* Without a hash of the binary, a trace is a program's if every step is in its code. */
static bool replay(CuContext *context, const CuTracer *tracer, CuText stem, CuText hash,
                   CuTrace *trace) {
    CU_EACH (CuPlaces *const, program, tracer->programs) {
        const CuBuild *build = (*program)->build;
        if (hash.length && !cu_is(hash, build->sha256.hex))
            continue;
        CuReplayFault fault = CU_REPLAY_OK;
        cu_free_traced(&trace->traced);
        trace->traced = (CuTraced){0};
        CuReplay *run =
            cu_start_replay(&build->image, tracer->job->legacy_cpi_price, &trace->traced);
        bool ok = cu_replay_files(context, stem, run, &fault);
        cu_end_replay(run);
        if (!ok)
            return false;
        if (fault == CU_REPLAY_OTHER_CODE && !hash.length)
            continue;
        if (fault)
            return report_fault(context, stem, trace->traced.steps + 1, fault);
        trace->program = *program;
        trace->units = trace->traced.calls.units;
        break;
    }
    return true;
}

bool cu_read_trace(CuContext *context, const CuTracer *tracer, CuText stem, CuTrace *trace) {
    CuArena *arena = &trace->arena;
    CuText hash = {0};
    trace->profile.trace = cu_repaired_path(arena, cu_last_part(stem));
    return cu_read_label(context, arena, cu_join(arena, stem, CU_TEXT(".program_id")),
                         &trace->profile.program_id) &&
           cu_read_label(context, arena, cu_join(arena, stem, CU_TEXT(".exec.sha256")), &hash) &&
           replay(context, tracer, stem, hash, trace);
}

bool cu_could_cost(const CuTrace *trace, uint64_t units, bool failed) {
    const CuTraced *traced = &trace->traced;
    if (traced->stopped && !failed)
        return false;
    if (units < trace->units)
        return traced->stopped && trace->units - units <= traced->last_units;
    if (traced->unknown_price || units == trace->units)
        return true;
    /* The heap of a callee costs 8 CU for each 32 KiB, and a legacy CPI 54 more, within 64 CPIs. */
    enum { MOST_FOR_CPIS = CU_MAX_INSTRUCTIONS * (7 * 8 + 54) };
    uint64_t more = units - trace->units;
    if (traced->unknown_tries)
        more %= CU_PDA_TRY_COST;
    return !more || (traced->made_cpi && more <= MOST_FOR_CPIS);
}

static CuProfile describe(CuArena *arena, CuTrace *trace) {
    CuTraced *traced = &trace->traced;
    const CuBuild *build = trace->program->build;
    CuProfile profile = trace->profile;
    profile.program = build->name;
    profile.stripped = cu_named_image(&build->image)->stripped;
    profile.steps = traced->steps;
    profile.stopped = traced->stopped;
    profile.total_basis =
        traced->unknown_price || traced->unknown_tries ? CU_BASIS_LOWER_BOUND : CU_BASIS_DERIVED;
    profile.peak_heap_bytes = cu_count(cu_peak_heap(&traced->heap));
    profile.peak_call_depth = cu_count(traced->deepest_call);
    cu_summarise_calls(&traced->calls, &profile);
    CuArena scratch = {0};
    CuPlacedSites sites = cu_place_sites(&scratch, trace->program, &traced->sites);
    cu_cost_source(&scratch, &sites, &profile);
    cu_advise_on_profile(&scratch, &sites, &profile);
    cu_own(arena, &cu_profile_shape, &profile);
    cu_arena_free(&scratch);
    return profile;
}

/* Whether one address search is all that the trace leaves open, so that a log tells its tries. */
static bool has_one_open_search(const CuTraced *traced) {
    return traced->unknown_tries && !traced->several_open_searches && !traced->unknown_price &&
           !traced->stopped;
}

void cu_shrink_trace(CuTrace *trace) {
    if (trace->traced.stopped || has_one_open_search(&trace->traced))
        return;
    trace->profile = describe(&trace->arena, trace);
    trace->shrunk = true;
    cu_free_traced(&trace->traced);
}

static CuProfile describe_with_tries(CuArena *arena, CuTrace *trace, uint64_t tries) {
    CuTraced *traced = &trace->traced;
    uint64_t units = tries * CU_PDA_TRY_COST;
    traced->open_search_node->units += units;
    traced->open_search->syscall_units += units;
    CuProfile profile = describe(arena, trace);
    traced->open_search_node->units -= units;
    traced->open_search->syscall_units -= units;
    profile.unpriced_syscalls.count = 0;
    return profile;
}

static CuProfile describe_as_logged(CuArena *arena, CuTrace *trace, CuCount logged) {
    if (trace->shrunk)
        return trace->profile;
    if (logged.known && has_one_open_search(&trace->traced))
        return describe_with_tries(arena, trace, (logged.value - trace->units) / CU_PDA_TRY_COST);
    if (logged.known && logged.value < trace->units) {
        trace->traced.last->units -= trace->units - logged.value;
        cu_refund_sites(&trace->traced.sites, trace->units - logged.value);
    }
    return describe(arena, trace);
}

CuProfile cu_profile_of(CuArena *arena, CuTrace *trace, CuCount logged) {
    CuProfile profile = describe_as_logged(arena, trace, logged);
    if (logged.known)
        profile.total_basis = CU_BASIS_REPORTED;
    if (logged.known && logged.value > profile.total_units)
        cu_add_unattributed(arena, &profile, logged.value - profile.total_units);
    profile.id = cu_profile_id(arena, &profile);
    return profile;
}

void cu_free_trace(CuTrace *trace) {
    cu_free_traced(&trace->traced);
    cu_arena_free(&trace->arena);
}
