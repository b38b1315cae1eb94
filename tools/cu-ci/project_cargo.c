/* How a Cargo project's tests come by its programs. */
#include "io/output.h"
#include "io/paths.h"
#include "project.h"

#include <stdlib.h>

/* What the crates of the current folder have between them. */
typedef struct Crates {
    bool use_mollusk;
    bool use_program_test;
    bool have_program;
    bool have_sbf_feature;   /* `test-sbf`, which `cargo test-sbf` turns on */
    bool have_skipped_tests; /* in a crate that `cargo test-sbf` would not run */
} Crates;

static bool depends_on(const CuValue *manifest, const char *part_of_name) {
    static const char *const tables[] = {"dependencies", "dev-dependencies"};
    for (size_t i = 0; i < CU_LENGTH(tables); i++) {
        const CuValue *table = cu_value_get(manifest, tables[i]);
        for (size_t k = 0; table && k < table->items.count; k++) {
            const CuValue *crate = &table->items.items[k];
            if (cu_contains(cu_or(cu_text_in(crate, "package"), crate->key), part_of_name))
                return true;
        }
    }
    return false;
}

static bool is_program(const CuValue *manifest) {
    const CuValue *types = cu_value_under(manifest, "lib.crate-type");
    for (size_t i = 0; cu_value_at(types, i); i++)
        if (cu_is(cu_value_text(cu_value_at(types, i)), "cdylib"))
            return true;
    return false;
}

static void add_crate(Crates *crates, const CuValue *manifest, bool is_skipped) {
    bool mollusk = depends_on(manifest, "mollusk");
    bool program_test = depends_on(manifest, "solana-program-test");
    crates->use_mollusk |= mollusk;
    crates->use_program_test |= program_test;
    crates->have_program |= is_program(manifest);
    crates->have_sbf_feature |= cu_value_under(manifest, "features.test-sbf") != NULL;
    crates->have_skipped_tests |=
        is_skipped && (mollusk || program_test || depends_on(manifest, "litesvm"));
}

/* `cargo test-sbf` runs the root package or, when there is none, each member that is a program. */
static Crates read_crates(CuArena *arena, const CuValue *root) {
    Crates crates = {0};
    bool has_root_package = cu_value_get(root, "package") != NULL;
    add_crate(&crates, root, !is_program(root));
    const CuValue *members = cu_value_under(root, "workspace.members");
    for (size_t i = 0; cu_value_at(members, i); i++) {
        CuText pattern = cu_copy(arena, cu_value_text(cu_value_at(members, i)));
        CuTexts folders = pattern.length ? cu_matching_paths(arena, pattern.data) : (CuTexts){0};
        CU_EACH (const CuText, folder, folders) {
            CuValue member = cu_read_manifest(arena, *folder, "/Cargo.toml");
            if (!cu_is(*folder, "."))
                add_crate(&crates, &member, has_root_package || !is_program(&member));
        }
    }
    return crates;
}

CuText cu_find_cargo_workspace(CuArena *arena) {
    CuTexts folders = cu_folders_up_to_root(arena);
    CU_EACH (const CuText, folder, folders) {
        CuValue manifest = cu_read_manifest(arena, *folder, "Cargo.toml");
        if (cu_value_get(&manifest, "workspace"))
            return *folder;
    }
    return cu_find_above(arena, "Cargo.toml");
}

/* Plain `cargo test` does not build the programs, so it could measure old ones. */
CuText cu_cargo_test_line(CuArena *arena) {
    CuValue root = cu_read_manifest(arena, CU_TEXT(""), "Cargo.toml");
    Crates crates = read_crates(arena, &root);
    bool has_toolchain = cu_find_on_path(arena, "cargo-test-sbf").data != NULL;
    if (has_toolchain && !crates.have_skipped_tests)
        return CU_TEXT("cargo test-sbf");
    CuText workspace = cu_or(cu_find_cargo_workspace(arena), CU_TEXT(""));
    /* Cargo then takes the root package alone. */
    bool has_both = cu_value_get(&root, "package") && cu_value_under(&root, "workspace.members");
    CuText build = CU_TEXT("");
    if (has_toolchain && crates.have_program)
        build = cu_format(arena, "cargo build-sbf%s && ", has_both ? " --workspace" : "");
    else if (has_toolchain && workspace.length)
        build = cu_format(arena, "(cd %s && cargo build-sbf) && ", workspace.data);
    CuText out_dir = CU_TEXT("");
    if (crates.use_program_test && (build.length || crates.use_mollusk))
        out_dir = cu_format(
            arena, "SBF_OUT_DIR=\"${SBF_OUT_DIR:-${CARGO_TARGET_DIR:-$PWD/%starget}/deploy}\" ",
            workspace.data);
    bool has_default_members = has_both || cu_value_under(&root, "workspace.default-members");
    return cu_format(arena, "%s%scargo test%s%s", build.data, out_dir.data,
                     has_default_members && crates.have_skipped_tests ? " --workspace" : "",
                     crates.have_sbf_feature ? " --features test-sbf" : "");
}

/* solana-program-test takes the variable as an order to run no native code, so it is left alone. */
void cu_point_mollusk_at_builds(CuArena *arena) {
    CuValue root = cu_read_manifest(arena, CU_TEXT(""), "Cargo.toml");
    Crates crates = read_crates(arena, &root);
    if (!crates.use_mollusk || crates.use_program_test || getenv("BPF_OUT_DIR"))
        return;
    CuText workspace = cu_join(arena, CU_TEXT("./"), cu_find_cargo_workspace(arena));
    CuText target = cu_text(getenv("CARGO_TARGET_DIR"));
    if (!cu_starts(target, "/"))
        target = cu_format(arena, "%.*s/%s",
                           CU_SHOW(cu_resolve_path(arena, target.length ? "." : workspace.data)),
                           target.length ? target.data : "target");
    setenv("SBF_OUT_DIR", cu_join(arena, target, CU_TEXT("/deploy")).data, false);
}
