#include "annotate.h"

#include "base/figures.h"
#include "base/number.h"
#include "code_path.h"
#include "data/json_reader.h"
#include "lines.h"
#include "record/records.h"
#include "tracer.h"
#include "verify.h"

#include <inttypes.h>

/* The store holds each transaction's path, each path's traced transaction, and that one's calls. */
enum { TRANSACTION_SEED = 100, TRACED_SEED, CALLS_SEED };

typedef struct Annotator {
    CuContext *context;
    CuMachine *machine;
    const CuAnnotationJob *job;
    CuReplayTracer tracer;
    CuCaptureWalk walk;
    CuCaptureWriter writer;
    CuBuffer bytes;
    uint64_t unverified;
} Annotator;

/* As the path's key, which is 0 when it needs no trace, and then the cost of each call's tries. */
static bool keep_path(Annotator *annotator, uint64_t key, const CuCodePath *path) {
    CuBuffer *bytes = &annotator->bytes;
    bytes->length = 0;
    cu_put(bytes, (CuText){(const char *)&path->key, sizeof path->key});
    cu_put(bytes,
           (CuText){(const char *)path->try_costs.items, path->try_costs.count * sizeof(uint64_t)});
    return cu_store_put(annotator->machine->store, key, cu_buffer_text(bytes));
}

static bool recall_path(Annotator *annotator, uint64_t key, CuCodePath *path) {
    annotator->bytes.length = 0;
    if (!cu_store_get(annotator->machine->store, key, &annotator->bytes))
        return false;
    uint64_t *numbers = cu_arena_bytes(&annotator->walk.arena, annotator->bytes.length);
    memcpy(numbers, annotator->bytes.data, annotator->bytes.length);
    *path = (CuCodePath){.key = numbers[0],
                         .try_costs = {.items = numbers + 1,
                                       .count = annotator->bytes.length / sizeof *numbers - 1}};
    return true;
}

static bool names_teams_program(const Annotator *annotator) {
    CU_EACH (const CuStoredProgram, program, annotator->job->capture->programs)
        if (program->is_teams &&
            cu_find_account(&annotator->walk.transaction.before, &program->address))
            return true;
    return false;
}

static bool has_chosen_cost(CuArena *arena, const CuTexts *costs, const CuResult *result) {
    CU_EACH (const CuText, cost, *costs) {
        CuText consumed = cu_format(arena, " consumed %.*s of ", CU_SHOW(*cost));
        bool has_it = cu_equal(*cost, cu_format(arena, "%" PRIu64, result->units));
        CU_EACH (const CuText, line, result->logs)
            has_it = has_it || cu_contains(*line, consumed.data);
        if (has_it)
            return true;
    }
    return !costs->count;
}

static bool study_transaction(Annotator *annotator) {
    const CuAnnotationJob *job = annotator->job;
    CuRecordedTransaction *transaction = &annotator->walk.transaction;
    CuArena *arena = &annotator->walk.arena;
    bool wants_profile = job->wants_profiles && names_teams_program(annotator);
    bool is_done = transaction->calls.data &&
                   (!wants_profile || cu_contains(transaction->calls, "\"profile\""));
    if (!transaction->meta.data || is_done ||
        (job->tests && !cu_map_get(job->tests, transaction->test)))
        return true;
    CuVerification verification;
    CuCodePath path;
    if (!cu_verify(annotator->machine, arena, transaction, &verification))
        return false;
    annotator->unverified += verification.objection.data && !verification.ran_nothing;
    if (verification.objection.data || !has_chosen_cost(arena, &job->costs, &verification.result))
        return true;
    if (!cu_find_code_path(annotator->machine, arena, transaction, &verification.result, &path))
        return false;
    /* Two branches may cost the same, and a profile must show the one that ran. */
    if (wants_profile)
        path.key = cu_own_path_key(transaction);
    else if (!path.may_search)
        path.key = 0;
    keep_path(annotator, cu_store_key(annotator->walk.transactions, TRANSACTION_SEED), &path);
    return !path.key || !keep_path(annotator, cu_store_key(path.key, TRACED_SEED), &path) ||
           cu_trace_transaction(&annotator->tracer, arena, transaction, path.key);
}

static bool trace_paths(Annotator *annotator) {
    CuCaptureWalk *walk = &annotator->walk;
    bool ok = true;
    cu_begin_walk(annotator->context, annotator->job->capture, "tracing", walk);
    while (ok && cu_walk_on(walk))
        ok = walk->reader.kind != CU_LINE_TEST || study_transaction(annotator);
    return cu_end_walk(walk) && ok;
}

/* Writes the profiles, and keeps each path's calls. */
static bool take_traces(Annotator *annotator, CuText traced) {
    CuCaptureReader reader;
    CuArena arena = {0};
    bool ok = cu_open_capture(annotator->context, traced.data, &reader);
    while (ok && cu_next_line(&reader)) {
        CuRecordedTransaction transaction;
        uint64_t key = 0;
        cu_arena_reset(&arena);
        if (reader.kind == CU_LINE_PROFILE)
            cu_copy_line(&annotator->writer.pending, reader.line);
        else if (reader.kind == CU_LINE_TEST &&
                 cu_read_transaction(&reader, &arena, annotator->machine->store, &transaction) &&
                 cu_parse_hash(transaction.path, &key) && transaction.calls.data)
            cu_store_put(annotator->machine->store, cu_store_key(key, CALLS_SEED),
                         transaction.calls);
        ok = cu_flush_some(&annotator->writer);
    }
    cu_arena_free(&arena);
    return cu_close_capture(&reader) && ok;
}

