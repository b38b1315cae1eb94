/* Joins what a recording says of a transaction, besides its log, to that transaction's frames. */
#ifndef CU_TREE_ANNOTATIONS_H
#define CU_TREE_ANNOTATIONS_H

#include "base/arena.h"

#include <cu/stage.h>

void cu_annotate_frames(CuArena *arena, CuFrames *instructions, const CuCloseEvent *facts);

/* Changes of behaviour come before their transaction, and wait here for it. Ready when zeroed. */
typedef struct CuHeldBehaviors {
    CuArena arena;
    CuBehaviors behaviors;
} CuHeldBehaviors;

/* False for one that has its names already. */
bool cu_hold_behavior(CuHeldBehaviors *held, const CuBehavior *behavior);

/* Writes those that wait, with the names from their transaction's frames. */
bool cu_release_behaviors(CuHeldBehaviors *held, const CuFrames *instructions, CuStage *sink);

#endif
