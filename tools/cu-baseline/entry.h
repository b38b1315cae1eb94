/* What a baseline keeps of a scenario. */
#ifndef CU_ENTRY_H
#define CU_ENTRY_H

#include "base/arena.h"

#include <cu/scenario.h>

/* For a scenario whose state has a figure. It borrows from the scenario. */
CuBaselineEntry *cu_make_entry(CuArena *arena, const CuScenario *scenario, const CuRun *run);

/* Whether its figures are sound enough to be saved. */
bool cu_can_be_saved(const CuScenario *scenario);

/* Just its names and samples, which it borrows. With no figure, it has no `costs`. */
CuBaselineEntry *cu_row_of(CuArena *arena, const CuScenario *scenario);

#endif
