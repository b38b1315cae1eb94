/* What the annotations of a sample's frames add up to. */
#ifndef CU_BUDGET_ANNOTATIONS_H
#define CU_BUDGET_ANNOTATIONS_H

#include "base/arena.h"

#include <cu/scenario.h>

/* Sets the set's `luck` and `called_luck`, if every frame that logs its cost has its luck. */
void cu_sum_luck(const CuFrames *frames, CuSampleSet *set);

/* The luck at each of these call paths, which are sorted. */
CuCounts cu_luck_by_path(CuArena *arena, const CuFrames *frames, const CuTexts *paths);

/* Keeps `hashes` sorted, and the lowest address of a program that has several. */
void cu_add_program_hash(CuArena *arena, CuPairs *hashes, CuPair program);

/* Adds each program that the frames ran. False when one that logs its cost has no hash. */
bool cu_add_program_hashes(CuArena *arena, CuPairs *hashes, const CuFrames *frames);

#endif
