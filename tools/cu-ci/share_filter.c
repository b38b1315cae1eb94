#include "share_filter.h"

#include "base/map.h"
#include "cu-tree/tree.h"

enum { COMPARED_TRANSACTIONS = 4 };

static void add_to_view(CuEdgeView *view, const CuSliceEdge *edge,
                        const CuTransaction *transaction) {
    if (view->count == COMPARED_TRANSACTIONS)
        return;
    /* Each worker numbers lines in its own way, so only the distance from the edge compares. */
    uint64_t facts[] = {transaction->source.line - edge->line, transaction->instructions.count,
                        transaction->total_cu.value, transaction->boundary_inferred,
                        transaction->status};
    view->hash = cu_hash((CuText){(const char *)facts, sizeof facts}, view->hash);
    view->count++;
}

bool cu_agree_on_edge(const CuShareFilter *before, const CuShareFilter *after) {
    return after->at_start.count == COMPARED_TRANSACTIONS &&
           after->at_start.hash == before->at_end.hash;
}

/*
 * cu-tree drops a transaction whose signature is among the last few that it saw, so only those near
 * the two ends of a share can repeat another share's. The list is the first, then a ring of the
 * last.
 */
static void remember_signature(CuShareFilter *filter, const CuTransaction *transaction) {
    const uint64_t at_each_end = CU_REMEMBERED_SIGNATURES;
    uint64_t hash = transaction->signature.length ? cu_signature_hash(transaction) : 0;
    if (!hash)
        return;
    uint64_t number = filter->signature_count++;
    if (number < 2 * at_each_end)
        *CU_APPEND(filter->arena, filter->signatures) = hash;
    else
        filter->signatures.items[at_each_end + number % at_each_end] = hash;
}

/* A test's name, and the lines that mend a lost or mixed one, may lie anywhere in the file. */
static bool depends_on_distant_lines(const CuTransaction *transaction) {
    CU_EACH (const CuWarning, warning, transaction->warnings)
        if (cu_is(warning->code, "incomplete") || cu_is(warning->code, "interleaved"))
            return true;
    return transaction->test.length > 0;
}

static bool push_transaction(CuShareFilter *filter, CuRecord *record) {
    const CuTransaction *transaction = record->transaction;
    const CuPiece *piece = filter->piece;
    bool is_before = piece->continues && transaction->source.line <= piece->slice.start.line;
    bool is_beyond = piece->stops && transaction->source.line > piece->slice.end.line;
    if (is_before)
        return true;
    if (is_beyond) {
        add_to_view(&filter->at_end, &piece->slice.end, transaction);
        return true;
    }
    if (piece->continues)
        add_to_view(&filter->at_start, &piece->slice.start, transaction);
    if (cu_is_slice(piece) && depends_on_distant_lines(transaction))
        return false;
    remember_signature(filter, transaction);
    return !atomic_load_explicit(filter->abandoned, memory_order_relaxed) &&
           cu_forward(&filter->stage, record);
}

static bool push(CuStage *stage, CuRecord *record) {
    switch (record->type) {
    case CU_RECORD_TRANSACTION:
        return push_transaction((CuShareFilter *)stage, record);
    case CU_RECORD_PROFILE:
        return false; /* The calls that it describes may be in another share. */
    default:
        return cu_forward(stage, record);
    }
}

CuShareFilter cu_share_filter(CuStage *sink, CuArena *arena, const atomic_bool *abandoned) {
    return (CuShareFilter){.stage = {.push = push, .sink = sink, .context = sink->context},
                           .arena = arena,
                           .abandoned = abandoned};
}
