#include "project.h"

#include "data/value.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "sbf/builds.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The first ends the search soon when it is started in a folder that is no project. */
enum { MAX_ENTRIES = 100000, MAX_SOURCE_BYTES = 16 << 20 };

typedef CU_LIST(const CuSourceFile *) SourceFiles;

static bool ends_in_any(CuText path, const char *const *endings) {
    for (; *endings; endings++)
        if (cu_ends(path, *endings))
            return true;
    return false;
}

/* Where toolchains and package managers keep other people's code, and builds their own output. */
static bool is_library_path(CuText path) {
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
    struct dirent **entries = NULL;
    int count = scandir(folder.data, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        CuText path = cu_format(arena, "%s/%s", folder.data, entries[i]->d_name);
        bool is_hidden = entries[i]->d_name[0] == '.';
        free(entries[i]);
        struct stat status;
        if (is_hidden || lstat(path.data, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && is_worth_searching(path))
            *CU_APPEND(arena, *folders) = path;
        else if (ends_in_any(path, builds) && !cu_texts_contain(&project->builds, path))
            *CU_APPEND(arena, project->builds) = path;
        else if (ends_in_any(path, sources) &&
                 !is_library_path(cu_after(path, project->root.length)))
            *CU_APPEND(arena, project->sources) = path;
    }
    free((void *)entries);
    return count > 0 ? (size_t)count : 0;
}

static void add_builds_in(CuProject *project, CuText folder, const char *below) {
    CuArena *arena = &project->arena;
    CuText real = cu_resolve_path(arena, cu_join(arena, folder, cu_text(below)).data);
    size_t source_count = project->sources.count;
    if (folder.length && real.data)
        search_folder(project, real, &(CuTexts){0});
    project->sources.count = source_count;
}

static CuText parent_of(CuText path) {
    while (path.length && path.data[--path.length] != '/')
        continue;
    return path;
}

/* The tests may be run from a folder of their own, beside the programs' source. */
static CuText find_workspace(CuArena *arena, CuText root) {
    for (CuText folder = root; folder.length; folder = parent_of(folder))
        if (cu_file_exists(cu_join(arena, folder, CU_TEXT("/.git")).data) ||
            cu_file_exists(cu_join(arena, folder, CU_TEXT("/target/deploy")).data))
            return folder;
    return root;
}

static void search(CuProject *project) {
    CuArena *arena = &project->arena;
    CuText root = cu_or(cu_resolve_path(arena, project->folder.data), project->folder);
    project->builds = project->sources = (CuTexts){0};
    project->root = CU_TEXT("");
    add_builds_in(project, cu_text(getenv("SBF_OUT_DIR")), "");
    add_builds_in(project, cu_text(getenv("BPF_OUT_DIR")), "");
    add_builds_in(project, cu_text(getenv("CARGO_TARGET_DIR")), "/deploy");
    project->workspace = find_workspace(arena, root);
    add_builds_in(project, project->workspace, "/target/deploy");
    project->root = root;
    CuTexts folders = {0};
    *CU_APPEND(arena, folders) = root;
    for (size_t i = 0, entries = 0; i < folders.count && entries < MAX_ENTRIES; i++)
        entries += search_folder(project, folders.items[i], &folders);
}

CuTexts cu_find_builds(CuProject *project) {
    search(project);
    return project->builds;
}

static CuText crate_of_file(CuArena *arena, CuText path) {
    if (!cu_ends(path, ".rs"))
        return (CuText){0};
    for (CuText folder = parent_of(path); folder.length; folder = parent_of(folder)) {
        const char *manifest = cu_join(arena, folder, CU_TEXT("/Cargo.toml")).data;
        CuValue root;
        if (!cu_file_exists(manifest) || !cu_load_document(&(CuContext){0}, arena, manifest, &root))
            continue;
        CuText name = cu_copy(
            arena, cu_or(cu_value_text(cu_value_get(cu_value_get(&root, "lib"), "name")),
                         cu_value_text(cu_value_get(cu_value_get(&root, "package"), "name"))));
        for (char *dash; name.length && (dash = strchr(name.data, '-'));)
            *dash = '_';
        return name;
    }
    return (CuText){0};
}

static bool is_inside(CuText path, CuText folder) {
    return cu_has_prefix(path, folder) && cu_starts(cu_after(path, folder.length), "/");
}

static CuText relative_path(CuArena *arena, CuText path, CuText folder) {
    CuText up = CU_TEXT("");
    for (; folder.length && !is_inside(path, folder); folder = parent_of(folder))
        up = cu_join(arena, up, CU_TEXT("../"));
    return cu_repaired_path(arena, cu_join(arena, up, cu_after(path, folder.length + 1)));
}

static void add_file(CuProject *project, CuText path, SourceFiles *found) {
    CuArena *arena = &project->arena;
    CuSourceFile *file = cu_map_get(&project->files, path);
    CuText text;
    struct stat status;
    if (!file && stat(path.data, &status) == 0 && S_ISREG(status.st_mode) &&
        cu_read_text_file(&(CuContext){0}, arena, path.data, MAX_SOURCE_BYTES, &text)) {
        file = CU_NEW(arena, CuSourceFile);
        *file = (CuSourceFile){.path = path,
                               .shown = relative_path(arena, path, project->root),
                               .crate = crate_of_file(arena, path),
                               .changed = status.st_mtime};
        while (text.length)
            *CU_APPEND(arena, file->lines) = cu_trim(cu_take_until(&text, '\n'));
        cu_map_put(&project->files, path, file);
    }
    if (file)
        *CU_APPEND(arena, *found) = file;
}

/*
 * A build made here names its files by their real paths. One made elsewhere, or with its paths
 * remapped, names them by a path that ends as the project's does.
 */
static SourceFiles match_files(CuProject *project, CuText name) {
    CuArena *arena = &project->arena;
    SourceFiles found = {0};
    CuText real = cu_starts(name, "/") ? cu_resolve_path(arena, name.data) : (CuText){0};
    if (real.data) {
        if (is_inside(real, project->workspace) &&
            !is_library_path(cu_after(real, project->workspace.length)))
            add_file(project, real, &found);
        return found;
    }
    if (is_library_path(name))
        return found;
    while (cu_take(&name, "./") || cu_take(&name, "../") || cu_take(&name, "/"))
        continue;
    name = cu_join(arena, CU_TEXT("/"), name);
    CuText in_root = cu_join(arena, project->root, name);
    if (cu_texts_contain(&project->sources, in_root)) {
        add_file(project, in_root, &found);
        return found;
    }
    CU_EACH (const CuText, path, project->sources)
        if (cu_ends(*path, name.data) || cu_ends(name, path->data + project->root.length))
            add_file(project, *path, &found);
    return found;
}

/* `cargo build-sbf` makes every crate's paths relative, so that many of them are `src/lib.rs`. */
static bool could_hold(const CuSourceFile *file, CuText name, const CuSourceFrame *frame) {
    CuText function = frame->function;
    const char *arguments = cu_find(function, CU_TEXT("::<"));
    CuText rest = arguments ? cu_span(function.data, arguments + strlen("::")) : function;
    if (!file->crate.length)
        return true;
    /* A build with line tables alone does not say which crate an inlined function is of. */
    if (!cu_crate_of(rest).length)
        return !frame->caller || !cu_starts(name, "src/");
    /* A trait's method names two crates, and is in either. */
    const char *trait = cu_find(rest, CU_TEXT(" as "));
    return cu_equal(cu_crate_of(rest), file->crate) ||
           (trait && cu_equal(cu_crate_of(cu_span(trait, cu_end(rest))), file->crate));
}

const CuSourceFile *cu_find_own_source(CuProject *project, const CuSourceFrame *frame,
                                       CuText file) {
    CuArena *arena = &project->arena;
    if (!file.length)
        return NULL;
    if (!project->root.data)
        search(project);
    if (!cu_starts(file, "/") && cu_starts(frame->build_folder, "/"))
        file = cu_format(arena, "%s/%s", frame->build_folder.data, file.data);
    SourceFiles *matches = cu_map_get(&project->matches, file);
    if (!matches) {
        matches = CU_NEW(arena, SourceFiles);
        *matches = match_files(project, file);
        cu_map_put(&project->matches, cu_copy(arena, file), matches);
    }
    const CuSourceFile *only = NULL;
    CU_EACH (const CuSourceFile *, match, *matches) {
        if (!cu_equal((*match)->path, file) && !could_hold(*match, file, frame))
            continue;
        if (only)
            return NULL;
        only = *match;
    }
    return only;
}

void cu_close_project(CuProject *project) {
    cu_map_free(&project->files);
    cu_map_free(&project->matches);
    cu_arena_free(&project->arena);
}
