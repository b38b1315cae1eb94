#include "annotate.h"

#include "base/figures.h"
#include "base/number.h"
#include "capture/writer.h"
#include "model/solana.h"
#include "record/records.h"

#include <inttypes.h>
#include <unistd.h>

#define TRACES_OPENING "\"cuTraces\":\""

typedef struct Annotator {
    CuStage stage;
    const CuMap *offered;
    CuCaptureReader capture;
    CuArena arena;
    CuArena scratch;
    CuCaptureWriter writer;
    CuBuffer calls;
    CuMap ids;     /* by trace and total */
    CuMap written; /* by id and address */
    CuText priced_on;
    uint64_t untied;
    bool has_samples;
    bool failed;
} Annotator;

typedef struct Call {
    const CuFrame *frame;
    CuLoggedCall logged;
} Call;

typedef CU_LIST(Call *) Calls;

static void list_calls(CuArena *arena, const CuTransaction *transaction, const CuFrames *frames,
                       Calls *as_begun, CuLoggedCalls *as_ended) {
    CU_EACH (const CuFrame, frame, *frames) {
        Call *call = *CU_APPEND(arena, *as_begun) = CU_NEW(arena, Call);
        call->frame = frame;
        list_calls(arena, transaction, &frame->children, as_begun, as_ended);
        if (cu_read_call(transaction, frame, &call->logged))
            *CU_APPEND(arena, *as_ended) = &call->logged;
    }
}

/* Writes the profile when it is new. */
static const char *profile_id(Annotator *annotator, const CuLoggedCall *call) {
    CuArena *scratch = &annotator->scratch;
    CuTrace *trace = call->offer->trace;
    CuText key = cu_format(scratch, "%p %" PRIu64, (void *)trace, call->units);
    const char *id = cu_map_get(&annotator->ids, key);
    if (id)
        return id;
    CuProfile profile = cu_profile_of(scratch, trace, cu_count(call->units));
    profile.trace = (CuText){0}; /* The files are gone. */
    profile.priced_on = annotator->priced_on;
    id = cu_copy(&annotator->arena, profile.id).data;
    cu_map_put(&annotator->ids, cu_copy(&annotator->arena, key), (void *)id);
    key = cu_join(&annotator->arena, profile.id, profile.program_id);
    if (!cu_map_get(&annotator->written, key)) {
        cu_map_put(&annotator->written, key, annotator);
        cu_put_line(&annotator->writer.pending, CU_LINE_PROFILE, &cu_profile_schema, &profile);
    }
    return id;
}

static CuAnnotation describe_call(Annotator *annotator, const Call *call) {
    const CuLoggedCall *logged = &call->logged;
    if (!logged->offer) {
        const CuKnownProgram *known = cu_known_program(call->frame->program_id);
        return (CuAnnotation){.luck = {0, known && known->metering != CU_METERED}};
    }
    const CuTrace *trace = logged->offer->trace;
    /* A call that is charged all that was left costs the same under any keys. */
    CuCount luck = logged->drained ? cu_count(0) : cu_luck_of(trace, logged->units);
    bool has_profile = trace->program && !logged->has_rivals;
    return (CuAnnotation){.profile = cu_text(has_profile ? profile_id(annotator, logged) : NULL),
                          .luck = luck,
                          .searches = luck.known ? trace->searches : (CuSearches){0}};
}

static void put_calls(Annotator *annotator, const CuTransaction *transaction, CuOffers *offers) {
    Calls as_begun = {0};
    CuLoggedCalls as_ended = {0};
    list_calls(&annotator->scratch, transaction, &transaction->instructions, &as_begun, &as_ended);
    cu_join_calls(&as_ended, offers);
    for (size_t i = 0; i < as_begun.count; i++) {
        cu_puts(&annotator->calls, i ? "," : "");
        CuAnnotation annotation = describe_call(annotator, as_begun.items[i]);
        if (cu_all_unset(&cu_annotation_schema, &annotation))
            cu_puts(&annotator->calls, "null");
        else
            cu_encode(&annotator->calls, &cu_annotation_schema, &annotation);
    }
    CU_EACH (const CuOffer, offer, *offers)
        annotator->untied += !offer->taken && offer->trace->program;
}

static void put_line(Annotator *annotator, CuText line, const CuTransaction *transaction) {
    CuArena *scratch = &annotator->scratch;
    CuBuffer *out = &annotator->writer.pending;
    if (annotator->capture.kind == CU_LINE_PROVENANCE) {
        CuText provenance = cu_find_member(scratch, line, "cuProvenance");
        annotator->priced_on =
            cu_copy(&annotator->arena, cu_find_string(scratch, provenance, "replayed_on"));
    }
    /* Inside a string a quote is escaped, so this can only be a key. */
    const char *key = cu_find(line, CU_TEXT(TRACES_OPENING));
    if (!key) {
        cu_copy_line(out, line);
        return;
    }
    CuText rest = cu_span(key + strlen(TRACES_OPENING), cu_end(line));
    CuOffers *offers = cu_map_get(annotator->offered, cu_take_until(&rest, '"'));
    annotator->calls.length = 0;
    if (transaction)
        put_calls(annotator, transaction, offers ? offers : &(CuOffers){0});
    cu_put(out, cu_span(line.data, key));
    cu_printf(out, "\"cuCalls\":[%.*s]", CU_SHOW(cu_buffer_text(&annotator->calls)));
    cu_copy_line(out, rest);
}

/* Up to the line of `transaction`, or to the end for NULL. */
static bool copy_lines(Annotator *annotator, const CuTransaction *transaction) {
    uint64_t last = transaction ? transaction->source.line : UINT64_MAX;
    CuCaptureReader *capture = &annotator->capture;
    while (capture->number < last && cu_next_line(capture)) {
        cu_arena_reset(&annotator->scratch);
        put_line(annotator, capture->line, capture->number == last ? transaction : NULL);
        annotator->failed = !cu_flush_some(&annotator->writer);
        if (annotator->failed)
            return false;
    }
    return true;
}

static bool annotate(CuStage *stage, CuRecord *record) {
    Annotator *annotator = (Annotator *)stage;
    if (record->type != CU_RECORD_TRANSACTION)
        return true;
    annotator->has_samples = true;
    return copy_lines(annotator, record->transaction);
}

bool cu_annotate_capture(CuContext *context, CuText path, const CuMap *offered, bool *has_samples) {
    /* Whoever reads the capture next reports what is wrong with it, and must get all of it. */
    CuContext reading = {.verbosity = CU_QUIET};
    Annotator annotator = {.stage = {.push = annotate, .context = &reading},
                           .offered = offered,
                           .writer = {.context = context, .output = STDOUT_FILENO}};
    annotator.failed = !cu_open_capture(context, path.data, &annotator.capture);
    if (!annotator.failed)
        cu_read_transactions(&reading, &(CuTexts){&path, 1, 1}, &annotator.stage);
    bool ok = !annotator.failed && copy_lines(&annotator, NULL) && cu_flush_all(&annotator.writer);
    ok = cu_close_capture(&annotator.capture) && ok;
    if (ok && annotator.untied)
        cu_note(
            context, CU_NOTE,
            "%s trace%s could not be tied to one call in the logs, so those calls have no profile",
            cu_grouped(annotator.untied).text, cu_plural(annotator.untied));
    *has_samples = annotator.has_samples;
    cu_map_free(&annotator.ids);
    cu_map_free(&annotator.written);
    cu_buffer_free(&annotator.calls);
    cu_buffer_free(&annotator.writer.pending);
    cu_arena_free(&annotator.scratch);
    cu_arena_free(&annotator.arena);
    return ok;
}
