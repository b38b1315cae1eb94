/* A scenario of the baseline or the config that has no sample in the run. */
#ifndef CU_MISSING_H
#define CU_MISSING_H

#include "failures.h"

typedef struct CuAbsence {
    const CuBaselineEntry *entry; /* NULL when only the config has it */
    const CuFailures *failures;
    CuText other_grouping; /* from cu_other_grouping */
    bool against_capture;
    bool allowed; /* by --allow-missing, which excuses no call that now fails */
} CuAbsence;

/* The row of an entry that cu-budget wrote no scenario for. */
CuScenario cu_vanished_scenario(const CuBaselineEntry *entry, const CuRun *run);

/* Gives it its status, tests and verdict. False when it is excused, and is to have no row. */
bool cu_judge_absence(CuArena *arena, const CuAbsence *absence, CuScenario *scenario);

#endif
