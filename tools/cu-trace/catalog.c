#include "catalog.h"

#include "io/paths.h"

void cu_open_catalog(CuCatalog *catalog, const CuProfilingJob *job) {
    *catalog = (CuCatalog){.job = job, .own_source.project.folder = job->project};
}

static CuPlaces *add_program(CuCatalog *catalog, const CuBuild *build) {
    CuPlaces *program = *CU_APPEND(&catalog->arena, catalog->programs) =
        CU_NEW(&catalog->arena, CuPlaces);
    *program = (CuPlaces){.build = build, .own_source = &catalog->own_source};
    return program;
}

bool cu_take_given_programs(CuContext *context, CuCatalog *catalog) {
    const CuProfilingJob *job = catalog->job;
    if (!cu_open_builds(context, &catalog->arena, job->programs, job->symbols, &catalog->builds))
        return false;
    CU_EACH (CuBuild *, build, catalog->builds.programs)
        add_program(catalog, *build);
    return true;
}

static CuText name_of(CuText path) {
    cu_take_suffix(&path, ".debug");
    return cu_path_stem(path);
}

/* As with the dump of a dependency among the tests' fixtures. */
static bool is_only_kept(const CuCatalog *catalog, CuText path) {
    const CuProject *project = &catalog->own_source.project;
    bool is_kept = false;
    for (size_t i = 0; i < project->builds.count; i++) {
        CuText found = project->builds.items[i];
        if (!cu_equal(name_of(found), name_of(path)))
            continue;
        if (i < project->output_count || cu_contains(found, "/target/"))
            return false;
        is_kept = true;
    }
    return is_kept;
}

/* Any other file of its name, wherever it was found, may be its unstripped build. */
static void try_program(CuContext *context, CuCatalog *catalog, CuText path, bool was_given) {
    const CuTexts *found = &catalog->own_source.project.builds;
    CuArena *arena = &catalog->arena;
    path = cu_resolve_path(arena, path.data);
    if (!path.data || cu_texts_contain(&catalog->tried, path))
        return;
    *CU_APPEND(arena, catalog->tried) = path;
    CuTexts symbols = {0};
    CU_EACH (const CuText, given, *catalog->job->symbols)
        *CU_APPEND(arena, symbols) = *given;
    CU_EACH (const CuText, other, *found)
        if (cu_equal(name_of(*other), name_of(path)) && !cu_equal(*other, path))
            *CU_APPEND(arena, symbols) = *other;
    const CuBuild *build = cu_add_found_build(context, arena, path, &symbols, &catalog->builds);
    if (!build)
        return;
    bool is_named = was_given && cu_texts_contain(found, path);
    add_program(catalog, build)->is_third_party =
        !is_named && cu_named_image(&build->image)->stripped && is_only_kept(catalog, path);
}

bool cu_search_for_programs(CuContext *context, CuCatalog *catalog) {
    size_t known = catalog->programs.count;
    cu_search_project(&catalog->own_source.project);
    CU_EACH (const CuText, path, *catalog->job->programs)
        try_program(context, catalog, *path, true);
    CU_EACH (const CuText, path, catalog->own_source.project.builds)
        if (cu_ends(*path, ".so"))
            try_program(context, catalog, *path, false);
    return catalog->programs.count > known;
}

void cu_close_catalog(CuCatalog *catalog) {
    CU_EACH (CuPlaces *, program, catalog->programs)
        cu_free_places(*program);
    cu_close_blank_image(&catalog->blank);
    cu_close_builds(&catalog->builds);
    cu_close_own_source(&catalog->own_source);
    cu_arena_free(&catalog->arena);
}
