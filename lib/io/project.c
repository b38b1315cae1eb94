#include "project.h"

#include "base/path.h"
#include "output.h"
#include "paths.h"

#include <stdlib.h>
#include <sys/stat.h>

/* So that a search of a folder that is no project ends soon. */
enum { MAX_ENTRIES = 100000 };

static bool ends_in_any(CuText path, const char *const *endings) {
    for (; *endings; endings++)
        if (cu_ends(path, *endings))
            return true;
    return false;
}

bool cu_is_library_path(CuText path) {
    static const char *const marks[] = {
        "/.cargo/",      "/registry/src/", "/git/checkouts/", "/rustc/",          "/rustlib/",
        "library/core/", "library/alloc/", "library/std/",    "/platform-tools/", "/usr/include/",
        "/usr/lib/",     "/node_modules/", "/vendor/",        "/target/"};
    for (size_t i = 0; i < CU_LENGTH(marks); i++)
        if (cu_contains(path, marks[i]))
            return true;
    return false;
}

static bool is_worth_searching(CuText folder) {
    static const char *const skipped[] = {"/node_modules",
                                          "/target/debug",
                                          "/target/release",
                                          "/target/doc",
                                          "/release/build",
                                          "/release/deps",
                                          "/debug/build",
                                          "/debug/deps",
                                          "/incremental",
                                          "/test-ledger",
                                          NULL};
    return !ends_in_any(folder, skipped);
}

/* Returns how many entries the folder has. Links to folders are not followed. */
static size_t search_folder(CuProject *project, CuText folder, CuTexts *folders) {
    static const char *const builds[] = {".so", ".debug", NULL};
    static const char *const sources[] = {".rs",  ".c",   ".h", ".cc", ".cpp",
                                          ".hpp", ".zig", ".s", NULL};
    CuArena *arena = &project->arena;
    CuTexts names;
    cu_list_folder(arena, folder.data, &names);
    CU_EACH (const CuText, name, names) {
        CuText path = cu_format(arena, "%s/%s", folder.data, name->data);
        struct stat status;
        if (cu_starts(*name, ".") || lstat(path.data, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && is_worth_searching(path))
            *CU_APPEND(arena, *folders) = path;
        else if (ends_in_any(path, builds) && !cu_texts_contain(&project->builds, path))
            *CU_APPEND(arena, project->builds) = path;
        else if (ends_in_any(path, sources) &&
                 !cu_is_library_path(cu_after(path, project->root.length)))
            *CU_APPEND(arena, project->sources) = path;
    }
    return names.count;
}

static void add_builds_in(CuProject *project, CuText folder, const char *below) {
    CuArena *arena = &project->arena;
    CuText real = cu_resolve_path(arena, cu_join(arena, folder, cu_text(below)).data);
    size_t source_count = project->sources.count;
    if (folder.length && real.data)
        search_folder(project, real, &(CuTexts){0});
    project->sources.count = source_count;
}

/* The tests may be run from a folder of their own, beside the programs' source. */
static CuText find_workspace(CuArena *arena, CuText root) {
    for (CuText folder = root; folder.length; folder = cu_parent_path(folder))
        if (cu_file_exists(cu_join(arena, folder, CU_TEXT("/.git")).data) ||
            cu_file_exists(cu_join(arena, folder, CU_TEXT("/target/deploy")).data))
            return folder;
    return root;
}

void cu_search_project(CuProject *project) {
    CuArena *arena = &project->arena;
    CuText root = cu_or(cu_resolve_path(arena, project->folder.data), project->folder);
    project->builds = project->sources = (CuTexts){0};
    project->root = CU_TEXT("");
    add_builds_in(project, cu_text(getenv("SBF_OUT_DIR")), "");
    add_builds_in(project, cu_text(getenv("BPF_OUT_DIR")), "");
    add_builds_in(project, cu_text(getenv("CARGO_TARGET_DIR")), "/deploy");
    project->is_copy = cu_file_exists(cu_join(arena, root, CU_TEXT("/" CU_PROJECT_COPY_MARK)).data);
    project->workspace = project->is_copy ? root : find_workspace(arena, root);
    add_builds_in(project, project->workspace, "/target/deploy");
    project->output_count = project->builds.count;
    project->root = root;
    CuTexts folders = {0};
    *CU_APPEND(arena, folders) = root;
    for (size_t i = 0, entries = 0; i < folders.count && entries < MAX_ENTRIES; i++)
        entries += search_folder(project, folders.items[i], &folders);
}

void cu_close_project(CuProject *project) {
    cu_arena_free(&project->arena);
}

CuText cu_path_in_project(CuArena *arena, const CuProject *project, CuText path) {
    if (!cu_is_inside(path, project->workspace))
        return cu_copy(arena, path);
    CuText way_up = CU_TEXT("");
    CuText folder = project->root;
    for (; folder.length && !cu_is_inside(path, folder); folder = cu_parent_path(folder))
        way_up = cu_join(arena, way_up, CU_TEXT("../"));
    return cu_join(arena, way_up, cu_after(path, folder.length + 1));
}
