/* Changes of behaviour, grouped by instruction, account and field. */
#ifndef CU_MODEL_BEHAVIOR_H
#define CU_MODEL_BEHAVIOR_H

#include "base/arena.h"

#include <cu/behavior.h>
#include <cu/policy.h>

/* Counts it in its group, or starts one. The groups stay sorted. */
void cu_group_behavior(CuArena *arena, CuBehaviors *groups, const CuBehavior *behavior);

/* Adds a verdict, unless every change is allowed. */
void cu_judge_behavior(CuArena *arena, const CuBehaviors *groups, CuVerdicts *verdicts);

#endif
