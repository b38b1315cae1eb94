#include "workflow.h"

#include "data/value.h"
#include "io/input.h"
#include "io/output.h"
#include "project.h"

#define PACKAGED_ACTION "./node_modules/cu-tools"
#define VENDORED_ACTION "./.github/actions/cu-tools"

static const char opening[] =
    "name: Compute units\n"
    "\n"
    "on:\n"
    "  pull_request:\n"
    "  push: # for the history, and for the caches that pull requests reuse\n"
    "    branches: [main, master]\n"
    "\n"
    "permissions:\n"
    "  contents: read\n"
    "  pull-requests: write # for the comment\n"
    "\n"
    "jobs:\n"
    "  compute-units:\n"
    "    runs-on: ubuntu-latest\n"
    "    steps:\n"
    "      - uses: actions/checkout@v5\n"
    "        with:\n"
    "          submodules: true\n";

typedef struct Workflow {
    CuArena *arena;
    CuBuffer out;
    /* Each is empty when the project has no such file. */
    CuValue anchor_toml;
    CuValue cargo_toml;
    CuValue cargo_lock;
    CuValue package_json;
} Workflow;

/* The first whose lock file is there installs the packages. */
static const struct PackageManager {
    const char *lock_file;
    const char *install;
} package_managers[] = {
    {"pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"},
    {"yarn.lock", "corepack enable && yarn install --frozen-lockfile"},
    {"package-lock.json", "npm ci"},
    {"package.json", "npm install"},
};

static bool is_made_of(CuText text, const char *punctuation) {
    for (size_t i = 0; i < text.length; i++)
        if (!cu_is_alnum(text.data[i]) && !(text.data[i] && strchr(punctuation, text.data[i])))
            return false;
    return text.length > 0;
}

static bool is_action(CuText action) {
    if (!is_made_of(action, "-_./@+"))
        return false;
    if (cu_starts(action, "./"))
        return true;
    CuText repository = cu_take_until(&action, '@');
    CuText owner = cu_take_until(&repository, '/');
    return owner.length && cu_is_alnum(owner.data[0]) && repository.length && action.length;
}

static bool read_manifest(CuContext *context, CuArena *arena, const char *path, CuValue *root) {
    return !cu_file_exists(path) || cu_load_document(context, arena, path, root);
}

/* It goes into a shell command, so anything but a version is absent. */
static CuText version_in(const CuValue *table, const char *key) {
    CuText version = cu_value_text(cu_value_get(table, key));
    cu_take(&version, "v");
    return is_made_of(version, ".-") && cu_is_digit(version.data[0]) ? version : (CuText){0};
}

static CuText solana_version(const Workflow *workflow) {
    const CuValue *metadata =
        cu_value_get(cu_value_get(&workflow->cargo_toml, "workspace"), "metadata");
    return cu_or(version_in(cu_value_get(&workflow->anchor_toml, "toolchain"), "solana_version"),
                 version_in(cu_value_get(metadata, "cli"), "solana"));
}

static CuText anchor_version(const Workflow *workflow) {
    CuText version =
        version_in(cu_value_get(&workflow->anchor_toml, "toolchain"), "anchor_version");
    const CuValue *packages = cu_value_get(&workflow->cargo_lock, "package");
    for (size_t i = 0; !version.length && cu_value_at(packages, i); i++)
        if (cu_is(cu_value_text(cu_value_get(cu_value_at(packages, i), "name")), "anchor-lang"))
            version = version_in(cu_value_at(packages, i), "version");
    return version;
}

static void put_step(Workflow *workflow, const char *name, CuText script) {
    cu_printf(&workflow->out, "\n      - name: %s\n        run: |\n", name);
    while (script.length) {
        CuText line = cu_take_until(&script, '\n');
        cu_printf(&workflow->out, "          %.*s\n", CU_SHOW(line));
    }
}

static void put_node(Workflow *workflow) {
    cu_printf(&workflow->out,
              "\n      - uses: actions/setup-node@v6\n        with:\n          %s\n",
              cu_file_exists(".nvmrc") ? "node-version-file: .nvmrc" : "node-version: 22");
    const struct PackageManager *manager = package_managers;
    while (manager < &package_managers[CU_LENGTH(package_managers) - 1] &&
           !cu_file_exists(manager->lock_file))
        manager++;
    put_step(workflow, "Install the npm packages", cu_text(manager->install));
}

static void put_solana(Workflow *workflow) {
    CuText version = solana_version(workflow);
    cu_puts(&workflow->out,
            "\n      - uses: actions/cache@v5\n"
            "        with:\n"
            "          path: |\n"
            "            ~/.cargo\n"
            "            ~/.cache/solana\n"
            "            target\n"
            "          key: solana-${{ hashFiles('Cargo.lock', '" CU_WORKFLOW_PATH "') }}\n");
    put_step(
        workflow, "Install Solana",
        cu_format(
            workflow->arena,
            "%ssh -c \"$(curl -sSfL https://release.anza.xyz/%s%.*s/install)\"\n"
            "echo \"$HOME/.local/share/solana/install/active_release/bin\" >> \"$GITHUB_PATH\"",
            version.length ? ""
                           : "# Costs change with the compiler: replace `stable` with the version "
                             "that you use.\n",
            version.length ? "v" : "stable", CU_SHOW(version)));
}

