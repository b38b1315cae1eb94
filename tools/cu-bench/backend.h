/* Where transactions run. A failure of the backend itself is exit 3. */
#ifndef CU_BENCH_BACKEND_H
#define CU_BENCH_BACKEND_H

#include "programs.h"
#include "trial.h"

/* All that is settled before the first transaction. */
typedef struct CuBench {
    CuInvocation *invocation;
    CuBenchSettings settings;
    CuPayerRule payer_rule;
    CuPlan plan;
    CuBenchPrograms programs;
    CuBenchAccounts snapshots;
} CuBench;

typedef struct CuBackend CuBackend;

/* The first member of a backend's state. */
struct CuBackend {
    /* Undoes all that earlier trials did, and sets this one's accounts. */
    bool (*reset)(CuBackend *self, CuArena *arena, const CuTrial *trial);
    /*
     * Gives `err`, `logs` and `unitsConsumed`, as simulateTransaction does. A set-up step has no
     * `measured` scenario and keeps its effects; a measured transaction has none.
     */
    bool (*run)(CuBackend *self, CuArena *arena, CuText transaction, const CuPlanScenario *measured,
                const CuValue **result);
    void (*close)(CuBackend *self);
    CuText runtime; /* its name and version */
};

/* These give NULL after an error. The second also fills in the ELF of the program under test. */
CuBackend *cu_open_executor(const CuBench *bench);
CuBackend *cu_open_rpc_backend(CuBench *bench);

#endif
