#include "patches.h"

#include "base/map.h"

/* Each file of hooks/, by its name without `.rs`. */
static const CuPair hooks[] = {
#include "rust_hooks.inc"
};

CuText cu_hook_source(CuText module) {
    for (size_t i = 0; i < CU_LENGTH(hooks); i++)
        if (cu_equal(hooks[i].key, module))
            return hooks[i].value;
    return (CuText){0};
}

CuPair cu_patch_stamp(CuArena *arena, const CuCrate *crate) {
    uint64_t hash = cu_hash(cu_text(crate->loss), 0);
    for (CuText modules = cu_text(crate->modules); modules.length;)
        hash = cu_hash(cu_hook_source(cu_take_word(&modules)), hash);
    for (const CuPatch *patch = crate->patches; patch->anchor; patch++)
        hash = cu_hash(cu_text(patch->replacement), cu_hash(cu_text(patch->anchor), hash));
    CuText name = cu_format(arena, "CU_RECORD_PATCH_%s_%u", crate->name, crate->from);
    for (char *dash = strchr(name.data, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    return (CuPair){name, cu_hash_text(arena, hash)};
}
