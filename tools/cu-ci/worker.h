/*
 * One share of the input, measured on a thread of its own by these stages:
 *
 *     cu-parse -> cu-tree -> share filter -> cu-scope -> cu-budget -> held output
 *
 * A worker prints nothing. Its notes, records and samples wait for jobs.c, which merges them in the
 * order of the input, or drops them and reads the input with one job if any worker gave up.
 */
#ifndef CU_WORKER_H
#define CU_WORKER_H

#include "cu-budget/budget.h"
#include "cu-tree/tree.h"
#include "share_filter.h"

#include <pthread.h>

/* The last stage: keeps what a run with one job would have printed or passed on at once. */
typedef struct CuHeldOutput {
    CuStage stage;
    CuArena *arena;
    CU_LIST(CuRecord) records;
    CuTexts notes;
} CuHeldOutput;

typedef struct CuWorker {
    CuShare share;
    CuParseSettings parsing;
    CuContext context;
    CuArena arena;

    CuStage *tree;
    CuShareFilter filter;
    CuStage *scope;
    CuStage *budget; /* holds the samples */
    CuHeldOutput held;

    atomic_bool *abandoned; /* shared by all workers; any one that fails or gives up sets it */
    pthread_t thread;
    bool is_running;
} CuWorker;

/* Call this after the invocation has made its own stages. Sets `abandoned` if it cannot start. */
void cu_start_worker(CuWorker *worker, const CuInvocation *invocation, CuShare share,
                     atomic_bool *abandoned);
void cu_await_worker(CuWorker *worker);
void cu_free_worker(CuWorker *worker);

#endif
