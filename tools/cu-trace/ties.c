#include "ties.h"

#include "base/figures.h"
#include "base/number.h"
#include "data/json_reader.h"
#include "io/input.h"
#include "ledger.h"

#include <inttypes.h>

enum { READ_BYTES = 1 << 16 };

typedef struct Call {
    const CuFrame *frame;
    CuHandedTrace *handed; /* NULL while it has no trace */
} Call;

typedef CU_LIST(Call) Calls;

typedef struct Matcher {
    CuStage stage;
    CuArena arena;
    CuArena scratch;
    CU_LIST(CuHandedTraces *) by_line; /* from line 1; NULL for a line without traces */
    CuMap profiles_by_key;
    CU_LIST(CuProfile *) profiles;
    uint64_t untied; /* the traces that no call has taken */
    bool has_samples;
} Matcher;

static CuText traces_named_in(CuArena *arena, CuText line) {
    CuJsonReader reader = cu_json_reader(line, arena);
    CuText key;
    CuText value;
    if (!cu_json_open(&reader, '{'))
        return (CuText){0};
    while (cu_json_next_key(&reader, &key)) {
        if (cu_is(key, "cuTraces") && cu_json_string(&reader, &value))
            return value;
        if (!cu_json_skip(&reader, &value))
            break;
    }
    return (CuText){0};
}

/* Notes the traces of each whole line in `pending`, and leaves the rest there. */
static void take_lines(Matcher *matcher, const CuMap *handed, CuBuffer *pending) {
    CuText rest = cu_buffer_text(pending);
    while (memchr(rest.data, '\n', rest.length)) {
        cu_arena_reset(&matcher->scratch);
        CuText line = cu_take_until(&rest, '\n');
        CuText name = traces_named_in(&matcher->scratch, line);
        matcher->has_samples |= cu_starts(line, "{\"cuTest\":");
        *CU_APPEND(&matcher->arena, matcher->by_line) =
            name.length ? cu_map_get(handed, name) : NULL;
    }
    memmove(pending->data, rest.data, rest.length);
    pending->length = rest.length;
}

static bool read_names(CuContext *context, Matcher *matcher, CuText capture, const CuMap *handed) {
    CuInput *input = cu_input_open(context, capture.data);
    if (!input)
        return false;
    CuBuffer pending = {0};
    size_t got = 0;
    bool ok = true;
    while ((ok = cu_input_read(context, input, cu_buffer_room(&pending, READ_BYTES), READ_BYTES,
                               &got)) &&
           got) {
        pending.length += got;
        take_lines(matcher, handed, &pending);
    }
    cu_buffer_free(&pending);
    cu_input_close(input);
    return ok;
}

/* In the order that they ended. */
static void list_calls(CuArena *arena, const CuFrames *frames, Calls *calls) {
    CU_EACH (const CuFrame, frame, *frames) {
        list_calls(arena, &frame->children, calls);
        if (frame->self_units.known && !frame->damage)
            *CU_APPEND(arena, *calls) = (Call){.frame = frame};
    }
}

typedef enum Match { SAME_COST, COULD_COST } Match;

static bool matches(const CuHandedTrace *handed, const CuFrame *frame, Match match) {
    const CuTrace *trace = handed->trace;
    uint64_t units = frame->self_units.value;
    if (!cu_equal(trace->profile.program_id, frame->program_id))
        return false;
    /* Identical invocations leave one file, named by its hash, which their frames share. */
    if (match == SAME_COST && !handed->in_order)
        return trace->units == units;
    bool failed = frame->status != CU_OUTCOME_SUCCESS;
    /* A fault of the virtual machine is charged all that the transaction had left. */
    bool was_drained =
        failed && trace->traced.stopped && frame->basis == CU_BASIS_DERIVED && units > trace->units;
    return !handed->taken && (was_drained || cu_could_cost(trace, units, failed));
}

