#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"

/* Node stopped shipping Corepack with version 25. */
#define COREPACK "npm install --global --force corepack && corepack enable"

static const struct Lock {
    const char *file;
    CuPackageManager manager;
} locks[] = {
    {"pnpm-lock.yaml", {"pnpm", COREPACK, "pnpm install --frozen-lockfile", {0}}},
    {"yarn.lock", {"yarn", COREPACK, "yarn install --frozen-lockfile", {0}}},
    {"package-lock.json", {"npm", NULL, "npm ci", {0}}},
    /* npm still runs a Bun project's scripts, since `bun test` cannot be recorded. */
    {"bun.lock", {"npm", "npm install --global bun", "bun install --frozen-lockfile", {0}}},
    {"bun.lockb", {"npm", "npm install --global bun", "bun install --frozen-lockfile", {0}}},
};

static const CuPackageManager without_lock[] = {
    {"pnpm", COREPACK, "pnpm install", {0}},
    {"yarn", COREPACK, "yarn install", {0}},
    {"npm", NULL, "npm install", {0}},
};

CuText cu_find_above(CuArena *arena, const char *name) {
    CuTexts folders = cu_folders_up_to_root(arena);
    CU_EACH (const CuText, folder, folders)
        if (cu_file_exists(cu_join(arena, *folder, cu_text(name)).data))
            return *folder;
    return (CuText){0};
}

CuValue cu_read_manifest(CuArena *arena, CuText folder, const char *name) {
    CuContext ignored = {0};
    CuValue root = {0};
    CuText text = {0};
    const char *path = cu_join(arena, folder, cu_text(name)).data;
    if (!folder.data || !cu_read_text_file(&ignored, arena, path, CU_MAX_DOCUMENT_BYTES, &text))
        return root;
    bool ok = cu_syntax_of(path) == CU_SYNTAX_JSON
                  ? cu_parse_json(&ignored, arena, text, path, CU_EXIT_USAGE, &root)
                  : cu_parse_toml(&ignored, arena, text, path, &root);
    return ok ? root : (CuValue){0};
}

const CuValue *cu_value_under(const CuValue *map, const char *path) {
    for (CuText keys = cu_text(path); map && keys.length;) {
        CuText key = cu_take_until(&keys, '.');
        const CuValue *found = NULL;
        CU_EACH (const CuValue, member, map->items)
            found = cu_equal(member->key, key) ? member : found;
        map = found;
    }
    return map;
}

/* A lock file further up is this package's only if the package is part of that workspace. */
static bool is_workspace(CuArena *arena, CuText folder) {
    CuValue package = cu_read_manifest(arena, folder, "package.json");
    return cu_value_get(&package, "workspaces") ||
           cu_file_exists(cu_join(arena, folder, CU_TEXT("pnpm-workspace.yaml")).data);
}

CuPackageManager cu_find_package_manager(CuArena *arena) {
    CuText home = cu_find_above(arena, "package.json");
    CuValue package = cu_read_manifest(arena, home, "package.json");
    CuText wanted = cu_text_in(&package, "packageManager");
    wanted = cu_take_until(&wanted, '@');
    CuTexts folders = cu_folders_up_to_root(arena);
    CU_EACH (const CuText, folder, folders) {
        bool applies =
            home.data && (folder->length == home.length ||
                          (folder->length > home.length && is_workspace(arena, *folder)));
        for (size_t i = 0; applies && i < CU_LENGTH(locks); i++) {
            CuPackageManager manager = locks[i].manager;
            manager.folder = *folder;
            if ((!wanted.length || cu_is(wanted, manager.name) || cu_is(wanted, "bun")) &&
                cu_file_exists(cu_join(arena, *folder, cu_text(locks[i].file)).data))
                return manager;
        }
    }
    size_t i = 0;
    while (i + 1 < CU_LENGTH(without_lock) && !cu_is(wanted, without_lock[i].name))
        i++;
    CuPackageManager manager = without_lock[i];
    manager.folder = home;
    return manager;
}
