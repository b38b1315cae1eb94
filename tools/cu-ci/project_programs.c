/* These files are only hints, so one that cannot be read is passed over. */
#include "base/codec.h"
#include "cli/config_options.h"
#include "cu-tree/tree.h"
#include "data/value.h"
#include "inputs.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "model/address.h"
#include "project.h"

static const char *const crate_patterns[] = {"Cargo.toml", "*/Cargo.toml", "programs/*/Cargo.toml",
                                             "crates/*/Cargo.toml"};
static const char *const idl_patterns[] = {
    "target/idl/*.json", "idl/*.json",          "idls/*.json",  "idl.json",
    "*/idl.json",        "programs/*/idl.json", "*/idl/*.json", "*/idls/*.json"};

static void add_label(CuArena *arena, CuPairs *labels, CuText address, CuText name) {
    if (name.length && cu_is_base58_of(address, CU_ADDRESS_BYTES) &&
        !cu_pairs_get(labels, address).data)
        *CU_APPEND(arena, *labels) = (CuPair){cu_copy(arena, address), cu_copy(arena, name)};
}

/* [programs.CLUSTER] NAME = "ADDRESS", or a table with `address`. */
static void label_from_anchor(CuArena *arena, CuPairs *labels, CuText folder) {
    CuValue root = cu_read_manifest(arena, folder, "Anchor.toml");
    const CuValue *clusters = cu_value_get(&root, "programs");
    for (size_t i = 0; clusters && i < clusters->items.count; i++)
        CU_EACH (const CuValue, program, clusters->items.items[i].items) {
            CuText address = cu_text_in(program, "address");
            add_label(arena, labels, cu_or(address, cu_value_text(program)), program->key);
        }
}

/* As cargo names the crate's .so file. */
static CuText library_name(CuArena *arena, const CuValue *manifest) {
    CuText name = cu_or(cu_text_in(cu_value_get(manifest, "lib"), "name"),
                        cu_text_in(cu_value_get(manifest, "package"), "name"));
    char *copy = (char *)cu_copy(arena, name).data;
    for (size_t i = 0; copy && i < name.length; i++)
        if (copy[i] == '-')
            copy[i] = '_';
    return (CuText){copy, name.length};
}

static void label_from_crate(CuArena *arena, CuPairs *labels, CuText manifest_path) {
    CuContext ignored = {0};
    CuValue manifest;
    CuText source;
    CuText folder = manifest_path;
    cu_take_suffix(&folder, "Cargo.toml");
    if (!cu_load_document(&ignored, arena, manifest_path.data, &manifest) ||
        !cu_read_text_file(&ignored, arena, cu_join(arena, folder, CU_TEXT("src/lib.rs")).data,
                           CU_MAX_DOCUMENT_BYTES, &source))
        return;
    while (source.length) {
        CuText line = cu_take_until(&source, '\n');
        /* An indented one belongs to a module that stands for another program. */
        if (!line.length || cu_is_space(line.data[0]) || cu_starts(line, "//") ||
            !cu_contains(line, "declare_id!"))
            continue;
        cu_take_until(&line, '"');
        add_label(arena, labels, cu_take_until(&line, '"'), library_name(arena, &manifest));
    }
}

static void label_from_deploy_key(CuArena *arena, CuPairs *labels, CuText path) {
    CuText name = cu_path_stem(path);
    cu_take_suffix(&name, "-keypair");
    add_label(arena, labels, cu_read_keypair_address(arena, path.data), name);
}

static CuTexts matches_in(CuArena *arena, CuText folder, const char *pattern) {
    return cu_matching_paths(arena, cu_join(arena, folder, cu_text(pattern)).data);
}

static void label_from_folder(CuArena *arena, CuPairs *labels, CuText folder) {
    label_from_anchor(arena, labels, folder);
    for (size_t i = 0; i < CU_LENGTH(crate_patterns); i++) {
        CuTexts manifests = matches_in(arena, folder, crate_patterns[i]);
        CU_EACH (const CuText, path, manifests)
            label_from_crate(arena, labels, *path);
    }
    CuTexts keys = matches_in(arena, folder, "target/deploy/*-keypair.json");
    CU_EACH (const CuText, path, keys)
        label_from_deploy_key(arena, labels, *path);
}

void cu_find_labels(CuArena *arena, CuPairs *labels) {
    CuTexts folders = cu_folders_up_to_root(arena);
    CU_EACH (const CuText, folder, folders)
        label_from_folder(arena, labels, *folder);
}

static bool is_idl(CuContext *context, CuText path) {
    CuContext trial = {0};
    CuStage sink = {.context = &trial};
    CuTreeSettings settings = {.idls = {&path, 1, 1}, .config = &(CuConfig){0}};
    CuStage *tree = cu_tree_create(&settings, &sink);
    if (!tree) {
        cu_note(context, CU_NOTE, "passing over %s: %s", path.data, trial.message);
        return false;
    }
    tree->destroy(tree);
    return true;
}

/* The first place that has any is taken, since the others tend to hold copies. */
CuTexts cu_find_idls(CuContext *context, CuArena *arena) {
    CuTexts idls = {0};
    CuTexts folders = cu_folders_up_to_root(arena);
    CU_EACH (const CuText, folder, folders)
        for (size_t i = 0; !idls.count && i < CU_LENGTH(idl_patterns); i++) {
            CuTexts paths = matches_in(arena, *folder, idl_patterns[i]);
            CU_EACH (const CuText, path, paths)
                if (is_idl(context, *path))
                    *CU_APPEND(arena, idls) = *path;
        }
    return idls;
}

static bool reads_kept_capture(const CuInvocation *invocation, const CuConfig *config) {
    CU_EACH (const CuText, path, invocation->operands)
        if (cu_ends(*path, CU_KEPT_CAPTURE))
            return true;
    return !invocation->operands.count && !config->inputs.count && cu_file_exists(CU_KEPT_CAPTURE);
}

void cu_add_project_names(CuInvocation *invocation) {
    CuArena *arena = invocation->arena;
    CuConfigSettings *settings = cu_settings(invocation, &cu_config_options);
    const CuTreeSettings *tree = cu_settings(invocation, &cu_tree_options);
    CuConfig *config = CU_NEW(arena, CuConfig);
    *config = *settings->loaded;
    cu_find_labels(arena, &config->program_labels);
    if (!config->anchor.idl.count && !tree->idls.count)
        config->anchor.idl = cu_find_idls(invocation->context, arena);
    settings->loaded = config;
}

void cu_name_project_programs(CuInvocation *invocation) {
    if (reads_kept_capture(invocation, cu_config(invocation)))
        cu_add_project_names(invocation);
}
