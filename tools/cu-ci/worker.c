#include "worker.h"

#include "base/number.h"
#include "cu-scope/scope.h"
#include "record/records.h"

static void hold_note(void *listener, const char *note) {
    CuHeldOutput *held = listener;
    *CU_APPEND(held->arena, held->notes) = cu_copy(held->arena, cu_text(note));
}

static bool hold_record(CuStage *stage, CuRecord *record) {
    CuHeldOutput *held = (CuHeldOutput *)stage;
    if (record->type == CU_RECORD_RUN)
        return true; /* The invocation's own cu-budget writes the one that counts. */
    void *body = cu_clone(held->arena, cu_record_schema(record->type), record->body);
    *CU_APPEND(held->arena, held->records) = (CuRecord){.type = record->type, .body = body};
    return true;
}

/* From the last stage to the first, since each is given its sink. */
static bool create_stages(CuWorker *worker, const CuInvocation *invocation) {
    worker->held = (CuHeldOutput){.stage = {.push = hold_record, .context = &worker->context},
                                  .arena = &worker->arena};
    worker->budget =
        cu_budget_create(cu_settings(invocation, &cu_budget_options), &worker->held.stage);
    if (!worker->budget)
        return false;
    worker->scope = cu_scope_create(worker->budget);
    worker->filter = cu_share_filter(worker->scope, &worker->arena, worker->abandoned);
    worker->tree = cu_tree_create(cu_settings(invocation, &cu_tree_options), &worker->filter.stage);
    return worker->tree != NULL;
}

static bool parse_piece(CuWorker *worker, CuPiece *piece) {
    if (!cu_is_slice(piece))
        return cu_parse_one_file(&worker->context, &worker->parsing, &piece->file, worker->tree,
                                 &piece->has_transactions);
    piece->has_transactions = true; /* A file is only cut near an `invoke` line. */
    return cu_parse_slice(&worker->context, piece->file.path, &piece->slice, worker->tree);
}

static bool read_share(CuWorker *worker) {
    CU_EACH (CuPiece, piece, worker->share) {
        worker->filter.piece = piece;
        /* The close brings out the last transaction while the filter still looks at this piece. */
        if (!parse_piece(worker, piece) ||
            !cu_push(worker->tree, CU_RECORD_CLOSE, &(CuCloseEvent){0}))
            return false;
    }
    return worker->tree->finish(worker->tree);
}

static void read_or_abandon(void *argument) {
    CuWorker *worker = argument;
    if (!read_share(worker))
        *worker->abandoned = true;
}

static void *run_thread(void *argument) {
    CuWorker *worker = argument;
    bool had_memory = cu_guard(read_or_abandon, worker);
    if (!had_memory)
        *worker->abandoned = true;
    return NULL;
}

void cu_start_worker(CuWorker *worker, const CuInvocation *invocation, CuShare share,
                     atomic_bool *abandoned) {
    const CuParseSettings *parsing = cu_settings(invocation, &cu_parse_options);
    *worker = (CuWorker){.share = share, .parsing = *parsing, .abandoned = abandoned};
    worker->parsing.jobs = cu_count(1);
    if (create_stages(worker, invocation)) {
        /* Not sooner: the invocation's own stages have given the notes on the settings. */
        worker->context.listen = hold_note;
        worker->context.listener = &worker->held;
        worker->is_running = pthread_create(&worker->thread, NULL, run_thread, worker) == 0;
    }
    if (!worker->is_running)
        *abandoned = true;
}

void cu_await_worker(CuWorker *worker) {
    if (worker->is_running)
        pthread_join(worker->thread, NULL);
    worker->is_running = false;
}

void cu_free_worker(CuWorker *worker) {
    CuStage *stages[] = {worker->tree, worker->scope, worker->budget};
    for (size_t i = 0; i < CU_LENGTH(stages); i++)
        if (stages[i])
            stages[i]->destroy(stages[i]);
    cu_arena_free(&worker->arena);
}
