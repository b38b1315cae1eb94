/* The settings in Cargo.toml that decide a program's size. */
#include "measure.h"

#include "base/path.h"
#include "data/value.h"
#include "io/output.h"
#include "io/paths.h"
#include "sbf/names.h"

typedef struct Manifest {
    const char *path;
    CuValue root;
} Manifest;

typedef struct Review {
    CuArena *arena;
    CuDiagnostics *diagnostics;
} Review;

static void report(const Review *review, const Manifest *manifest, const CuValue *value,
                   CuSeverity severity, const char *id, const char *title, const char *advice) {
    CuArena *arena = review->arena;
    CuText place = cu_format(arena, "%s does not set it", manifest->path);
    if (value)
        place = cu_format(arena, "%s:%llu", manifest->path, (unsigned long long)value->line);
    *CU_APPEND(arena, *review->diagnostics) =
        (CuDiagnostic){.id = cu_text(id),
                       .title = cu_text(title),
                       .severity = severity,
                       .evidence = cu_repaired_copy(arena, place),
                       .recommendation = cu_text(advice)};
}

static bool lists(const CuValue *list, const char *word) {
    for (size_t i = 0; cu_value_at(list, i); i++)
        if (cu_is(cu_value_text(cu_value_at(list, i)), word))
            return true;
    return false;
}

static bool says(const CuValue *value, const char *word) {
    return cu_is(cu_value_text(value), word);
}

static void review_package(const Review *review, const Manifest *package) {
    const CuValue *library = cu_value_get(&package->root, "lib");
    const CuValue *types = cu_value_get(library, "crate-type");
    types = types ? types : cu_value_get(library, "crate_type");
    if (lists(types, "cdylib") && (lists(types, "lib") || lists(types, "rlib")))
        report(review, package, types, CU_SEVERITY_WARNING, "crate_type",
               "The crate is also built as a library, which turns LTO off",
               "Set crate-type = [\"cdylib\"], and let tests include the source. Check the stack "
               "frames afterwards: LTO merges them.");
    const CuValue *dependencies = cu_value_get(&package->root, "dependencies");
    const CuValue *verbose = cu_value_get(cu_value_get(&package->root, "features"), "default");
    for (size_t i = 0; dependencies && !lists(verbose, "verbose-logs"); i++) {
        if (i == dependencies->items.count)
            break;
        verbose = cu_value_get(&dependencies->items.items[i], "features");
    }
    if (lists(verbose, "verbose-logs"))
        report(review, package, verbose, CU_SEVERITY_WARNING, "verbose_logs",
               "The verbose-logs feature is always on",
               "It brings in core::fmt. Turn it on from the command line, when debugging.");
}

static void review_profile(const Review *review, const Manifest *root) {
    const CuValue *release = cu_value_get(cu_value_get(&root->root, "profile"), "release");
    const CuValue *lto = cu_value_get(release, "lto");
    if (!says(lto, "fat") && !says(lto, "true"))
        report(review, root, lto, CU_SEVERITY_WARNING, "lto", "Full LTO is off",
               "Set lto = \"fat\" under [profile.release].");
    const CuValue *units = cu_value_get(release, "codegen-units");
    if (!says(units, "1"))
        report(review, root, units, CU_SEVERITY_WARNING, "codegen_units",
               "The code is compiled in several units",
               "Set codegen-units = 1 under [profile.release].");
    const CuValue *level = cu_value_get(release, "opt-level");
    if (says(level, "0") || says(level, "1"))
        report(review, root, level, CU_SEVERITY_WARNING, "opt_level", "Optimisation is low",
               "Set opt-level = 3 under [profile.release].");
    const CuValue *checks = cu_value_get(release, "overflow-checks");
    if (says(checks, "true"))
        report(review, root, checks, CU_SEVERITY_INFO, "overflow_checks", "Overflow checks are on",
               "They add a branch and a panic to each sum. Without them arithmetic wraps silently, "
               "so turn them off only once all of it uses checked_ operations.");
}

/* Cargo takes profiles from the workspace's root alone: the nearest manifest with [workspace]. */
static bool find_root(CuContext *context, CuArena *arena, Manifest *root) {
    if (cu_value_get(&root->root, "workspace"))
        return true;
    CuText folder = cu_parent_path(cu_resolve_path(arena, root->path));
    while (folder.length) {
        folder = cu_parent_path(folder);
        const char *path = cu_join(arena, folder, CU_TEXT("/Cargo.toml")).data;
        CuValue above;
        if (!cu_file_exists(path))
            continue;
        if (!cu_load_document(context, arena, path, &above))
            return false;
        if (cu_value_get(&above, "workspace")) {
            /* An absolute path would make reports differ from machine to machine. */
            *root = (Manifest){"the workspace's Cargo.toml", above};
            return true;
        }
    }
    return true;
}

bool cu_advise_on_manifest(CuContext *context, CuArena *arena, const char *path,
                           CuDiagnostics *diagnostics) {
    Manifest package = {.path = path};
    if (!cu_load_document(context, arena, path, &package.root))
        return false;
    if (!cu_value_get(&package.root, "package") && !cu_value_get(&package.root, "workspace"))
        return cu_fail(context, CU_EXIT_USAGE,
                       "%s has neither [package] nor [workspace]; give the program's Cargo.toml",
                       path);
    Manifest root = package;
    if (!find_root(context, arena, &root))
        return false;
    Review review = {arena, diagnostics};
    review_package(&review, &package);
    review_profile(&review, &root);
    return true;
}
