#include "profiler.h"

#include "base/figures.h"
#include "base/number.h"
#include "files.h"
#include "ledger.h"
#include "record/records.h"

#include <stdlib.h>

typedef struct Trace {
    CuTrace trace;
    CuLedger *ledger; /* may be NULL */
} Trace;

/* A profile that waits to learn how many of the log's calls have no trace of their own. */
typedef struct Repeated {
    CuProfile *profile;
    const CuCallCount *count;
} Repeated;

typedef struct Profiler {
    CuContext *context;
    const CuProfilingJob *job;
    CuStage *sink;
    CuArena arena;
    CuTracer tracer;
    CU_LIST(CuLedger *) ledgers;
    CU_LIST(Trace *) open; /* waiting until the sure ones have claimed their frames */
    CU_LIST(Repeated) repeated;
    uint64_t profiled;
    uint64_t skipped;
    CuText first_skipped;
} Profiler;

static bool write_profile(Profiler *profiler, Trace *trace, CuCount logged) {
    CuProfile profile = cu_profile_of(&trace->trace.arena, &trace->trace, logged);
    const CuCallCount *count = logged.known ? cu_count_trace(trace->ledger, &profile) : NULL;
    if (!count || count->frames == 1 || count->traces > 1)
        return cu_push(profiler->sink, CU_RECORD_PROFILE, &profile);
    *CU_APPEND(&profiler->arena, profiler->repeated) =
        (Repeated){cu_clone(&profiler->arena, &cu_profile_shape, &profile), count};
    return true;
}

static bool write_repeated(Profiler *profiler) {
    CU_EACH (const Repeated, repeated, profiler->repeated) {
        repeated->profile->calls =
            1 + cu_subtract(repeated->count->frames, repeated->count->traces);
        if (!cu_push(profiler->sink, CU_RECORD_PROFILE, repeated->profile))
            return false;
    }
    return true;
}

static void free_trace(Trace *trace) {
    cu_free_trace(&trace->trace);
    free(trace);
}

static void skip_trace(Profiler *profiler, CuText stem, const CuProfile *profile) {
    cu_note(profiler->context, CU_VERBOSE, "%s is a trace of another binary", stem.data);
    if (!profiler->skipped++)
        profiler->first_skipped =
            cu_copy(&profiler->arena, cu_or(profile->program_id, profile->trace));
}

static bool profile_trace(Profiler *profiler, CuText stem, CuText scenario, CuLedger *ledger) {
    Trace *trace = cu_allocate(1, sizeof *trace);
    const CuTraced *traced = &trace->trace.traced;
    CuProfile *profile = &trace->trace.profile;
    trace->ledger = ledger;
    bool ok = cu_read_trace(profiler->context, &profiler->tracer, stem, &trace->trace);
    profile->scenario = scenario;
    if (trace->trace.program)
        profiler->profiled++;
    if (ok && !trace->trace.program) {
        skip_trace(profiler, stem, profile);
    } else if (ok && !ledger) {
        ok = write_profile(profiler, trace, (CuCount){0});
    } else if (ok && !traced->unknown_price && !traced->unknown_tries &&
               cu_claim_frame(ledger, profile, traced->calls.units)) {
        ok = write_profile(profiler, trace, cu_count(traced->calls.units));
    } else if (ok) {
        *CU_APPEND(&profiler->arena, profiler->open) = trace;
        return true;
    }
    free_trace(trace);
    return ok;
}

static int most_expensive_first(const void *a, const void *b) {
    const CuTrace *left = &(*(Trace *const *)a)->trace;
    const CuTrace *right = &(*(Trace *const *)b)->trace;
    int order = cu_order(right->units, left->units);
    order = order ? order : cu_compare(left->profile.scenario, right->profile.scenario);
    return order ? order : cu_compare(left->profile.trace, right->profile.trace);
}

/* Runs that differ only in their keys leave several traces, and one cost in the ledger. */
static bool are_alike(const CuTrace *a, const CuTrace *b) {
    return a->units == b->units && a->traced.steps == b->traced.steps &&
           a->traced.stopped == b->traced.stopped && a->traced.last_units == b->traced.last_units &&
           cu_equal(a->profile.program_id, b->profile.program_id) &&
           cu_equal(a->profile.scenario, b->profile.scenario);
}

/* A frame costs at least what its trace shows, so the largest trace fits the fewest frames. */
static bool settle_open_traces(Profiler *profiler) {
    CU_SORT(profiler->open, most_expensive_first);
    const Trace *previous = NULL;
    CuCount logged = {0};
    CU_EACH (Trace *, item, profiler->open) {
        Trace *trace = *item;
        if (!previous || previous->ledger != trace->ledger ||
            !are_alike(&previous->trace, &trace->trace))
            logged = cu_claim_only_fit(trace->ledger, &trace->trace);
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
                       "%s holds no trace; run the tests with SBF_TRACE_DIR set to that folder, "
                       "and in Rust with the `register-tracing` feature of litesvm or mollusk-svm. "
                       "`cu-ci test --profile` does both for you",
                       job->folders->items[0].data);
    return cu_fail(context, CU_EXIT_UNMEASURED,
                   "found %s trace%s in %s, and none of %s; give the very file that ran, and its "
                   "unstripped build as --symbols",
                   cu_grouped(count).text, cu_plural(count), job->folders->items[0].data,
                   job->programs->count > 1 ? "these programs" : job->programs->items[0].data);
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
    return settle_open_traces(profiler) && write_repeated(profiler) && report_skipped(profiler);
}

bool cu_profile_traces(CuContext *context, const CuProfilingJob *job, CuStage *sink) {
    Profiler profiler = {.context = context, .job = job, .sink = sink};
    cu_open_tracer(&profiler.tracer, job);
    bool ok = cu_take_given_programs(context, &profiler.tracer) && profile_all(&profiler);
    cu_close_tracer(&profiler.tracer);
    CU_EACH (Trace *, trace, profiler.open)
        free_trace(*trace);
    CU_EACH (CuLedger *, ledger, profiler.ledgers)
        cu_free_ledger(*ledger);
    cu_arena_free(&profiler.arena);
    return ok;
}
