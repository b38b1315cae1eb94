#include "profiler.h"

#include "base/figures.h"
#include "files.h"
#include "ledger.h"
#include "lines.h"

#include <stdlib.h>

typedef struct Trace {
    CuTraced traced;
    CuProfile profile;
    CuLedger *ledger;
} Trace;

typedef CU_LIST(Trace *) Traces;

typedef struct Profiler {
    CuContext *context;
    const CuProfilingJob *job;
    CuStage *sink;
    CuArena arena;
    CuLineTable **lines; /* one for each program */
    CU_LIST(CuLedger *) ledgers;
    Traces open; /* waiting until the sure ones have claimed their frames */
    uint64_t profiled;
    uint64_t skipped;
    CuText first_skipped;
} Profiler;

static bool write_profile(Profiler *profiler, Trace *trace, CuCount logged) {
    CuTraced *traced = &trace->traced;
    CuProfile *profile = &trace->profile;
    profile->total_basis = logged.known                                     ? CU_BASIS_REPORTED
                           : traced->unknown_price || traced->unknown_tries ? CU_BASIS_LOWER_BOUND
                                                                            : CU_BASIS_DERIVED;
    if (logged.known && logged.value < traced->calls.units)
        traced->last->units -= traced->calls.units - logged.value;
    else if (logged.known)
        profile->unattributed_units = logged.value - traced->calls.units;
    cu_summarise_calls(&traced->calls, profile);
    return profiler->sink->push(profiler->sink,
                                &(CuRecord){.type = CU_RECORD_PROFILE, .profile = profile});
}

static void free_trace(Trace *trace) {
    cu_free_call_tree(&trace->traced.calls);
    free(trace);
}

static bool report_fault(CuContext *context, CuText stem, uint64_t step, CuReplayFault fault) {
    if (fault == CU_REPLAY_TOO_LARGE)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s.regs: step %s passes a limit (%d calls deep, %d stacks with %d MiB of "
                       "names, or 2^32 CU); trace a shorter run",
                       stem.data, cu_grouped(step).text, CU_MAX_CALL_DEPTH, CU_MAX_STACKS,
                       CU_MAX_STACK_TEXT_BYTES >> 20);
    return cu_fail(
        context, CU_EXIT_DATA, "%s.regs: step %s %s: the trace is damaged; record it again",
        stem.data, cu_grouped(step).text,
        fault == CU_REPLAY_PAST_END ? "follows the program's end" : "is not in the program's code");
}

static bool replay_as(Profiler *profiler, CuText stem, size_t program, Trace *trace,
                      CuReplayFault *fault) {
    const CuBuild *build = profiler->job->programs->items[program];
    CuLineTable *lines = profiler->lines[program];
    CuTraced *traced = &trace->traced;
    cu_free_call_tree(&traced->calls);
    *traced = (CuTraced){.slot_units =
                             lines ? cu_allocate(build->image.slot_count, sizeof(uint64_t)) : NULL};
    CuReplay *replay = cu_start_replay(&build->image, profiler->job->legacy_cpi_price, traced);
    bool ok = cu_replay_files(profiler->context, stem, replay, fault);
    cu_end_replay(replay);
    trace->profile.program = build->name;
    trace->profile.steps = traced->steps;
    trace->profile.stopped = traced->stopped;
    if (ok && lines && !*fault)
        trace->profile.lines = cu_dearest_lines(&traced->calls.arena, lines, traced->slot_units);
    free(traced->slot_units);
    return ok;
}

/* Older runtimes write no hash, and then a trace is a program's if every step is in its code. */
static bool replay(Profiler *profiler, CuText stem, Trace *trace, bool *matched) {
    CuArena *arena = &profiler->arena;
    CuText hash = {0};
    if (!cu_read_label(profiler->context, arena, cu_join(arena, stem, CU_TEXT(".exec.sha256")),
                       &hash))
        return false;
    for (size_t i = 0; i < profiler->job->programs->count && !*matched; i++) {
        CuReplayFault fault = CU_REPLAY_OK;
        if (hash.length && !cu_is(hash, profiler->job->programs->items[i]->sha256.hex))
            continue;
        if (!replay_as(profiler, stem, i, trace, &fault))
            return false;
        if (fault && (hash.length || fault != CU_REPLAY_OTHER_CODE))
            return report_fault(profiler->context, stem, trace->traced.steps + 1, fault);
        *matched = !fault;
    }
    return true;
}

static bool profile_trace(Profiler *profiler, CuText stem, CuText scenario, CuLedger *ledger) {
    CuArena *arena = &profiler->arena;
    const char *slash = strrchr(stem.data, '/');
    Trace *trace = cu_allocate(1, sizeof *trace);
    CuProfile *profile = &trace->profile;
    trace->ledger = ledger;
    profile->scenario = scenario;
    profile->trace = cu_repaired_path(arena, cu_text(slash ? slash + 1 : stem.data));
    bool matched = false;
    bool ok = cu_read_label(profiler->context, arena, cu_join(arena, stem, CU_TEXT(".program_id")),
                            &profile->program_id) &&
              replay(profiler, stem, trace, &matched);
    profiler->profiled += matched;
    if (ok && !matched) {
        cu_note(profiler->context, CU_VERBOSE, "%s is a trace of another binary", stem.data);
        if (!profiler->skipped++)
            profiler->first_skipped = cu_or(profile->program_id, profile->trace);
    } else if (ok && !ledger) {
        ok = write_profile(profiler, trace, (CuCount){0});
    } else if (ok && !trace->traced.unknown_price && !trace->traced.unknown_tries &&
               cu_claim_frame(ledger, profile, trace->traced.calls.units)) {
        ok = write_profile(profiler, trace, (CuCount){trace->traced.calls.units, true});
    } else if (ok) {
        *CU_APPEND(arena, profiler->open) = trace;
        return true;
    }
    free_trace(trace);
    return ok;
}

