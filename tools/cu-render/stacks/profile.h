/* The functions of a trace as flames. */
#ifndef CU_STACKS_PROFILE_H
#define CU_STACKS_PROFILE_H

#include "flames.h"

/* One invocation. */
CuFlameGraph cu_profile_flames(CuArena *arena, const CuProfile *profile);

/* `calls` invocations. `comparison` may be NULL. */
void cu_add_profile_flames(CuFlameBuilder *builder, CuFlame *top, const CuProfile *profile,
                           uint64_t calls, const CuComparison *comparison);

#endif
