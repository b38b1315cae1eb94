/* The steps that install Solana's tools and build the programs. */
#include "project.h"
#include "workflow_steps.h"

#include <inttypes.h>

#define USUAL_WALLET "~/.config/solana/id.json"

typedef struct Version {
    CuText text; /* absent when it is not known, and then it counts as the newest */
    uint64_t major;
    uint64_t minor;
} Version;

/* The text goes into a shell command, so anything but a version is absent. */
static Version version_of(const CuValue *value) {
    Version version = {.text = cu_value_text(value)};
    cu_take(&version.text, "v");
    CuText rest = version.text;
    bool is_version = cu_is_made_of(rest, ".-") && cu_take_count(&rest, &version.major) &&
                      cu_take(&rest, ".") && cu_take_count(&rest, &version.minor);
    return is_version ? version : (Version){0};
}

static bool is_before(Version version, uint64_t major, uint64_t minor) {
    return version.text.length &&
           (version.major < major || (version.major == major && version.minor < minor));
}

static Version solana_version(const CuWorkflow *workflow, CuText folder) {
    Version version =
        version_of(cu_value_under(&workflow->anchor_toml, "toolchain.solana_version"));
    CuValue cargo_toml = cu_read_manifest(workflow->arena, folder, "Cargo.toml");
    return version.text.length
               ? version
               : version_of(cu_value_under(&cargo_toml, "workspace.metadata.cli.solana"));
}

static Version anchor_version(const CuWorkflow *workflow) {
    Version version =
        version_of(cu_value_under(&workflow->anchor_toml, "toolchain.anchor_version"));
    if (version.text.length)
        return version;
    CuValue lock = cu_read_manifest(workflow->arena, workflow->anchor_folder, "Cargo.lock");
    const CuValue *packages = cu_value_get(&lock, "package");
    for (size_t i = 0; cu_value_at(packages, i); i++)
        if (cu_is(cu_text_in(cu_value_at(packages, i), "name"), "anchor-lang"))
            version = version_of(cu_value_get(cu_value_at(packages, i), "version"));
    return version;
}

static void put_cache(CuWorkflow *workflow, CuText folder) {
    CuText target = cu_join(workflow->arena, folder, CU_TEXT("target"));
    cu_puts(&workflow->out,
            "\n      - uses: actions/cache@v5\n"
            "        with:\n"
            "          key: solana-${{ github.job }}-${{ hashFiles('**/Cargo.lock', "
            "'.github/workflows/cu-profiler*') }}\n"
            "          path: |\n"
            "            ~/.cargo\n"
            "            ~/.cache/solana\n");
    target = cu_path_from_root(workflow->arena, target);
    /* A folder of programs would outlive a program that a pull request removes. */
    if (cu_is_made_of(target, " _-./@+"))
        cu_printf(&workflow->out, "            %s/*\n            !%s/deploy\n", target.data,
                  target.data);
}

static void put_agave(CuWorkflow *workflow, Version version) {
    CuArena *arena = workflow->arena;
    if (!version.text.length)
        cu_put_unknown(
            workflow, CU_TEXT("Costs change with the compiler. Replace `stable` with your version, "
                              "and give cargo-build-sbf a --version."));
    /* From Agave 4.5 the installer has no `cargo build-sbf`. */
    CuText builder = CU_TEXT("");
    if (!version.text.length)
        builder = CU_TEXT("\ncargo install cargo-build-sbf --locked");
    else if (!is_before(version, 4, 5))
        builder = cu_format(
            arena, "\ncargo install cargo-build-sbf --locked --version '~%" PRIu64 ".%" PRIu64 "'",
            version.major, version.minor);
    cu_put_step(
        workflow, "Install Solana", (CuText){0},
        cu_format(
            arena,
            "sh -c \"$(curl -sSfL https://release.anza.xyz/%s%.*s/install)\"\n"
            "echo \"$HOME/.local/share/solana/install/active_release/bin\" >> \"$GITHUB_PATH\"%s",
            version.text.length ? "v" : "stable", CU_SHOW(version.text), builder.data));
}