static int dearest_first(const void *a, const void *b) {
    const Trace *left = *(Trace *const *)a;
    const Trace *right = *(Trace *const *)b;
    if (left->traced.calls.units != right->traced.calls.units)
        return left->traced.calls.units < right->traced.calls.units ? 1 : -1;
    int order = cu_compare(left->profile.scenario, right->profile.scenario);
    return order ? order : cu_compare(left->profile.trace, right->profile.trace);
}

/* Runs that differ only in their keys leave several traces, and one cost in the ledger. */
static bool are_alike(const Trace *a, const Trace *b) {
    return a->ledger == b->ledger && a->traced.calls.units == b->traced.calls.units &&
           a->traced.steps == b->traced.steps && a->traced.stopped == b->traced.stopped &&
           a->traced.last_units == b->traced.last_units &&
           cu_equal(a->profile.program_id, b->profile.program_id) &&
           cu_equal(a->profile.scenario, b->profile.scenario);
}

/* A frame costs at least what its trace shows, so the dearest trace fits the fewest frames. */
static bool settle_open_traces(Profiler *profiler) {
    CU_SORT(profiler->open, dearest_first);
    const Trace *previous = NULL;
    CuCount logged = {0};
    CU_EACH (Trace *, item, profiler->open) {
        Trace *trace = *item;
        if (!previous || !are_alike(previous, trace))
            logged = cu_claim_only_fit(trace->ledger, &trace->profile, &trace->traced);
        if (!write_profile(profiler, trace, logged))
            return false;
        previous = trace;
    }
    return true;
}

static CuLedger *read_ledger(Profiler *profiler, CuContext *context, const CuTexts *logs) {
    CuLedger *ledger = CU_NEW(&profiler->arena, CuLedger);
    *CU_APPEND(&profiler->arena, profiler->ledgers) = ledger;
    return cu_read_ledger(context, ledger, logs) ? ledger : NULL;
}

/* A folder's scenario and logs stand for those of the folders in it, until one has its own. */
static bool walk(Profiler *profiler, CuText path, CuText scenario, CuLedger *ledger) {
    CuArena *arena = &profiler->arena;
    CuTraceFolder folder;
    if (!cu_list_traces(profiler->context, arena, path, &folder) ||
        !cu_read_label(profiler->context, arena, cu_join(arena, path, CU_TEXT("/scenario")),
                       &scenario))
        return false;
    if (folder.logs.count && !profiler->job->logs->count) {
        /* Nobody asked for these, and they may be logs of anything. */
        CuContext attempt = {0};
        ledger = read_ledger(profiler, &attempt, &folder.logs);
        if (!ledger)
            cu_note(profiler->context, CU_NOTE, "no log settles the totals: %s", attempt.message);
    }
    CU_EACH (const CuText, stem, folder.stems)
        if (!profile_trace(profiler, *stem, scenario, ledger))
            return false;
    CU_EACH (const CuText, inner, folder.folders)
        if (!walk(profiler, *inner, scenario, ledger))
            return false;
    return true;
}

static bool report_skipped(const Profiler *profiler) {
    CuContext *context = profiler->context;
    const CuProfilingJob *job = profiler->job;
    uint64_t count = profiler->skipped;
    if (profiler->profiled) {
        if (count)
            cu_note(context, CU_NOTE, "skipped %s trace%s of other binaries, the first at %.*s",
                    cu_grouped(count).text, cu_plural(count), CU_SHOW(profiler->first_skipped));
        return true;
    }
    if (!count)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "%s holds no trace; run the tests with SBF_TRACE_DIR set to that folder",
                       job->folders->items[0].data);
    return cu_fail(context, CU_EXIT_UNMEASURED,
                   "found %s trace%s in %s, and none of %s; give the very file that ran, and its "
                   "unstripped build as --symbols",
                   cu_grouped(count).text, cu_plural(count), job->folders->items[0].data,
                   job->programs->count > 1 ? "these programs"
                                            : job->programs->items[0]->image.path);
}

static bool profile_all(Profiler *profiler) {
    const CuProfilingJob *job = profiler->job;
    CuLedger *ledger =
        job->logs->count ? read_ledger(profiler, profiler->context, job->logs) : NULL;
    if (job->logs->count && !ledger)
        return false;
    CU_EACH (const CuText, folder, *job->folders)
        if (!walk(profiler, *folder, (CuText){0}, ledger))
            return false;
    return settle_open_traces(profiler) && report_skipped(profiler);
}

bool cu_profile_traces(CuContext *context, const CuProfilingJob *job, CuStage *sink) {
    Profiler profiler = {.context = context, .job = job, .sink = sink};
    profiler.lines = cu_arena_array(&profiler.arena, job->programs->count, sizeof(CuLineTable *));
    for (size_t i = 0; i < job->programs->count; i++)
        profiler.lines[i] = cu_open_lines(&job->programs->items[i]->image);
    bool ok = profile_all(&profiler);
    for (size_t i = 0; i < job->programs->count; i++)
        cu_close_lines(profiler.lines[i]);
    CU_EACH (Trace *, trace, profiler.open)
        free_trace(*trace);
    CU_EACH (CuLedger *, ledger, profiler.ledgers)
        cu_free_ledger(*ledger);
    cu_arena_free(&profiler.arena);
    return ok;
}