typedef struct CallList {
    CuAnnotations calls;
} CallList;

static const CuField call_list_fields[] = {
    CU_NESTED(CallList, calls, CU_ALWAYS, LIST, cu_annotation_schema, NULL)};
static const CuSchema call_list_schema = CU_SCHEMA_AS(CU_AS_VALUE, CallList, call_list_fields);

/* Those of its path's traced transaction, with the luck of its own tries. Empty when not known. */
static CallList calls_of(Annotator *annotator, const CuCodePath *path) {
    CuArena *arena = &annotator->walk.arena;
    CallList list = {0};
    CuCodePath traced;
    for (size_t i = 0; !path->key && i < path->try_costs.count; i++)
        *CU_APPEND(arena, list.calls) = (CuAnnotation){.luck = cu_count(0)};
    if (!path->key || !recall_path(annotator, cu_store_key(path->key, TRACED_SEED), &traced))
        return list;
    annotator->bytes.length = 0;
    CuJsonReader json = cu_json_reader(CU_TEXT(""), arena);
    if (cu_store_get(annotator->machine->store, cu_store_key(path->key, CALLS_SEED),
                     &annotator->bytes))
        json = cu_json_reader(cu_copy(arena, cu_buffer_text(&annotator->bytes)), arena);
    CuText item;
    cu_json_open(&json, '[');
    for (size_t i = 0; i < cu_min(path->try_costs.count, traced.try_costs.count) &&
                       cu_json_next(&json, ']') && cu_json_skip(&json, &item);
         i++) {
        CuAnnotation call = {0};
        if (!cu_is(item, "null"))
            cu_decode(&(CuContext){0}, arena, &cu_annotation_schema, &call, item, "", 1);
        uint64_t luck = call.luck.value + path->try_costs.items[i];
        call.luck.known &= luck >= traced.try_costs.items[i];
        call.luck.value = luck - traced.try_costs.items[i];
        *CU_APPEND(arena, list.calls) = call;
    }
    return list;
}

static void put_transaction(Annotator *annotator) {
    CuBuffer *out = &annotator->writer.pending;
    CuText line = annotator->walk.reader.line;
    CuText old = annotator->walk.transaction.calls;
    CuCodePath path;
    CallList list = {0};
    if (recall_path(annotator, cu_store_key(annotator->walk.transactions, TRANSACTION_SEED), &path))
        list = calls_of(annotator, &path);
    cu_put_line_number(out, &annotator->walk.transaction);
    if (!list.calls.count) {
        cu_copy_line(out, line);
        return;
    }
    const char *closing = cu_end(line) - 1;
    cu_put(out, cu_span(line.data, old.data ? old.data : closing));
    cu_puts(out, old.data ? "" : ",\"cuCalls\":");
    cu_encode(out, &call_list_schema, &list);
    cu_copy_line(out, cu_span(old.data ? cu_end(old) : closing, cu_end(line)));
}

static bool write_annotated(Annotator *annotator, CuText traced) {
    CuCaptureWalk *walk = &annotator->walk;
    bool ok = true;
    cu_begin_walk(annotator->context, annotator->job->capture, NULL, walk);
    while (ok && cu_walk_on(walk)) {
        bool is_transaction = walk->reader.kind == CU_LINE_TEST;
        if (is_transaction && walk->transactions == 1 && traced.data)
            ok = take_traces(annotator, traced);
        if (is_transaction)
            put_transaction(annotator);
        else
            cu_copy_line(&annotator->writer.pending, walk->reader.line);
        ok = ok && cu_flush_some(&annotator->writer);
    }
    return cu_end_walk(walk) && ok && cu_flush_all(&annotator->writer);
}

bool cu_annotate_by_replay(CuInvocation *invocation, CuMachine *machine,
                           const CuAnnotationJob *job) {
    Annotator annotator = {
        .context = invocation->context,
        .machine = machine,
        .job = job,
        .tracer = {.invocation = invocation,
                   .machine = machine,
                   .capture = job->capture,
                   .folder = job->folder,
                   .wants_profiles = job->wants_profiles},
        .writer = {.context = invocation->context, .output = job->output},
    };
    CuText traced = {0};
    bool ok = trace_paths(&annotator);
    ok = cu_finish_tracer(&annotator.tracer, &traced) && ok && write_annotated(&annotator, traced);
    if (ok && annotator.unverified)
        cu_note(annotator.context, CU_NOTE,
                "replay could not verify %s transaction%s of %s, which therefore ha%s no %s; "
                "`cu-replay -v` says why",
                cu_grouped(annotator.unverified).text, cu_plural(annotator.unverified),
                job->capture->name.data, annotator.unverified == 1 ? "s" : "ve",
                job->wants_profiles ? "profile" : "count of address searches");
    cu_buffer_free(&annotator.bytes);
    cu_buffer_free(&annotator.writer.pending);
    return ok;
}
