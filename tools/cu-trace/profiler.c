#include "profiler.h"

#include "base/figures.h"
#include "base/number.h"
#include "distinct.h"
#include "files.h"
#include "join.h"

#include <inttypes.h>
#include <stdlib.h>

/* The distinct calls in some logs, and the traces that those logs are for. */
typedef struct Batch {
    CuStage stage;
    CuArena arena;
    CuArena scratch;
    CuMap calls_by_key;
    CuLoggedCalls calls;
    CuOffers offers;
} Batch;

typedef struct Profiler {
    CuContext *context;
    const CuProfilingJob *job;
    CuStage *sink;
    CuArena arena;
    CuCatalog catalog;
    CuDistinctTraces traces;
    uint64_t profiled;
    uint64_t skipped;
    CuText first_skipped;
} Profiler;

static void count_call(Batch *batch, const CuLoggedCall *call) {
    CuArena *arena = &batch->arena;
    cu_arena_reset(&batch->scratch);
    CuText key = cu_format(&batch->scratch, "%" PRIu64 " %d %.*s %.*s", call->units, call->failed,
                           CU_SHOW(call->program_id), CU_SHOW(call->scenario));
    CuLoggedCall *kept = cu_map_get(&batch->calls_by_key, key);
    if (!kept) {
        kept = *CU_APPEND(arena, batch->calls) = CU_NEW(arena, CuLoggedCall);
        *kept = *call;
        kept->program_id = cu_copy(arena, call->program_id);
        kept->scenario = cu_copy(arena, call->scenario);
        cu_map_put(&batch->calls_by_key, cu_copy(arena, key), kept);
    }
    kept->times++;
}

static void count_calls(Batch *batch, const CuTransaction *transaction, const CuFrames *frames) {
    CU_EACH (const CuFrame, frame, *frames) {
        CuLoggedCall call;
        if (cu_read_call(transaction, frame, &call))
            count_call(batch, &call);
        count_calls(batch, transaction, &frame->children);
    }
}

static bool collect(CuStage *stage, CuRecord *record) {
    if (record->type == CU_RECORD_TRANSACTION)
        count_calls((Batch *)stage, record->transaction, &record->transaction->instructions);
    return true;
}

static bool read_logs(CuContext *context, const CuTexts *logs, Batch *batch) {
    batch->stage = (CuStage){.push = collect, .context = context};
    return cu_read_transactions(context, logs, &batch->stage);
}

static void free_batch(Batch *batch) {
    cu_map_free(&batch->calls_by_key);
    cu_arena_free(&batch->scratch);
    cu_arena_free(&batch->arena);
}

static bool write_profile(Profiler *profiler, const CuOffer *offer, CuCount logged,
                          uint64_t calls) {
    CuArena arena = {0};
    CuProfile profile = cu_profile_of(&arena, offer->trace, logged);
    profile.scenario = offer->scenario;
    profile.calls = calls > 1 ? calls : 0;
    bool ok = cu_push(profiler->sink, CU_RECORD_PROFILE, &profile);
    cu_arena_free(&arena);
    return ok;
}

static bool write_batch(Profiler *profiler, Batch *batch) {
    bool ok = true;
    cu_join_calls(&batch->calls, &batch->offers);
    CU_EACH (const CuOffer, offer, batch->offers) {
        CU_EACH (CuLoggedCall *const, call, batch->calls)
            if ((*call)->offer == offer && !(*call)->has_rivals)
                ok = ok && write_profile(profiler, offer, cu_count((*call)->units), (*call)->times);
        if (!offer->taken)
            ok = ok && write_profile(profiler, offer, (CuCount){0}, offer->files);
    }
    return ok;
}

static void skip_trace(Profiler *profiler, CuText stem, const CuProfile *profile) {
    cu_note(profiler->context, CU_VERBOSE, "%s is a trace of another binary", stem.data);
    if (!profiler->skipped++)
        profiler->first_skipped =
            cu_copy(&profiler->arena, cu_or(profile->program_id, profile->trace));
}

/* With no log to wait for, `batch` is NULL and the profile is written at once. */
static bool profile_trace(Profiler *profiler, CuText stem, CuText scenario, Batch *batch) {
    CuOffer offer = {.trace = cu_allocate(1, sizeof(CuTrace)), .scenario = scenario};
    bool ok = cu_read_trace(profiler->context, &profiler->catalog, stem, offer.trace);
    bool is_wanted = ok && offer.trace->program;
    profiler->profiled += is_wanted;
    if (is_wanted && batch) {
        offer.trace = cu_keep_trace(&profiler->traces, offer.trace);
        cu_offer_trace(&batch->arena, &batch->offers, offer);
        return true;
    }
    if (is_wanted)
        ok = write_profile(profiler, &offer, (CuCount){0}, 1);
    else if (ok)
        skip_trace(profiler, stem, &offer.trace->profile);
    cu_free_trace(offer.trace);
    free(offer.trace);
    return ok;
}

/* A folder's scenario and logs stand for those of the folders in it, until one has its own. */
static bool walk(Profiler *profiler, CuText path, CuText scenario, Batch *batch) {
    CuArena *arena = &profiler->arena;
    CuTraceFolder folder;
    if (!cu_list_traces(profiler->context, arena, path, &folder) ||
        !cu_read_label(profiler->context, arena, cu_join(arena, path, CU_TEXT("/scenario")),
                       &scenario))
        return false;
    Batch own = {0};
    if (folder.logs.count && !profiler->job->logs->count) {
        /* Nobody asked for these, and they may be logs of anything. */
        CuContext attempt = {0};
        batch = read_logs(&attempt, &folder.logs, &own) ? &own : NULL;
        if (!batch)
            cu_note(profiler->context, CU_NOTE, "no log settles the totals: %s", attempt.message);
    }
    bool ok = true;
    CU_EACH (const CuText, stem, folder.stems)
        ok = ok && profile_trace(profiler, *stem, scenario, batch);
    CU_EACH (const CuText, inner, folder.folders)
        ok = ok && walk(profiler, *inner, scenario, batch);
    ok = ok && write_batch(profiler, &own);
    free_batch(&own);
    return ok;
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
    Batch batch = {0};
    bool ok = !job->logs->count || read_logs(profiler->context, job->logs, &batch);
    CU_EACH (const CuText, folder, *job->folders)
        ok = ok && walk(profiler, *folder, (CuText){0}, job->logs->count ? &batch : NULL);
    ok = ok && write_batch(profiler, &batch) && report_skipped(profiler);
    free_batch(&batch);
    return ok;
}

bool cu_profile_traces(CuContext *context, const CuProfilingJob *job, CuStage *sink) {
    Profiler profiler = {.context = context, .job = job, .sink = sink};
    cu_open_catalog(&profiler.catalog, job);
    bool ok = cu_take_given_programs(context, &profiler.catalog) && profile_all(&profiler);
    cu_close_catalog(&profiler.catalog);
    cu_free_distinct_traces(&profiler.traces);
    cu_arena_free(&profiler.arena);
    return ok;
}
