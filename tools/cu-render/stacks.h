/* Costs as a tree of stacks: what folded stacks, flame graphs and size maps are all drawn from. */
#ifndef CU_STACKS_H
#define CU_STACKS_H

#include "stacks/profile.h"
#include "stacks/program.h"
#include "stacks/scenario.h"

/* One sample of each scenario; without any, every traced call; without those, its programs. */
CuFlameGraph cu_report_flames(CuArena *arena, const CuReport *report, CuSampleChoice choice);

#endif
