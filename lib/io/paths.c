#include "paths.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_OPEN_FOLDERS = 32 };

CuText cu_resolve_path(CuArena *arena, const char *path) {
    char *real = realpath(path, NULL);
    CuText copy = cu_copy(arena, cu_text(real));
    free(real);
    return copy;
}

CuText cu_find_on_path(CuArena *arena, const char *program) {
    for (CuText folders = cu_text(getenv("PATH")); folders.length;) {
        CuText folder = cu_or(cu_take_until(&folders, ':'), CU_TEXT("."));
        CuText path = cu_format(arena, "%.*s/%s", CU_SHOW(folder), program);
        if (access(path.data, X_OK) == 0)
            return path;
    }
    return (CuText){0};
}

CuText cu_make_temporary_folder(CuContext *context, CuArena *arena, const char *prefix) {
    CuText parent = cu_or(cu_text(getenv("TMPDIR")), CU_TEXT("/tmp"));
    char *path = (char *)cu_format(arena, "%s/%s-XXXXXX", parent.data, prefix).data;
    CuText real = mkdtemp(path) ? cu_resolve_path(arena, path) : (CuText){0};
    if (!real.data)
        cu_set_error(context, CU_EXIT_DATA,
                     "cannot make a folder in %s: %s; set TMPDIR to a folder that is writable",
                     parent.data, strerror(errno));
    return real;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void cu_remove_tree(const char *path) {
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

CuTexts cu_matching_paths(CuArena *arena, const char *pattern) {
    CuTexts paths = {0};
    glob_t found;
    int result = glob(pattern, 0, NULL, &found);
    if (result == GLOB_NOSPACE)
        cu_out_of_memory();
    for (size_t i = 0; result == 0 && i < found.gl_pathc; i++)
        *CU_APPEND(arena, paths) = cu_copy(arena, cu_text(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}
