/* Real paths, patterns, and temporary folders and files. */
#ifndef CU_PATHS_H
#define CU_PATHS_H

#include "base/arena.h"
#include "base/context.h"

/*
 * A new private folder under $TMPDIR, by its real path. Absent after an error, which is exit 5. The
 * folder has one hidden file, by which the next call can remove it if this process is killed.
 */
CuText cu_make_temporary_folder(CuContext *context, CuArena *arena, const char *prefix);

/* A descriptor of a file under $TMPDIR that has no name, or -1 after an error, which is exit 5. */
int cu_open_temporary_file(CuContext *context);

/* Removes as much as it can, and follows no symbolic link. */
void cu_remove_tree(const char *path);

/* Absolute, with no symbolic link. Absent when there is no such file. */
CuText cu_resolve_path(CuArena *arena, const char *path);

/* The first executable of that name in a folder of $PATH; absent when there is none. */
CuText cu_find_on_path(CuArena *arena, const char *program);

/* The names of its entries, sorted. False leaves the list empty, and the cause in errno. */
bool cu_list_folder(CuArena *arena, const char *path, CuTexts *names);

/* The paths that match a shell pattern, in order. */
CuTexts cu_matching_paths(CuArena *arena, const char *pattern);

/* "", "../" and so on, up to the root of the git repository. Outside a repository, only "". */
CuTexts cu_folders_up_to_root(CuArena *arena);

#endif
