/* cu-parse, cu-tree, cu-scope and cu-budget over one share of the input, on a thread of its own. */
#ifndef CU_WORKER_H
#define CU_WORKER_H

#include "cu-budget/budget.h"
#include "cu-tree/tree.h"
#include "shares.h"

#include <pthread.h>
#include <stdatomic.h>

/* How many transactions after an edge the workers on its two sides must agree on. */
enum { CU_COMPARED_TRANSACTIONS = 4 };

/* The first transactions after an edge. */
typedef struct CuEdgeView {
    size_t count;
    uint64_t hash;
} CuEdgeView;

typedef struct CuWorker {
    CuStage filter; /* after cu-tree: keeps the transactions that begin in this share */
    CuStage keeper; /* after cu-budget */
    CuStage *tree, *scope, *budget;
    CuContext context;
    CuParseSettings parsing;
    CuShare share;
    const CuPiece *piece;   /* the one being read */
    atomic_bool *abandoned; /* by any worker, whose result may not be that of a single job */
    pthread_t thread;
    bool is_started;
    /* Its result, beside the samples in `budget`. */
    CuArena arena;
    CU_LIST(CuRecord) records;
    CuTexts notes;
    CuCounts signatures; /* hashes of the first and the last that it counted */
    uint64_t signature_count;
    CuEdgeView at_start, at_end;
} CuWorker;

/* The invocation has made its own stages already. Sets `abandoned` when it cannot start. */
void cu_start_worker(CuWorker *worker, const CuInvocation *invocation, CuShare share,
                     atomic_bool *abandoned);
void cu_await_worker(CuWorker *worker);
void cu_free_worker(CuWorker *worker);

#endif
