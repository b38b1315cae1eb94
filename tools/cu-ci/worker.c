#include "worker.h"

#include "base/map.h"
#include "base/number.h"
#include "cu-scope/scope.h"
#include "record/records.h"

static void keep_note(void *listener, const char *note) {
    CuWorker *worker = listener;
    *CU_APPEND(&worker->arena, worker->notes) = cu_copy(&worker->arena, cu_text(note));
}

static bool keep_record(CuStage *keeper, CuRecord *record) {
    CuWorker *worker = (CuWorker *)((char *)keeper - offsetof(CuWorker, keeper));
    if (record->type == CU_RECORD_RUN)
        return true;
    void *body = cu_clone(&worker->arena, cu_record_shape(record->type), record->body);
    *CU_APPEND(&worker->arena, worker->records) = (CuRecord){.type = record->type, .body = body};
    return true;
}

static void view(CuEdgeView *seen, const CuSliceEdge *edge, const CuTransaction *transaction) {
    if (seen->count == CU_COMPARED_TRANSACTIONS)
        return;
    uint64_t facts[] = {transaction->source.line - edge->line, transaction->instructions.count,
                        transaction->total_cu.value, transaction->boundary_inferred,
                        transaction->status};
    seen->hash = cu_hash((CuText){(const char *)facts, sizeof facts}, seen->hash);
    seen->count++;
}

/* No other than the first and the last can be within cu-tree's reach of another share's. */
static void remember_signature(CuWorker *worker, const CuTransaction *transaction) {
    uint64_t hash = cu_signature_hash(transaction);
    if (!hash)
        return;
    uint64_t number = worker->signature_count++;
    if (number < 2 * (uint64_t)CU_REMEMBERED_SIGNATURES)
        *CU_APPEND(&worker->arena, worker->signatures) = hash;
    else
        worker->signatures.items[CU_REMEMBERED_SIGNATURES + number % CU_REMEMBERED_SIGNATURES] =
            hash;
}

/* Lost and mixed lines are sorted out with the help of lines that may be beyond the overlap. */
static bool has_loose_lines(const CuTransaction *transaction) {
    CU_EACH (const CuWarning, warning, transaction->warnings)
        if (cu_is(warning->code, "incomplete") || cu_is(warning->code, "interleaved"))
            return true;
    return false;
}

static bool filter_record(CuStage *filter, CuRecord *record) {
    CuWorker *worker = (CuWorker *)filter;
    /* A profile may be of calls in another share. */
    if (record->type == CU_RECORD_PROFILE)
        return false;
    if (record->type != CU_RECORD_TRANSACTION)
        return cu_forward(filter, record);
    const CuTransaction *transaction = record->transaction;
    const CuPiece *piece = worker->piece;
    uint64_t line = transaction->source.line;
    if (piece->continues && line <= piece->slice.start.line)
        return true;
    if (piece->stops && line > piece->slice.end.line) {
        view(&worker->at_end, &piece->slice.end, transaction);
        return true;
    }
    if (piece->continues)
        view(&worker->at_start, &piece->slice.start, transaction);
    if ((piece->continues || piece->stops) &&
        (transaction->test.length || has_loose_lines(transaction)))
        return false;
    if (transaction->signature.length)
        remember_signature(worker, transaction);
    return !atomic_load_explicit(worker->abandoned, memory_order_relaxed) &&
           cu_forward(filter, record);
}

static bool read_piece(CuWorker *worker, CuPiece *piece) {
    CuContext *context = &worker->context;
    worker->piece = piece;
    piece->has_transactions = true;
    bool ok = false;
    if (piece->continues || piece->stops)
        ok = cu_parse_slice(context, piece->file.path, &piece->slice, worker->tree);
    else
        ok = cu_parse_one_file(context, &worker->parsing, &piece->file, worker->tree,
                               &piece->has_transactions);
    /* So that its last transaction comes while the filter still looks at this piece. */
    return ok && cu_push(worker->tree, CU_RECORD_CLOSE, &(CuCloseEvent){0});
}

static void work(void *argument) {
    CuWorker *worker = argument;
    bool ok = true;
    CU_EACH (CuPiece, piece, worker->share)
        ok = ok && read_piece(worker, piece);
    if (!ok || !worker->tree->finish(worker->tree))
        *worker->abandoned = true;
}

static void *run_thread(void *argument) {
    CuWorker *worker = argument;
    if (!cu_guard(work, worker))
        *worker->abandoned = true;
    return NULL;
}

void cu_start_worker(CuWorker *worker, const CuInvocation *invocation, CuShare share,
                     atomic_bool *abandoned) {
    *worker = (CuWorker){
        .filter = {.push = filter_record, .context = &worker->context},
        .keeper = {.push = keep_record, .context = &worker->context},
        .parsing = *(const CuParseSettings *)cu_settings(invocation, &cu_parse_options),
        .share = share,
        .abandoned = abandoned,
    };
    worker->parsing.jobs = cu_count(1);
    worker->budget = cu_budget_create(cu_settings(invocation, &cu_budget_options), &worker->keeper);
    if (worker->budget) {
        worker->filter.sink = worker->scope = cu_scope_create(worker->budget);
        worker->tree = cu_tree_create(cu_settings(invocation, &cu_tree_options), &worker->filter);
    }
    /* Only now, since the run's own stages have given the notes on its settings. */
    worker->context.listen = keep_note;
    worker->context.listener = worker;
    worker->is_started =
        worker->tree && pthread_create(&worker->thread, NULL, run_thread, worker) == 0;
    if (!worker->is_started)
        *abandoned = true;
}

void cu_await_worker(CuWorker *worker) {
    if (worker->is_started)
        pthread_join(worker->thread, NULL);
    worker->is_started = false;
}

void cu_free_worker(CuWorker *worker) {
    CuStage *stages[] = {worker->tree, worker->scope, worker->budget};
    for (size_t i = 0; i < CU_LENGTH(stages); i++)
        if (stages[i])
            stages[i]->destroy(stages[i]);
    cu_arena_free(&worker->arena);
}
