/* What the run's failures say about the calls that its scenarios have lost. */
#ifndef CU_FAILURES_H
#define CU_FAILURES_H

#include "base/arena.h"
#include "base/map.h"

#include <cu/report.h>

/* Ready for use when zeroed. Each map has only what fails more often than in the baseline. */
typedef struct CuFailures {
    CuMap rows;     /* by the name of the `/failed` row without its suffix, and test */
    CuMap nameless; /* by program and test, for the calls that have no instruction name */
    CuMap tests;
    CuBlockedTests blocked;
} CuFailures;

/* Takes each scenario of the run. `PROGRAM/failed` sorts before that program's named rows. */
void cu_note_failures(CuArena *arena, CuFailures *failures, const CuBaseline *baseline,
                      const CuScenario *scenario);

/*
 * Whether a call that the entry has lost in `test` may be one that now fails: in its `/failed` row,
 * before it logs its name, or before it begins. `test` is absent for the samples that have none.
 */
bool cu_fails_elsewhere(CuArena *scratch, const CuFailures *failures, const CuBaselineEntry *entry,
                        CuText test);

/* Whether it gained failures that were not matched by test, as one side has no names. */
bool cu_fails_without_names(CuArena *scratch, const CuFailures *failures,
                            const CuBaselineEntry *entry);

/* Fails a scenario that has tests marked CU_TEST_NOW_FAILS, and returns the first of them. */
CuText cu_check_outcomes(CuArena *arena, const CuFailures *failures, const char *cure,
                         CuScenario *scenario);

void cu_free_failures(CuFailures *failures);

#endif
