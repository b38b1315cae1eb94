#include "paths.h"

#include "base/buffer.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* In a temporary folder. The process that made it holds a lock on this file for life. */
#define OWNER_FILE "/.cu-owner"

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

bool cu_list_folder(CuArena *arena, const char *path, CuTexts *names) {
    *names = (CuTexts){0};
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            *CU_APPEND(arena, *names) = cu_copy(arena, cu_text(entry->d_name));
    closedir(folder);
    CU_SORT(*names, cu_order_by_name);
    return true;
}

static bool is_abandoned(CuArena *arena, CuText folder) {
    struct stat facts;
    if (lstat(folder.data, &facts) != 0 || !S_ISDIR(facts.st_mode) || facts.st_uid != geteuid())
        return false;
    int file = open(cu_join(arena, folder, CU_TEXT(OWNER_FILE)).data, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_free = flock(file, LOCK_EX | LOCK_NB) == 0;
    close(file);
    return is_free;
}

static void remove_abandoned(const char *parent) {
    CuArena arena = {0};
    CuTexts names;
    cu_list_folder(&arena, parent, &names);
    CU_EACH (const CuText, name, names) {
        CuText path = cu_format(&arena, "%s/%s", parent, name->data);
        if (cu_starts(*name, "cu-") && is_abandoned(&arena, path))
            cu_remove_tree(path.data);
    }
    cu_arena_free(&arena);
}

/* The file gets its name only once it is locked, so that no other run finds it free. */
static void own(CuArena *arena, CuText folder) {
    CuText path = cu_join(arena, folder, CU_TEXT(OWNER_FILE));
    CuText unnamed = cu_join(arena, path, CU_TEXT(".new"));
    int file = open(unnamed.data, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0 && (flock(file, LOCK_EX | LOCK_NB) != 0 || rename(unnamed.data, path.data) != 0))
        close(file);
}

static const char *temporary_parent(void) {
    return cu_or(cu_text(getenv("TMPDIR")), CU_TEXT("/tmp")).data;
}

static void refuse_temporary(CuContext *context, const char *what) {
    cu_set_error(context, CU_EXIT_DATA,
                 "cannot make a %s in %s: %s; set TMPDIR to a folder that is writable", what,
                 temporary_parent(), strerror(errno));
}

CuText cu_make_temporary_folder(CuContext *context, CuArena *arena, const char *prefix) {
    remove_abandoned(temporary_parent());
    char *path = (char *)cu_format(arena, "%s/%s-XXXXXX", temporary_parent(), prefix).data;
    CuText real = mkdtemp(path) ? cu_resolve_path(arena, path) : (CuText){0};
    if (real.data)
        own(arena, real);
    else
        refuse_temporary(context, "folder");
    return real;
}

int cu_open_temporary_file(CuContext *context) {
    CuBuffer path = {0};
    cu_printf(&path, "%s/cu-XXXXXX", temporary_parent());
    int file = mkstemp(path.data);
    if (file < 0) {
        refuse_temporary(context, "file");
    } else {
        unlink(path.data);
        fcntl(file, F_SETFD, FD_CLOEXEC);
    }
    cu_buffer_free(&path);
    return file;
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

CuTexts cu_folders_up_to_root(CuArena *arena) {
    CuTexts folders = {0};
    CuText up = CU_TEXT("");
    *CU_APPEND(arena, folders) = up;
    for (CuText real = cu_resolve_path(arena, "."); real.length; real = cu_parent_path(real)) {
        if (access(cu_join(arena, up, CU_TEXT(".git")).data, F_OK) == 0)
            return folders;
        up = cu_join(arena, up, CU_TEXT("../"));
        *CU_APPEND(arena, folders) = up;
    }
    folders.count = 1;
    return folders;
}