/* The build also writes the IDLs, which are not committed. */
static void put_anchor(Workflow *workflow) {
    CuText version = anchor_version(workflow);
    bool before_1_0 = cu_starts(version, "0.");
    put_step(workflow, "Install Anchor",
             cu_format(workflow->arena,
                       "cargo install anchor-cli --locked --git "
                       "https://github.com/solana-foundation/anchor%s%.*s\n"
                       "solana-keygen new --no-bip39-passphrase --silent",
                       version.length ? " --tag v" : "", CU_SHOW(version)));
    CuText script =
        cu_value_text(cu_value_get(cu_value_get(&workflow->anchor_toml, "scripts"), "test"));
    if (!before_1_0 && !cu_starts(script, "cargo "))
        put_step(workflow, "Install Surfpool, which Anchor starts for these tests",
                 CU_TEXT("curl -sSfL https://run.surfpool.run/ | bash\n"
                         "echo \"$HOME/.local/bin\" >> \"$GITHUB_PATH\""));
    /* A fresh checkout has new deploy keys, which Anchor 1.0 refuses for declare_id!. */
    put_step(workflow, "Build the programs",
             cu_text(before_1_0 ? "anchor build" : "anchor build --ignore-keys"));
}

static void put_build(Workflow *workflow) {
    if (workflow->package_json.items.count)
        put_node(workflow);
    if (workflow->anchor_toml.items.count) {
        put_solana(workflow);
        put_anchor(workflow);
    } else if (workflow->cargo_toml.items.count) {
        put_solana(workflow);
        put_step(workflow, "Build the programs", CU_TEXT("cargo build-sbf"));
    } else if (cu_value_get(cu_value_get(&workflow->package_json, "scripts"), "build")) {
        put_step(workflow, "Build", CU_TEXT("npm run build"));
    } else {
        cu_puts(&workflow->out,
                "\n      # Add the steps that build the programs which the tests load.\n");
    }
}

/* The config stays the one place that holds a configured command. */
static void put_test_input(Workflow *workflow) {
    CuContext quiet = {0};
    const CuConfig *config = cu_load_config(&quiet, workflow->arena, NULL);
    CuTexts command = {0};
    if (config && config->test.command.count) {
        cu_puts(&workflow->out, "command: test # runs the config's test.command");
    } else if (cu_find_test_command(&quiet, workflow->arena, &command)) {
        cu_puts(&workflow->out, "test:");
        CU_EACH (const CuText, word, command)
            cu_printf(&workflow->out, " %.*s", CU_SHOW(*word));
    } else {
        cu_puts(&workflow->out, "command: test # no test command was found: replace this line with "
                                "`test: YOUR COMMAND`");
    }
}

static void put_gate(Workflow *workflow, CuText action) {
    CuBuffer *out = &workflow->out;
    cu_puts(out, "\n      - name: cu-ci test\n");
    if (cu_is(action, VENDORED_ACTION))
        cu_puts(
            out,
            "        # Put cu-tools there with: git submodule add URL .github/actions/cu-tools\n");
    cu_printf(out, "        uses: %.*s\n        with:\n          ", CU_SHOW(action));
    put_test_input(workflow);
    cu_puts(out, "\n          baseline: " CU_DEFAULT_BASELINE
                 " # commit what `cu-ci baseline save` writes\n"
                 "          comment: true\n"
                 "          history: true\n");
}

static CuText default_action(CuContext *context, const CuValue *package_json) {
    if (cu_value_get(cu_value_get(package_json, "devDependencies"), "cu-tools") ||
        cu_value_get(cu_value_get(package_json, "dependencies"), "cu-tools"))
        return CU_TEXT(PACKAGED_ACTION);
    if (!cu_file_exists(VENDORED_ACTION "/action.yml"))
        cu_note(context, CU_NOTE,
                "the workflow needs cu-tools at " VENDORED_ACTION
                ": add it as a git submodule, name its repository with --action, or add its npm "
                "packages to the project and run this again");
    return CU_TEXT(VENDORED_ACTION);
}

bool cu_check_action(CuContext *context, CuText action) {
    return !action.data || is_action(action) ||
           cu_fail(context, CU_EXIT_USAGE,
                   "--action must be OWNER/REPO@REF, or a path that begins with ./, not `%.*s`",
                   CU_SHOW(action));
}

bool cu_make_workflow(CuContext *context, CuArena *arena, CuText action, CuText *text) {
    Workflow workflow = {.arena = arena};
    CuText lock = {0};
    if (!read_manifest(context, arena, "Anchor.toml", &workflow.anchor_toml) ||
        !read_manifest(context, arena, "Cargo.toml", &workflow.cargo_toml) ||
        !read_manifest(context, arena, "package.json", &workflow.package_json) ||
        (cu_file_exists("Cargo.lock") &&
         !(cu_read_text_file(context, arena, "Cargo.lock", CU_MAX_DOCUMENT_BYTES, &lock) &&
           cu_parse_toml(context, arena, lock, "Cargo.lock", &workflow.cargo_lock))))
        return false;
    cu_puts(&workflow.out, opening);
    put_build(&workflow);
    put_gate(&workflow, action.data ? action : default_action(context, &workflow.package_json));
    *text = cu_copy(arena, cu_buffer_text(&workflow.out));
    cu_buffer_free(&workflow.out);
    return true;
}
