/* Running scenarios on a backend. */
#ifndef CU_BENCH_RUNNER_H
#define CU_BENCH_RUNNER_H

#include "backend.h"

/* Set the first two members and zero the rest. */
typedef struct CuRunner {
    CuBench *bench;
    CuBackend *backend;
    bool forgiving; /* a step that fails or is refused then gives false, but is no error */
    const CuPlanScenario *scenario;
    CuText transaction; /* the one that is measured */
    CuArena trial_arena;
    CuArena outcome_arena;
} CuRunner;

/* Valid until the runner is next used. */
typedef struct CuRunOutcome {
    const CuValue *error; /* NULL after a success */
    const CuValue *logs;
    uint64_t units;
} CuRunOutcome;

/* Puts the backend in the state from which the scenario starts. A failed set-up is exit 3. */
bool cu_prepare_scenario(CuRunner *runner, const CuPlanScenario *scenario, uint64_t seed);
/* Leaves that state as it is. A transaction that was refused before it ran is exit 3. */
bool cu_measure_scenario(CuRunner *runner, CuRunOutcome *outcome);
/* Closes the backend too. */
void cu_runner_free(CuRunner *runner);

/* Whether a line that the runtime wrote, and not a program, holds `words`. */
bool cu_runtime_said(const CuRunOutcome *outcome, const char *words);

/* Runs the whole plan. Standard output gets the whole capture, or nothing. */
bool cu_write_bench_capture(CuRunner *runner);

/* Prints the plan of the most expensive run that it finds. Changes the bench's plan. */
bool cu_search_scenario(CuRunner *runner, const CuBenchTasks *tasks);

#endif
