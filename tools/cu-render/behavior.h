/* What a replayed build does otherwise, in the words of every format. */
#ifndef CU_RENDER_BEHAVIOR_H
#define CU_RENDER_BEHAVIOR_H

#include "report/page.h"

/* The instruction, and what differs in it. No two groups have one name, but for outcomes. */
CuText cu_name_behavior(CuArena *arena, const CuBehavior *change);

/* A sentence: what differs, what it was and is, and in which test. */
CuText cu_describe_behavior(CuArena *arena, const CuBehavior *change);

/* A section for each instruction, with at most `most` changes in all. */
void cu_add_behavior(CuDocument *document, const CuReport *report, size_t most);

#endif
