/* How the stacks_*.c files build a flame graph. */
#ifndef CU_STACKS_BUILDER_H
#define CU_STACKS_BUILDER_H

#include "base/map.h"
#include "stacks.h"

typedef struct CuFlameBuilder {
    CuArena *arena;
    const CuReport *report;
    CuMap frames; /* by the caller's address and the name */
    CuFlameGraph graph;
} CuFlameBuilder;

/* Some CU, and the frame that spent them. */
typedef struct CuSpending {
    CuFlame *frame;
    uint64_t units;
} CuSpending;

typedef CU_LIST(CuSpending) CuSpendings;

CuFlameBuilder cu_start_flames(CuArena *arena, const CuReport *report, CuText name);
CuFlameGraph cu_finish_flames(CuFlameBuilder *builder);

/* Finds or adds a frame under `caller`. A new one is compared if its caller is. */
CuFlame *cu_enter_flame(CuFlameBuilder *builder, CuFlame *caller, CuText name);
void cu_spend_in_flame(CuFlame *frame, uint64_t units);

/*
 * Adds one row of blame to the frames that it is about and to their callers, up to `stop` but not
 * that. Where the row is about several frames, only the callers that they share stay compared.
 */
void cu_blame_flames(const CuSpendings *spendings, const CuFlame *stop, int64_t change,
                     bool is_new);

void cu_add_scenario_flames(CuFlameBuilder *builder, CuFlame *top, const CuScenario *scenario,
                            CuSampleChoice choice);
/* `calls` invocations. `comparison` may be NULL. */
void cu_add_profile_flames(CuFlameBuilder *builder, CuFlame *top, const CuProfile *profile,
                           uint64_t calls, const CuComparison *comparison);
void cu_add_program_flames(CuFlameBuilder *builder, CuFlame *top, const CuProgram *program);

#endif
