#include "tracer.h"

#include "io/paths.h"

void cu_open_tracer(CuTracer *tracer, const CuProfilingJob *job) {
    *tracer = (CuTracer){.job = job, .project.folder = job->project};
}

static CuPlaces *add_program(CuTracer *tracer, const CuBuild *build) {
    CuPlaces *program = *CU_APPEND(&tracer->arena, tracer->programs) =
        CU_NEW(&tracer->arena, CuPlaces);
    *program = (CuPlaces){.build = build, .project = &tracer->project};
    return program;
}

bool cu_take_given_programs(CuContext *context, CuTracer *tracer) {
    const CuProfilingJob *job = tracer->job;
    if (!cu_open_builds(context, &tracer->arena, job->programs, job->symbols, &tracer->builds))
        return false;
    CU_EACH (CuBuild *, build, tracer->builds.programs)
        add_program(tracer, *build);
    return true;
}

static CuText name_of(CuText path) {
    cu_take_suffix(&path, ".debug");
    return cu_path_stem(path);
}

/* As with the dump of a dependency among the tests' fixtures. */
static bool is_only_kept(const CuTracer *tracer, CuText path) {
    const CuProject *project = &tracer->project;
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
static void try_program(CuContext *context, CuTracer *tracer, CuText path, bool was_given) {
    const CuTexts *found = &tracer->project.builds;
    CuArena *arena = &tracer->arena;
    path = cu_resolve_path(arena, path.data);
    if (!path.data || cu_texts_contain(&tracer->tried, path))
        return;
    *CU_APPEND(arena, tracer->tried) = path;
    CuTexts symbols = {0};
    CU_EACH (const CuText, given, *tracer->job->symbols)
        *CU_APPEND(arena, symbols) = *given;
    CU_EACH (const CuText, other, *found)
        if (cu_equal(name_of(*other), name_of(path)) && !cu_equal(*other, path))
            *CU_APPEND(arena, symbols) = *other;
    const CuBuild *build = cu_add_found_build(context, arena, path, &symbols, &tracer->builds);
    if (!build)
        return;
    bool is_named = was_given && cu_texts_contain(found, path);
    add_program(tracer, build)->is_third_party =
        !is_named && cu_named_image(&build->image)->stripped && is_only_kept(tracer, path);
}

bool cu_search_for_programs(CuContext *context, CuTracer *tracer) {
    size_t known = tracer->programs.count;
    cu_search_project(&tracer->project);
    CU_EACH (const CuText, path, *tracer->job->programs)
        try_program(context, tracer, *path, true);
    CU_EACH (const CuText, path, tracer->project.builds)
        if (cu_ends(*path, ".so"))
            try_program(context, tracer, *path, false);
    return tracer->programs.count > known;
}

void cu_close_tracer(CuTracer *tracer) {
    CU_EACH (CuPlaces *, program, tracer->programs)
        cu_free_places(*program);
    cu_close_blank_image(&tracer->blank);
    cu_close_builds(&tracer->builds);
    cu_close_project(&tracer->project);
    cu_arena_free(&tracer->arena);
}
