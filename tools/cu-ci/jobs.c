#include "jobs.h"

#include "base/number.h"
#include "io/input.h"
#include "worker.h"

typedef struct Crew {
    CuWorker *workers;
    size_t count;
    atomic_bool abandoned;
} Crew;

static const CuPiece *last_piece(const CuWorker *worker) {
    return &worker->share.items[worker->share.count - 1];
}

/* Where two workers share a file, both must have read the lines after the edge in the same way. */
static bool join_up(const CuWorker *before, const CuWorker *after) {
    const CuPiece *piece = after->share.items;
    return !piece->continues || (cu_agree_on_edge(&before->filter, &after->filter) &&
                                 piece->slice.start.style == last_piece(before)->slice.end.style);
}

typedef struct Signature {
    uint64_t hash;
    size_t worker;
} Signature;

static int by_hash(const void *a, const void *b) {
    return cu_order(((const Signature *)a)->hash, ((const Signature *)b)->hash);
}

/* One job would have counted such a transaction once. */
static bool share_a_signature(const Crew *crew) {
    CuArena arena = {0};
    CU_LIST(Signature) all = {0};
    for (size_t i = 0; i < crew->count; i++)
        CU_EACH (const uint64_t, hash, crew->workers[i].filter.signatures)
            *CU_APPEND(&arena, all) = (Signature){*hash, i};
    CU_SORT(all, by_hash);
    bool shared = false;
    for (size_t i = 1; i < all.count; i++)
        shared |= all.items[i].hash == all.items[i - 1].hash &&
                  all.items[i].worker != all.items[i - 1].worker;
    cu_arena_free(&arena);
    return shared;
}

static bool is_sound(const Crew *crew) {
    for (size_t i = 1; i < crew->count; i++)
        if (!join_up(&crew->workers[i - 1], &crew->workers[i]))
            return false;
    return !share_a_signature(crew);
}

static CuTexts list_fruitful(CuArena *arena, const CuShares *shares) {
    CuTexts paths = {0};
    CU_EACH (const CuShare, share, *shares)
        CU_EACH (const CuPiece, piece, *share)
            if (piece->has_transactions)
                *CU_APPEND(arena, paths) = piece->file.path;
    return paths;
}

static bool merge_worker(CuContext *context, CuWorker *worker, uint64_t line_offset,
                         CuStage *head) {
    CU_EACH (const CuText, note, worker->held.notes)
        cu_note(context, CU_NOTE, "%s", note->data);
    CU_EACH (const CuPiece, piece, worker->share)
        if (piece->has_transactions)
            cu_protect_path(context, piece->file.path.data);
    CU_EACH (CuRecord, record, worker->held.records)
        if (!head->push(head, record))
            return false;
    return cu_budget_absorb(head, worker->budget, line_offset);
}

static bool merge(CuContext *context, const Crew *crew, CuStage *head) {
    uint64_t lines_before = 0; /* the true number, in the file that the next share continues */
    for (size_t i = 0; i < crew->count; i++) {
        CuWorker *worker = &crew->workers[i];
        const CuPiece *first = worker->share.items;
        uint64_t line_offset = first->continues ? first->slice.start.line - lines_before : 0;
        if (!merge_worker(context, worker, line_offset, head))
            return false;
        const CuPiece *last = last_piece(worker);
        lines_before = last->slice.end.line - (last->continues ? line_offset : 0);
    }
    return true;
}

static void run_crew(Crew *crew, const CuInvocation *invocation, const CuShares *shares) {
    for (size_t i = 0; i < crew->count; i++) {
        CuPiece *first = shares->items[i].items;
        if (first->continues)
            first->slice.first_line = i * CU_SLICE_FIRST_LINE;
        cu_start_worker(&crew->workers[i], invocation, shares->items[i], &crew->abandoned);
    }
    for (size_t i = 0; i < crew->count; i++)
        cu_await_worker(&crew->workers[i]);
}

bool cu_feed_by_jobs(CuInvocation *invocation, const CuTexts *paths, CuStage *head, bool *done) {
    CuContext *context = invocation->context;
    const CuParseSettings *settings = cu_settings(invocation, &cu_parse_options);
    CuListedFiles files = {0};
    *done = false;
    if (settings->jobs.value < 2 || context->verbosity > CU_VERBOSE ||
        !cu_list_files(&(CuContext){0}, invocation->arena, paths, &files))
        return true;
    CuShares shares = cu_divide_files(invocation->arena, &files, settings->jobs.value);
    if (shares.count < 2)
        return true;
    Crew crew = {.workers = cu_arena_array(invocation->arena, shares.count, sizeof(CuWorker)),
                 .count = shares.count};
    run_crew(&crew, invocation, &shares);
    CuTexts fruitful = list_fruitful(invocation->arena, &shares);
    /* An input with no transaction is left to one job too, which knows how to explain it. */
    *done = fruitful.count && !crew.abandoned && !cu_interrupted() && is_sound(&crew);
    cu_note(context, CU_VERBOSE, "the input was measured in %zu shares%s", crew.count,
            *done ? "" : ", which could not be merged; one job reads it again");
    /* The files are listed again for the notes, which only the way that is taken may give. */
    bool ok =
        !*done || (cu_list_files(context, invocation->arena, paths, &(CuListedFiles){0}) &&
                   merge(context, &crew, head) && cu_end_parsing(settings, paths, &fruitful, head));
    for (size_t i = 0; i < crew.count; i++)
        cu_free_worker(&crew.workers[i]);
    return ok;
}
