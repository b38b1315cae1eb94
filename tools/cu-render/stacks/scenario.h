/* One sample of a scenario as flames. */
#ifndef CU_STACKS_SCENARIO_H
#define CU_STACKS_SCENARIO_H

#include "flames.h"

typedef enum CuSampleChoice {
    CU_MOST_EXPENSIVE_SAMPLE,
    CU_COMPARED_SAMPLE, /* the one in baseline_comparison, when its paths were kept */
} CuSampleChoice;

/* The compared sample, with each traced call's functions under it. */
CuFlameGraph cu_scenario_flames(CuArena *arena, const CuReport *report, const CuScenario *scenario);

void cu_add_scenario_flames(CuFlameBuilder *builder, CuFlame *top, const CuScenario *scenario,
                            CuSampleChoice choice);

#endif
