/* Splits the change between two traced samples by function, by source line and by syscall. */
#ifndef CU_FUNCTION_COSTS_BLAME_H
#define CU_FUNCTION_COSTS_BLAME_H

#include "base/arena.h"

#include <cu/binary.h>

/* The `lines` of a kept profile. A line is known by its function and its text, not its number. */
CuPairs cu_keep_lines(CuArena *arena, const CuProfile *profile);

/* In both, `before` and `after` each have one profile or more. */
CuCodeBlames cu_blame_symbols(CuArena *arena, const CuKeptProfiles *before,
                              const CuProfiles *after);
CuCodeChange *cu_code_change(CuArena *arena, const CuKeptProfiles *before, const CuProfiles *after);

#endif
