#include "own_source.h"

#include "base/path.h"
#include "data/value.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "sbf/names.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MAX_SOURCE_BYTES = 16 << 20 };

typedef CU_LIST(const CuSourceFile *) SourceFiles;

static CuText crate_of_file(CuArena *arena, CuText path) {
    if (!cu_ends(path, ".rs"))
        return (CuText){0};
    for (CuText folder = cu_parent_path(path); folder.length; folder = cu_parent_path(folder)) {
        const char *manifest = cu_join(arena, folder, CU_TEXT("/Cargo.toml")).data;
        CuValue root;
        if (!cu_file_exists(manifest) || !cu_load_document(&(CuContext){0}, arena, manifest, &root))
            continue;
        CuText name = cu_copy(arena, cu_or(cu_text_in(cu_value_get(&root, "lib"), "name"),
                                           cu_text_in(cu_value_get(&root, "package"), "name")));
        for (char *dash; name.length && (dash = strchr(name.data, '-'));)
            *dash = '_';
        return name;
    }
    return (CuText){0};
}

static void add_file(CuOwnSource *own, CuText path, SourceFiles *found) {
    CuProject *project = &own->project;
    CuArena *arena = &project->arena;
    CuSourceFile *file = cu_map_get(&own->files, path);
    CuText text;
    struct stat status;
    if (!file && stat(path.data, &status) == 0 && S_ISREG(status.st_mode) &&
        cu_read_text_file(&(CuContext){0}, arena, path.data, MAX_SOURCE_BYTES, &text)) {
        file = CU_NEW(arena, CuSourceFile);
        *file = (CuSourceFile){
            .path = path,
            .shown = cu_repaired_copy(arena, cu_path_in_project(arena, project, path)),
            .crate = crate_of_file(arena, path),
            .changed = status.st_mtime};
        while (text.length)
            *CU_APPEND(arena, file->lines) = cu_trim(cu_take_until(&text, '\n'));
        cu_map_put(&own->files, path, file);
    }
    if (file)
        *CU_APPEND(arena, *found) = file;
}

/*
 * A build made here names its files by their real paths. One made elsewhere, or with its paths
 * remapped, names them by a path that ends as the project's does.
 */
static SourceFiles match_files(CuOwnSource *own, CuText name) {
    CuProject *project = &own->project;
    CuArena *arena = &project->arena;
    SourceFiles found = {0};
    CuText real = cu_starts(name, "/") ? cu_resolve_path(arena, name.data) : (CuText){0};
    if (real.data && !project->is_copy) {
        if (cu_is_inside(real, project->workspace) &&
            !cu_is_library_path(cu_after(real, project->workspace.length)))
            add_file(own, real, &found);
        return found;
    }
    if (cu_is_library_path(name))
        return found;
    while (cu_take(&name, "./") || cu_take(&name, "../") || cu_take(&name, "/"))
        continue;
    name = cu_join(arena, CU_TEXT("/"), name);
    CuText in_root = cu_join(arena, project->root, name);
    if (cu_texts_contain(&project->sources, in_root)) {
        add_file(own, in_root, &found);
        return found;
    }
    CU_EACH (const CuText, path, project->sources)
        if (cu_ends(*path, name.data) || cu_ends(name, path->data + project->root.length))
            add_file(own, *path, &found);
    return found;
}

/* `cargo build-sbf` makes every crate's paths relative, so that many of them are `src/lib.rs`. */
static bool could_hold(const CuSourceFile *file, CuText name, const CuSourcePlace *source) {
    CuText function = source->function;
    const char *arguments = cu_find(function, CU_TEXT("::<"));
    CuText rest = arguments ? cu_span(function.data, arguments + strlen("::")) : function;
    if (!file->crate.length)
        return true;
    /* A build with line tables alone does not say which crate an inlined function is of. */
    if (!cu_crate_of(rest).length)
        return !source->caller || !cu_starts(name, "src/");
    /* A trait's method names two crates, and is in either. */
    const char *trait = cu_find(rest, CU_TEXT(" as "));
    return cu_equal(cu_crate_of(rest), file->crate) ||
           (trait && cu_equal(cu_crate_of(cu_span(trait, cu_end(rest))), file->crate));
}

const CuSourceFile *cu_find_own_source(CuOwnSource *own, const CuSourcePlace *source, CuText file) {
    CuProject *project = &own->project;
    CuArena *arena = &project->arena;
    if (!file.length)
        return NULL;
    if (!project->root.data)
        cu_search_project(project);
    char whole[PATH_MAX];
    if (!cu_starts(file, "/") && cu_starts(source->build_folder, "/")) {
        snprintf(whole, sizeof whole, "%s/%s", source->build_folder.data, file.data);
        file = cu_text(whole);
    }
    SourceFiles *matches = cu_map_get(&own->matches, file);
    if (!matches) {
        matches = CU_NEW(arena, SourceFiles);
        *matches = match_files(own, file);
        cu_map_put(&own->matches, cu_copy(arena, file), matches);
    }
    const CuSourceFile *only = NULL;
    CU_EACH (const CuSourceFile *, match, *matches) {
        if (!cu_equal((*match)->path, file) && !could_hold(*match, file, source))
            continue;
        if (only)
            return NULL;
        only = *match;
    }
    return only;
}

void cu_close_own_source(CuOwnSource *own) {
    cu_map_free(&own->files);
    cu_map_free(&own->matches);
    cu_close_project(&own->project);
}