bool cu_anchor_starts_node(const CuWorkflow *workflow) {
    if (!workflow->anchor_folder.data || !cu_contains(workflow->tools, "anchor test") ||
        cu_runs_any(workflow, "--skip-local-validator"))
        return false;
    const CuValue *skip = cu_value_get(&workflow->anchor_toml, "skip_local_validator");
    return !cu_is(cu_value_text(skip), "true") || is_before(anchor_version(workflow), 1, 1);
}

static void put_wallet(CuWorkflow *workflow) {
    CuText wallet = cu_value_text(cu_value_under(&workflow->anchor_toml, "provider.wallet"));
    wallet = cu_or(wallet, CU_TEXT(USUAL_WALLET));
    if (!cu_is_made_of(wallet, "~_-./") || cu_starts(wallet, "/")) {
        cu_put_unknown(workflow, CU_TEXT("The `wallet` of Anchor.toml is on no other machine. Give "
                                         "the tests one with --provider.wallet."));
        return;
    }
    cu_put_step(workflow, "Make a wallet, unless one is committed", workflow->anchor_folder,
                cu_format(workflow->arena,
                          "test -f %.*s || solana-keygen new --no-bip39-passphrase --silent "
                          "--outfile %.*s",
                          CU_SHOW(wallet), CU_SHOW(wallet)));
}

/* The build also writes the IDLs, which are not committed. */
static void put_anchor(CuWorkflow *workflow) {
    Version version = anchor_version(workflow);
    if (!version.text.length)
        cu_put_unknown(
            workflow,
            CU_TEXT("The project names no version of Anchor. Give yours as --tag vX.Y.Z."));
    cu_put_step(workflow, "Install Anchor", (CuText){0},
                cu_format(workflow->arena,
                          "sudo apt-get update && sudo apt-get install --yes libudev-dev\n"
                          "cargo install anchor-cli --locked --git "
                          "https://github.com/solana-foundation/anchor%s%.*s",
                          version.text.length ? " --tag v" : "", CU_SHOW(version.text)));
    put_wallet(workflow);
    /* A fresh checkout has new deploy keys, which Anchor 1.0 refuses for declare_id!. */
    cu_put_step(workflow, "Build the programs", workflow->anchor_folder,
                cu_text(is_before(version, 1, 0) ? "anchor build" : "anchor build --ignore-keys"));
}

/* From 1.0, Anchor starts Surfpool whatever its test script is. */
static bool needs_surfpool(const CuWorkflow *workflow) {
    return cu_runs_any(workflow, "surfpool") ||
           (cu_anchor_starts_node(workflow) && !is_before(anchor_version(workflow), 1, 0) &&
            !cu_runs_any(workflow, "legacy"));
}

static void put_test_tools(CuWorkflow *workflow) {
    if (needs_surfpool(workflow))
        cu_put_step(workflow, "Install Surfpool", (CuText){0},
                    CU_TEXT("curl -sSfL https://run.surfpool.run/ | bash\n"
                            "echo \"$HOME/.local/bin\" >> \"$GITHUB_PATH\""));
    if (cu_runs_any(workflow, "nextest"))
        cu_put_step(workflow, "Install nextest", (CuText){0},
                    CU_TEXT("cargo install cargo-nextest --locked"));
    if (cu_runs_any(workflow, "just"))
        cu_put_step(workflow, "Install just", (CuText){0}, CU_TEXT("cargo install just --locked"));
}

bool cu_put_solana(CuWorkflow *workflow) {
    CuText folder = workflow->anchor_folder.data ? workflow->anchor_folder
                                                 : cu_find_cargo_workspace(workflow->arena);
    if (folder.data) {
        put_cache(workflow, folder);
        put_agave(workflow, solana_version(workflow, folder));
    }
    put_test_tools(workflow);
    if (workflow->anchor_folder.data)
        put_anchor(workflow);
    else if (folder.data)
        cu_put_step(workflow, "Build the programs", folder, CU_TEXT("cargo build-sbf"));
    return folder.data != NULL;
}