/* NULL when no trace matches, or when nothing tells which of several it is. */
static CuHandedTrace *choose(CuHandedTraces *traces, const CuFrame *frame, Match match) {
    CuHandedTrace *chosen = NULL;
    CU_EACH (CuHandedTrace, handed, *traces) {
        if (!matches(handed, frame, match))
            continue;
        if (handed->in_order)
            return handed;
        if (chosen && chosen->trace != handed->trace)
            return NULL;
        if (!chosen || chosen->taken)
            chosen = handed;
    }
    return chosen;
}

static void tie_calls(Calls *calls, CuHandedTraces *traces, Match match) {
    CU_EACH (Call, call, *calls) {
        if (!call->handed)
            call->handed = choose(traces, call->frame, match);
        if (call->handed)
            call->handed->taken = true;
    }
}

static void add_call(Matcher *matcher, const CuTransaction *transaction, const Call *call) {
    CuArena *arena = &matcher->arena;
    CuTrace *trace = call->handed->trace;
    CuCount logged = call->frame->self_units;
    CuText key = cu_format(&matcher->scratch, "%p %" PRIu64, (void *)trace, logged.value);
    CuProfile *profile = cu_map_get(&matcher->profiles_by_key, key);
    if (!profile) {
        profile = *CU_APPEND(arena, matcher->profiles) = CU_NEW(arena, CuProfile);
        *profile = cu_profile_of(arena, trace, logged);
        profile->test = cu_copy(arena, transaction->test);
        /* The files are gone, and which of several came first was chance. */
        profile->trace = (CuText){0};
        cu_map_put(&matcher->profiles_by_key, cu_copy(arena, key), profile);
    }
    profile->calls++;
    *CU_APPEND(arena, profile->frames) =
        (CuTracedFrame){transaction->source.line, call->frame->remaining.value};
}

static bool tie_transaction(CuStage *stage, CuRecord *record) {
    Matcher *matcher = (Matcher *)stage;
    if (record->type != CU_RECORD_TRANSACTION)
        return true;
    const CuTransaction *transaction = record->transaction;
    uint64_t index = transaction->source.line - 1;
    CuHandedTraces *traces = index < matcher->by_line.count ? matcher->by_line.items[index] : NULL;
    if (!traces)
        return true;
    Calls calls = {0};
    cu_arena_reset(&matcher->scratch);
    list_calls(&matcher->scratch, &transaction->instructions, &calls);
    tie_calls(&calls, traces, SAME_COST);
    tie_calls(&calls, traces, COULD_COST);
    CU_EACH (const Call, call, calls)
        if (call->handed)
            add_call(matcher, transaction, call);
    CU_EACH (const CuHandedTrace, handed, *traces)
        if (!handed->taken)
            matcher->untied++;
    return true;
}

static bool has_traces(const Matcher *matcher) {
    CU_EACH (CuHandedTraces *const, traces, matcher->by_line)
        if (*traces)
            return true;
    return false;
}

bool cu_write_tied_profiles(CuContext *context, CuText capture, const CuMap *handed, CuStage *sink,
                            bool *has_samples) {
    Matcher matcher = {.stage = {.push = tie_transaction, .context = context}};
    bool ok = read_names(context, &matcher, capture, handed);
    /* The run reads the capture too, and gives its notes then. */
    CuVerbosity verbosity = context->verbosity;
    context->verbosity = CU_QUIET;
    if (ok && has_traces(&matcher))
        ok = cu_read_transactions(context, &(CuTexts){&capture, 1, 1}, &matcher.stage);
    context->verbosity = verbosity;
    CU_EACH (CuProfile *, profile, matcher.profiles)
        ok = ok && cu_push(sink, CU_RECORD_PROFILE, *profile);
    if (ok && matcher.untied)
        cu_note(
            context, CU_NOTE,
            "%s trace%s could not be tied to one call in the logs, so those calls have no profile",
            cu_grouped(matcher.untied).text, cu_plural(matcher.untied));
    *has_samples = matcher.has_samples;
    cu_map_free(&matcher.profiles_by_key);
    cu_arena_free(&matcher.scratch);
    cu_arena_free(&matcher.arena);
    return ok;
}
