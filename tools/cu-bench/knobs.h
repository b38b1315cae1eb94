/* The values a search may vary, and how it varies them. They are changed in the plan itself. */
#ifndef CU_BENCH_KNOBS_H
#define CU_BENCH_KNOBS_H

#include "plan.h"

/* One of the two pointers is set. */
typedef struct CuKnob {
    CuPlanField *field;
    CuPlanAccount *account;
    CuPlanField kept_field;
    CuText kept_address;
} CuKnob;

/* Begin with `random` set to a seed, and all else zero. */
typedef struct CuKnobs {
    uint64_t random;
    CU_LIST(CuKnob) list;
    CuArena trying; /* the values that have not been kept */
    CuArena kept;
} CuKnobs;

/* Finds what is free in a scenario and in the named accounts that it depends on. */
void cu_find_knobs(CuKnobs *knobs, CuArena *arena, CuPlan *plan, CuPlanScenario *scenario);

/* Changes one value, or sometimes a few. There must be a knob. */
void cu_turn_knobs(CuKnobs *knobs);
/* One of these two follows each turn. */
void cu_keep_knobs(CuKnobs *knobs);
void cu_undo_knobs(CuKnobs *knobs);

/* The plan is then no longer valid. */
void cu_knobs_free(CuKnobs *knobs);

#endif
