#include "data/value.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"

/* Each leaves `line` absent when its file names no tests. */
typedef bool Finder(CuContext *context, CuArena *arena, const CuValue *file, CuText *line);

static bool from_anchor(CuContext *context, CuArena *arena, const CuValue *file, CuText *line) {
    (void)arena;
    CuText cluster = cu_value_text(cu_value_get(cu_value_get(file, "provider"), "cluster"));
    bool is_local = !cluster.length || cu_equal_ignoring_case(cluster, CU_TEXT("localnet")) ||
                    cu_starts(cluster, "http://127.0.0.1") ||
                    cu_starts(cluster, "http://localhost");
    if (!is_local)
        return cu_fail(context, CU_EXIT_USAGE,
                       "the cluster in Anchor.toml is not local, and `anchor test` would deploy "
                       "there; run `cu-ci test -- anchor test --provider.cluster localnet`");
    *line = CU_TEXT("anchor test");
    return true;
}

static bool from_package(CuContext *context, CuArena *arena, const CuValue *file, CuText *line) {
    (void)context;
    CuText script = cu_value_text(cu_value_get(cu_value_get(file, "scripts"), "test"));
    if (!script.length || cu_contains(script, "no test specified"))
        return true;
    CuText manager = cu_value_text(cu_value_get(file, "packageManager"));
    const char *program = "npm";
    if (cu_starts(manager, "pnpm@") || cu_file_exists("pnpm-lock.yaml"))
        program = "pnpm";
    else if (cu_starts(manager, "yarn@") || cu_file_exists("yarn.lock"))
        program = "yarn";
    *line = cu_format(arena, "%s test", cu_find_on_path(arena, program).data ? program : "npm");
    return true;
}

/* Plain `cargo test` does not build the program, so it may measure an old one. */
static bool from_cargo(CuContext *context, CuArena *arena, const CuValue *file, CuText *line) {
    (void)context;
    (void)file;
    *line =
        cu_text(cu_find_on_path(arena, "cargo-test-sbf").data ? "cargo test-sbf" : "cargo test");
    return true;
}

static const struct Manifest {
    const char *path;
    Finder *find;
    bool is_read; /* else it is enough that the file is there */
} manifests[] = {
    {"Anchor.toml", from_anchor, true},
    {"package.json", from_package, true},
    {"Cargo.toml", from_cargo, false},
};

bool cu_find_test_command(CuContext *context, CuArena *arena, CuTexts *command) {
    for (size_t i = 0; i < CU_LENGTH(manifests); i++) {
        const struct Manifest *manifest = &manifests[i];
        CuValue file = {0};
        CuText line = {0};
        if (!cu_file_exists(manifest->path))
            continue;
        if ((manifest->is_read && !cu_load_document(context, arena, manifest->path, &file)) ||
            !manifest->find(context, arena, &file, &line))
            return false;
        if (!line.length)
            continue;
        cu_note(context, CU_NOTE, "running `%s`, chosen from %s", line.data, manifest->path);
        while (line.length)
            *CU_APPEND(arena, *command) = cu_copy(arena, cu_take_word(&line));
        return true;
    }
    return cu_fail(context, CU_EXIT_USAGE,
                   "no test command was given, and this folder has no Anchor.toml, no Cargo.toml "
                   "and no package.json with a test script; run `cu-ci test -- COMMAND`, or set "
                   "`test.command` in the config");
}
