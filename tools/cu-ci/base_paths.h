/* Absolute paths into the user's checkout, by which the merge base would run the branch's build. */
#ifndef CU_BASE_PATHS_H
#define CU_BASE_PATHS_H

#include "base/arena.h"

typedef struct CuRedirection {
    CuArena *arena;
    CuText repository; /* both are real paths */
    CuText worktree;
    CuPairs variables; /* as the user set them */
    CuTexts moved;     /* the paths that were replaced, for a message */
} CuRedirection;

/* The variables of this process, sorted by name. */
CuPairs cu_list_variables(CuArena *arena);

/*
 * Makes each such path in a word or a line of shell lead into the worktree. What the worktree
 * lacks and is no build, such as a wallet or node_modules, stays the user's.
 */
CuText cu_redirect(CuRedirection *redirection, CuText text);

/* The same for the environment. Call it before each command, as the last may have added files. */
void cu_redirect_variables(CuRedirection *redirection);

void cu_restore_variables(const CuRedirection *redirection);

#endif
