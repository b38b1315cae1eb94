/*
 * What a project's own files say: how it is tested, and its programs. They are looked for from the
 * current folder up to the repository's root, since a package's tests often load programs that
 * are built above it.
 */
#ifndef CU_CI_PROJECT_H
#define CU_CI_PROJECT_H

#include "cli/options.h"
#include "data/value.h"
#include "record/config.h"

/* The nearest folder that has `name`, as "" or "../"; absent when none has. */
CuText cu_find_above(CuArena *arena, const char *name);

/* Empty when it is missing or cannot be read, which the tool that owns it will report. */
CuValue cu_read_manifest(CuArena *arena, CuText folder, const char *name);

/* The member at a path such as "workspace.members", or NULL. */
const CuValue *cu_value_under(const CuValue *map, const char *path);

typedef struct CuPackageManager {
    const char *name;
    const char *setup; /* the line that installs it, or NULL when it comes with Node */
    const char *install;
    CuText folder; /* where it installs, as from cu_find_above; absent with no package.json */
} CuPackageManager;

CuPackageManager cu_find_package_manager(CuArena *arena);

/* A line of shell, from Anchor.toml, package.json or Cargo.toml. With none it is exit 2. */
bool cu_find_test_command(CuContext *context, CuArena *arena, CuText *line);

/* The words that run a line of shell: its own, when a shell would do nothing but split it. */
CuTexts cu_command_of_line(CuArena *arena, CuText line);

/* Paths in the current folder become relative, so that the line works in any clone. */
CuText cu_quote_command(CuArena *arena, const CuTexts *command);

/* The same, but `sh -c LINE` gives its line. */
CuText cu_line_of_command(CuArena *arena, const CuTexts *command);

/* The config's `test.command`; empty when it has none. */
CuText cu_configured_line(CuArena *arena, const CuConfig *config);

/* The root of the Cargo workspace, as from cu_find_above. */
CuText cu_find_cargo_workspace(CuArena *arena);

/* The line of shell that builds and tests the crates of the current folder. */
CuText cu_cargo_test_line(CuArena *arena);

/* Sets SBF_OUT_DIR, as `cargo test-sbf` would, where Mollusk needs it to find a program. */
void cu_point_mollusk_at_builds(CuArena *arena);

/* Adds the programs that have no label yet, from Anchor.toml, declare_id! and deploy keys. */
void cu_find_labels(CuArena *arena, CuPairs *labels);

/* The files in the usual places that are IDLs. */
CuTexts cu_find_idls(CuContext *context, CuArena *arena);

/* Adds both to the config, which has been loaded, and which keeps whatever it sets itself. */
void cu_add_project_names(CuInvocation *invocation);

/*
 * The same when the run reads the capture of `cu-ci test`. Every command does so, and so gives that
 * capture's rows the same names.
 */
void cu_name_project_programs(CuInvocation *invocation);

#endif
