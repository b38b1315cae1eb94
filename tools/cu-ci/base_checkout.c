#include "base_checkout.h"

#include "base/map.h"
#include "base/path.h"
#include "git.h"
#include "io/output.h"
#include "io/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* In a project's folder of the cache. */
#define WORKTREE "/worktree"
#define KEPT "/kept"       /* the worktree between runs */
#define PROJECT "/project" /* a link to it, to tell when it is gone */

/* Absent when the environment names no cache. */
static CuText project_cache(CuArena *arena) {
    CuText cache = cu_text(getenv("XDG_CACHE_HOME"));
    CuText home = cu_text(getenv("HOME"));
    if (!cu_starts(cache, "/") && !cu_starts(home, "/"))
        return (CuText){0};
    if (!cu_starts(cache, "/"))
        cache = cu_join(arena, home, CU_TEXT("/.cache"));
    return cu_format(arena, "%s/cu-tools/bases/%s", cache.data,
                     cu_hash_text(arena, cu_hash(cu_resolve_path(arena, "."), 0)).data);
}

static const char *in(CuArena *arena, CuText folder, const char *name) {
    return cu_join(arena, folder, cu_text(name)).data;
}

static CuTexts list_folder(CuArena *arena, CuText path) {
    CuTexts paths;
    cu_list_folder(arena, path.data, &paths);
    CU_EACH (CuText, name, paths)
        *name = cu_format(arena, "%s/%s", path.data, name->data);
    return paths;
}

static void forget_deleted_projects(CuArena *arena, CuText bases) {
    CuTexts folders = list_folder(arena, bases);
    CU_EACH (const CuText, folder, folders) {
        struct stat facts;
        const char *link = in(arena, *folder, PROJECT);
        if (lstat(link, &facts) == 0 && stat(link, &facts) != 0 && errno == ENOENT)
            cu_remove_tree(folder->data);
    }
}

typedef struct Cleaner {
    CuArena arena;
    CuText worktree;
    CuMap tracked; /* by path in the worktree */
    bool found_build;
} Cleaner;

/* Cargo marks each profile's folder so. The programs in it are links, which cargo makes again. */
static bool keep_if_build(Cleaner *cleaner, CuText folder) {
    if (!cu_file_exists(in(&cleaner->arena, folder, "/.cargo-lock")))
        return false;
    CuTexts paths = list_folder(&cleaner->arena, folder);
    CU_EACH (const CuText, path, paths)
        if (cu_ends(*path, ".so"))
            unlink(path->data);
    cleaner->found_build = true;
    return true;
}

static void clean_folder(Cleaner *cleaner, CuText folder) {
    CuTexts paths = list_folder(&cleaner->arena, folder);
    CU_EACH (const CuText, path, paths) {
        CuText name = cu_after(*path, cleaner->worktree.length + 1);
        struct stat facts;
        if (lstat(path->data, &facts) != 0 || !S_ISDIR(facts.st_mode)) {
            if (!cu_is(name, ".git") && !cu_map_get(&cleaner->tracked, name))
                unlink(path->data);
        } else if (!keep_if_build(cleaner, *path)) {
            chmod(path->data, facts.st_mode | S_IRWXU);
            clean_folder(cleaner, *path);
            rmdir(path->data);
        }
    }
}

/*
 * Leaves nothing that a test could take for this commit's own, such as target/deploy. `git clean`
 * would spare the files of submodules. True if there is a build to keep.
 */
static bool clean(CuText worktree) {
    Cleaner cleaner = {.worktree = worktree};
    CuText names = CU_GIT(&cleaner.arena, "-C", worktree.data, "ls-files", "-z");
    while (names.length)
        cu_map_put(&cleaner.tracked, cu_take_until(&names, '\0'), &cleaner);
    clean_folder(&cleaner, worktree);
    cu_map_free(&cleaner.tracked);
    cu_arena_free(&cleaner.arena);
    return cleaner.found_build;
}

/* Git adds a worktree only in an empty folder, so the kept files take that folder's place. */
static void bring_back_files(CuArena *arena, CuText cache) {
    const char *kept = in(arena, cache, KEPT);
    if (rename(in(arena, cache, WORKTREE "/.git"), in(arena, cache, KEPT "/.git")) == 0)
        (void)rename(kept, in(arena, cache, WORKTREE));
}

/* Writes only the files that differ, since cargo goes by their times. */
static bool write_files(CuArena *arena, CuText worktree) {
    if (!CU_GIT(arena, "-C", worktree.data, "read-tree", "HEAD").data)
        return false;
    clean(worktree);
    CU_GIT(arena, "-C", worktree.data, "update-index", "-q", "--refresh");
    return CU_GIT(arena, "-C", worktree.data, "-c", "core.hooksPath=/dev/null", "reset", "--quiet",
                  "--hard", "--no-recurse-submodules")
               .data != NULL;
}

bool cu_open_checkout(CuContext *context, CuArena *arena, CuText commit, CuText *worktree) {
    CuText cache = project_cache(arena);
    int made = cache.data ? cu_lock_folder_of(&(CuContext){0}, in(arena, cache, "/")) : -1;
    if (made < 0)
        return cu_fail(context, CU_EXIT_DATA,
                       "cannot make %s for the merge base's files; set XDG_CACHE_HOME to a folder "
                       "that is writable",
                       cache.data ? cache.data : "a folder");
    close(made);
    cache = cu_resolve_path(arena, cache.data);
    forget_deleted_projects(arena, cu_copy(arena, cu_parent_path(cache)));
    if (symlink(cu_resolve_path(arena, ".").data, in(arena, cache, PROJECT)) != 0 &&
        errno != EEXIST)
        return cu_fail(context, CU_EXIT_DATA, "cannot write in %s: %s", cache.data,
                       strerror(errno));
    *worktree = cu_join(arena, cache, CU_TEXT(WORKTREE));
    /* --force, for a worktree that git still lists though somebody has emptied the cache. */
    bool ok = CU_GIT(arena, "-c", "core.hooksPath=/dev/null", "worktree", "add", "--quiet",
                     "--force", "--no-checkout", "--detach", worktree->data, commit.data)
                  .data != NULL;
    if (ok)
        bring_back_files(arena, cache);
    return (ok && write_files(arena, *worktree)) ||
           cu_fail(context, CU_EXIT_UNMEASURED, "git could not check out %s in %s", commit.data,
                   worktree->data);
}

void cu_close_checkout(CuArena *arena) {
    CuText cache = project_cache(arena);
    CuText worktree = cache.data ? cu_resolve_path(arena, in(arena, cache, WORKTREE)) : cache;
    if (!worktree.data)
        return;
    const char *link = in(arena, worktree, "/.git");
    bool has_build = cu_file_exists(link) && clean(worktree);
    unlink(link);
    cu_remove_tree(in(arena, cache, KEPT));
    if (!has_build || rename(worktree.data, in(arena, cache, KEPT)) != 0)
        cu_remove_tree(cache.data);
    /* With the files gone, git has only to forget them, which submodules do not prevent. */
    CU_GIT(arena, "worktree", "remove", "--force", "--force", worktree.data);
}
