/* Splits the change between two traced samples by function, by source line and by syscall. */
#ifndef CU_CODE_BLAME_H
#define CU_CODE_BLAME_H

#include "base/arena.h"

#include <cu/scenario.h>

/* The `lines` of a kept profile. A line is known by its function and its text, not its number. */
CuPairs cu_keep_lines(CuArena *arena, const CuProfile *profile);

/*
 * Sets `functions` and `code` when both samples have profiles. For a rise, a note says what either
 * lacks. The results point into the profiles.
 */
void cu_blame_code(CuArena *arena, const CuKeptProfiles *before, const CuProfiles *after,
                   CuComparison *comparison);

#endif
