/* Runs one transaction at a time on the executor, from the accounts that it is given. */
#ifndef CU_REPLAY_MACHINE_H
#define CU_REPLAY_MACHINE_H

#include "cli/executor.h"
#include "result.h"
#include "transaction.h"

/* Each keeps its own programs loaded, or has other prices. */
typedef enum CuLane {
    CU_LANE_RECORDED,
    CU_LANE_OLD,
    CU_LANE_NEW,
    CU_LANE_COUNTING, /* a try of a search is free, and a curve check costs 1 less */
    CU_LANE_TRACED,
    CU_LANE_COUNT,
} CuLane;

/* What one instance of LiteSVM has been given. */
typedef struct CuInstance {
    CuAccounts lasting; /* programs, their code and sysvars, which are slow to send again */
    CuAccounts passing; /* the last transaction's other accounts */
    CuArena arena;      /* for that list */
} CuInstance;

typedef struct CuMachine {
    CuExecutor executor;
    CuStore *store;
    CuText runtime;      /* its name and version */
    CuText trace_folder; /* where CU_LANE_TRACED writes */
    CuArena arena;
    CuInstance instances[2 * CU_LANE_COUNT]; /* with the message's budget, and with one of ours */
} CuMachine;

/* cu_stop_machine must follow, whatever this returns. */
bool cu_start_machine(const CuInvocation *invocation, CuStore *store, CuMachine *machine);
void cu_stop_machine(CuMachine *machine);

/* False only when the executor fails. The result is kept in `arena`. */
bool cu_run_transaction(CuMachine *machine, CuArena *arena, CuLane lane,
                        const CuRecordedTransaction *transaction, const CuAccounts *accounts,
                        CuResult *result);

#endif
