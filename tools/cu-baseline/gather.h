/* A sink that gathers what a baseline keeps of a run. */
#ifndef CU_GATHER_H
#define CU_GATHER_H

#include "base/arena.h"
#include "base/context.h"

#include <cu/report.h>

typedef struct CuGatheredScenario {
    CuText name;
    CuBaselineEntry *row;   /* its entry, or else just its names */
    CuBaselineEntry *entry; /* NULL when it has no sound figures */
    CuText refusal;         /* why not */
    bool damaged;           /* it has samples, or stands for some, that could not be measured */
    bool absent;            /* the config declares it, and the run has nothing of that name */
    bool required;          /* a gate needs it, so leaving it out is exit 3 */
} CuGatheredScenario;

/* The stage has nothing to finish or destroy: all of it lives in `arena`. */
typedef struct CuGathered {
    CuStage stage;
    CuArena *arena;
    CuRun run;
    CuTotals totals;
    CU_LIST(CuGatheredScenario) scenarios;
    CuProgramEntries programs;
    CuProfiles profiles;
} CuGathered;

/* Records are passed on to `sink`, which may be NULL. */
void cu_gather_open(CuGathered *gathered, CuContext *context, CuArena *arena, CuStage *sink);

void cu_gather_report(CuGathered *gathered, CuReport *report);

/* The run as a baseline to compare with. NULL, and exit 3, when a part of it was not measured. */
const CuBaseline *cu_gathered_reference(CuGathered *gathered, CuText capture);

#endif
