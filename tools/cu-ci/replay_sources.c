#include "replay_sources.h"

#include "base/map.h"
#include "base/path.h"
#include "io/output.h"
#include "io/paths.h"
#include "io/project.h"

#include <fcntl.h>
#include <unistd.h>

#define COPIES CU_TEST_CACHE "/sources"

/* For the branch, its merge base, and the recording before each. */
enum { KEPT_COPIES = 4, BLOCK_BYTES = 1 << 16 };

/* Absent when the recording has no program of the project. */
static CuText copy_folder(CuArena *arena, CuText home, const CuOutline *outline) {
    uint64_t hash = 0;
    CU_EACH (const CuRecordedProgram, program, outline->programs)
        hash += program->file.length ? cu_hash(program->hash, 0) : 0;
    return hash ? cu_format(arena, "%s/" COPIES "/%s", home.data, cu_hash_text(arena, hash).data)
                : (CuText){0};
}

static int64_t time_of(CuText path) {
    return cu_file_time(path.data);
}

static void search_workspace(CuProject *project) {
    cu_search_project(project);
    if (cu_equal(project->root, project->workspace))
        return;
    project->folder = cu_copy(&project->arena, project->workspace);
    cu_search_project(project);
}

static bool is_build_of(const CuOutline *outline, CuText path) {
    CU_EACH (const CuRecordedProgram, program, outline->programs)
        if (program->file.length && cu_equal(cu_path_stem(program->file), cu_path_stem(path)))
            return true;
    return false;
}

/* A Rust file's crate is read from the manifest above it. */
static CuTexts list_files(CuProject *project, const CuOutline *outline) {
    CuArena *arena = &project->arena;
    CuTexts files = {0};
    CU_EACH (const CuText, path, project->builds)
        if (is_build_of(outline, *path))
            *CU_APPEND(arena, files) = *path;
    CU_EACH (const CuText, path, project->sources) {
        CuText folder = cu_parent_path(*path);
        *CU_APPEND(arena, files) = *path;
        if (cu_ends(*path, "/lib.rs") && cu_take_suffix(&folder, "/src"))
            *CU_APPEND(arena, files) = cu_join(arena, folder, CU_TEXT("/Cargo.toml"));
    }
    return files;
}

/* With its time, by which cu-trace tells a source that was changed after the build. */
static void copy_file(CuArena *arena, CuText from, CuText to) {
    CuContext context = {0};
    CuNewFile copy;
    int file = open(from.data, O_RDONLY | O_CLOEXEC);
    if (file >= 0 && cu_new_file(&context, &copy, to.data)) {
        char *block = cu_arena_bytes(arena, BLOCK_BYTES);
        ssize_t got = 0;
        while ((got = read(file, block, BLOCK_BYTES)) > 0 &&
               cu_write(&context, copy.descriptor, "", (CuText){block, (size_t)got}))
            continue;
        if (cu_close_new_file(&context, &copy, got == 0))
            cu_set_file_time(to.data, time_of(from));
    }
    if (file >= 0)
        close(file);
}

static CuText mark_in(CuArena *arena, CuText folder) {
    return cu_join(arena, folder, CU_TEXT("/" CU_PROJECT_COPY_MARK));
}

static void remove_old_copies(CuArena *arena) {
    CuTexts folders = cu_matching_paths(arena, COPIES "/*");
    CU_EACH (const CuText, folder, folders) {
        size_t newer = 0;
        CU_EACH (const CuText, other, folders)
            newer += time_of(mark_in(arena, *other)) > time_of(mark_in(arena, *folder));
        if (newer >= KEPT_COPIES)
            cu_remove_tree(folder->data);
    }
}

void cu_keep_sources(CuArena *arena, CuText home, const CuOutline *outline) {
    CuText folder = copy_folder(arena, home, outline);
    if (!folder.data)
        return;
    CuProject project = {.folder = CU_TEXT(".")};
    search_workspace(&project);
    CuTexts files = list_files(&project, outline);
    uint64_t hash = 0;
    CU_EACH (const CuText, path, files)
        hash = cu_hash(*path, hash + (uint64_t)time_of(*path));
    CuText version = cu_format(arena, "%s/.%s", folder.data, cu_hash_text(arena, hash).data);
    if (!cu_file_exists(version.data)) {
        cu_remove_tree(folder.data);
        CuArena scratch = {0};
        CU_EACH (const CuText, path, files) {
            bool is_inside = cu_is_inside(*path, project.root);
            CuText place =
                is_inside ? cu_after(*path, project.root.length + 1) : cu_last_part(*path);
            copy_file(&scratch, *path, cu_format(&scratch, "%s/%.*s", folder.data, CU_SHOW(place)));
            cu_arena_reset(&scratch);
        }
        cu_arena_free(&scratch);
        cu_write_file(&(CuContext){0}, version.data, CU_TEXT(""));
    }
    cu_write_file(&(CuContext){0}, mark_in(arena, folder).data, CU_TEXT(""));
    cu_close_project(&project);
    remove_old_copies(arena);
}

static bool has_same_builds(CuArena *arena, const CuOutline *outline) {
    CU_EACH (const CuRecordedProgram, program, outline->programs) {
        CuText file = cu_copy(arena, program->file);
        if (file.length && !cu_equal(cu_hash_program_file(arena, file.data), program->hash))
            return false;
    }
    return true;
}

static bool has_newer_source(int64_t recorded) {
    CuProject project = {.folder = CU_TEXT(".")};
    bool has_newer = false;
    search_workspace(&project);
    CU_EACH (const CuText, path, project.sources)
        has_newer |= time_of(*path) > recorded;
    cu_close_project(&project);
    return has_newer;
}

CuText cu_find_sources(CuArena *arena, int64_t recorded, const CuOutline *outline, CuText empty) {
    bool is_same_build = has_same_builds(arena, outline);
    bool is_edited = has_newer_source(recorded);
    CuText copy = copy_folder(arena, CU_TEXT("."), outline);
    if ((is_edited || !is_same_build) && copy.data && cu_file_exists(mark_in(arena, copy).data))
        return copy;
    /* A fresh clone makes every file new, and its builds show that the source is still theirs. */
    if (!is_edited || is_same_build)
        return (CuText){0};
    cu_write_file(&(CuContext){0}, mark_in(arena, empty).data, CU_TEXT(""));
    return empty;
}
