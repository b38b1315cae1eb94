/* What the run's `/failed` rows say about the calls that other rows have lost. */
#ifndef CU_FAILURES_H
#define CU_FAILURES_H

#include "base/arena.h"
#include "base/map.h"

#include <cu/report.h>

/* Ready for use when zeroed. */
typedef struct CuFailures {
    CuMap entries;  /* by name, those whose `/failed` row has gained their calls */
    CuMap nameless; /* by program and test, where more calls with no instruction name now fail */
} CuFailures;

/* Takes each scenario of the run. `PROGRAM/failed` sorts before that program's named rows. */
void cu_note_failures(CuArena *arena, CuFailures *failures, const CuBaseline *baseline,
                      const CuScenario *scenario);

/* For an entry whose scenario the run lacks. */
bool cu_calls_now_fail(const CuFailures *failures, const CuBaselineEntry *entry);

/* A call that stops before it logs its name goes to its program's row. `test` may be absent. */
bool cu_fails_before_its_name(CuArena *scratch, const CuFailures *failures, CuText program_id,
                              CuText test);

void cu_free_failures(CuFailures *failures);

#endif
