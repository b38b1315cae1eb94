/* What the current folder's own files say about a project: how it is tested, and its programs. */
#ifndef CU_PROJECT_H
#define CU_PROJECT_H

#include "cli/options.h"
#include "record/config.h"

/* From Anchor.toml, package.json or Cargo.toml. It says which it chose; none is exit 2. */
bool cu_find_test_command(CuContext *context, CuArena *arena, CuTexts *command);

/* Adds the programs that have no label yet, from Anchor.toml, declare_id! and deploy keys. */
void cu_find_labels(CuArena *arena, CuPairs *labels);

/* The files in the usual places that are IDLs. */
CuTexts cu_find_idls(CuContext *context, CuArena *arena);

/*
 * When the run reads the capture of `cu-ci test`, adds both to the loaded config, which keeps
 * whatever it sets itself. Every command does so, and so gives that capture's rows the same names.
 */
void cu_name_project_programs(CuInvocation *invocation);

#endif
