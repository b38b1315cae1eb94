/* The steps that install Node.js and the project's packages. */
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"
#include "workflow_steps.h"

/* A script or a Makefile may run anything, so there a package.json decides. */
bool cu_needs_node(const CuWorkflow *workflow) {
    CuText runtime = cu_pairs_get(&workflow->recording->provenance, CU_TEXT("runtime"));
    if (cu_runs_any(workflow, "node npm npx yarn pnpm node_modules mocha ts-mocha jest vitest ava "
                              "tsx ts-node turbo") ||
        cu_contains(runtime, "bankrun"))
        return true;
    return !cu_runs_any(workflow, "cargo") && cu_file_exists("package.json");
}

static bool pins_node(CuArena *arena, CuText path) {
    CuText text = {0};
    return cu_read_text_file(&(CuContext){0}, arena, path.data, CU_MAX_DOCUMENT_BYTES, &text) &&
           (!cu_ends(path, ".tool-versions") || cu_contains(text, "node"));
}

/* The nearest folder that says anything decides, and in it a file of its own comes first. */
static CuPair find_version(CuArena *arena) {
    static const char *const files[] = {".nvmrc", ".node-version", ".tool-versions"};
    CuTexts folders = cu_folders_up_to_root(arena);
    CU_EACH (const CuText, folder, folders) {
        for (size_t i = 0; i < CU_LENGTH(files); i++) {
            CuText path = cu_join(arena, *folder, cu_text(files[i]));
            if (pins_node(arena, path))
                return (CuPair){CU_TEXT("node-version-file"), cu_path_from_root(arena, path)};
        }
        CuValue package = cu_read_manifest(arena, *folder, "package.json");
        CuText range = cu_or(cu_value_text(cu_value_under(&package, "volta.node")),
                             cu_value_text(cu_value_under(&package, "engines.node")));
        if (cu_is_made_of(range, " .-^~<>=|*"))
            return (CuPair){CU_TEXT("node-version"), range};
    }
    return (CuPair){0};
}

void cu_put_node(CuWorkflow *workflow) {
    CuArena *arena = workflow->arena;
    CuPair version = find_version(arena);
    if (!version.key.data) {
        cu_put_unknown(workflow, CU_TEXT("The project names no version of Node. Put yours here."));
        version = (CuPair){CU_TEXT("node-version"), CU_TEXT("lts/*")};
    }
    cu_puts(&workflow->out, "\n      - uses: actions/setup-node@v6\n        with:\n          ");
    cu_put_setting(workflow, version.key.data, version.value);
    CuPackageManager manager = cu_find_package_manager(arena);
    if (manager.folder.data)
        cu_put_step(workflow, "Install the npm packages", manager.folder,
                    cu_format(arena, "%s%s%s", manager.setup ? manager.setup : "",
                              manager.setup ? "\n" : "", manager.install));
}
