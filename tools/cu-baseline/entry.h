/* What a baseline keeps of a scenario, and what changed between two of its samples. */
#ifndef CU_ENTRY_H
#define CU_ENTRY_H

#include "base/arena.h"

#include <cu/binary.h>
#include <cu/scenario.h>

/* NULL for a scenario that has no sound figures to keep. It borrows from the scenario. */
CuBaselineEntry *cu_make_entry(CuArena *arena, const CuScenario *scenario, const CuRun *run,
                               const CuProfiles *profiles);

/* Splits the comparison's change over the call paths and functions of its two samples. */
void cu_blame(CuArena *arena, const CuBaselineEntry *old, const CuScenario *scenario,
              CuComparison *comparison);

#endif
