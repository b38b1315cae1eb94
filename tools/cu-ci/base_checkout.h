/*
 * Where the merge base is built and tested: a git worktree in the user's cache, whose path is the
 * same in every run of a project. Between runs git does not know of it, and it holds only the
 * committed files and cargo's intermediate builds, so that cargo compiles only what has changed.
 * The caller holds the project's lock.
 */
#ifndef CU_BASE_CHECKOUT_H
#define CU_BASE_CHECKOUT_H

#include "base/arena.h"
#include "base/context.h"

/* For the project in the current folder. cu_close_checkout must follow, whatever this returns. */
bool cu_open_checkout(CuContext *context, CuArena *arena, CuText commit, CuText *worktree);

/* In the project's folder. Also closes one that a killed run left open. */
void cu_close_checkout(CuArena *arena);

#endif
