/* Asking git. */
#ifndef CU_GIT_H
#define CU_GIT_H

#include "base/arena.h"

/* `words` ends in NULL. Gives git's output less a last line end, or an absent text if it failed. */
CuText cu_git(CuArena *arena, const char *const *words);

#define CU_GIT(arena, ...) cu_git(arena, (const char *const[]){__VA_ARGS__, NULL})

#endif
