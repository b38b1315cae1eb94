/* The GitHub workflow that `cu-ci init --workflow` writes. */
#ifndef CU_WORKFLOW_H
#define CU_WORKFLOW_H

#include "base/arena.h"
#include "base/context.h"

/* cu-profiler's name, so that --force replaces that program's workflow. */
#define CU_WORKFLOW_PATH ".github/workflows/cu-profiler.yml"

/* `action` is OWNER/REPO@REF, a path that begins with ./, or absent; anything else is exit 2. */
bool cu_check_action(CuContext *context, CuText action);

/*
 * For the project in the current folder: its toolchain, its build, and its tests under the gate.
 * `action` has passed cu_check_action.
 */
bool cu_make_workflow(CuContext *context, CuArena *arena, CuText action, CuText *text);

#endif
