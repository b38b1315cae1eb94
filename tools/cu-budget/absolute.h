/* The absolute policies. */
#ifndef CU_ABSOLUTE_H
#define CU_ABSOLUTE_H

#include "arena.h"

#include <cu/scenario.h>

/* Whether a limit is set that can fail the run. */
bool cu_has_absolute_gate(const CuPolicy *policy);

/* Adds the results and verdicts of a measured scenario, and worsens its status. */
void cu_hold_to_limits(CuArena *arena, CuScenario *scenario);

/*
 * A gate cannot hold what was not measured: a gated scenario with an `unknown_reason` is exit 3,
 * unless it is over a limit already. Call it again whenever a gate has been added.
 */
void cu_require_measurement(CuArena *arena, CuScenario *scenario);

#endif
