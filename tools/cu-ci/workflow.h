/* The GitHub workflow that `cu-ci init --workflow` writes. */
#ifndef CU_WORKFLOW_H
#define CU_WORKFLOW_H

#include "capture/outline.h"
#include "record/config.h"

/* cu-profiler's name, so that --force replaces that program's workflow. */
#define CU_WORKFLOW_PATH ".github/workflows/cu-profiler.yml"

/* `action` is OWNER/REPO@REF, a path that begins with ./, or absent; anything else is exit 2. */
bool cu_check_action(CuContext *context, CuText action);

/*
 * At the repository's root, where GitHub looks. When another folder's workflow has the usual name,
 * this one is named after the current folder.
 */
CuText cu_workflow_path(CuArena *arena);

typedef struct CuWorkflowSettings {
    CuText action; /* has passed cu_check_action */
    const CuConfig *config;
    bool names_config;          /* cu-ci would not find the config by itself */
    const CuOutline *recording; /* empty when there is none */
} CuWorkflowSettings;

/* For the project in the current folder: its toolchain, its build, and its tests under the gate. */
CuText cu_make_workflow(CuContext *context, CuArena *arena, const CuWorkflowSettings *settings);

#endif
