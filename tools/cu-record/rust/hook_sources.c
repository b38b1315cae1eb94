#include "patches.h"

#include "base/map.h"

static const unsigned char banks_rs[] = {
#include "hooks/banks.rs.inc"
};
static const unsigned char call_rs[] = {
#include "hooks/call.rs.inc"
};
static const unsigned char encode_rs[] = {
#include "hooks/encode.rs.inc"
};
static const unsigned char litesvm_rs[] = {
#include "hooks/litesvm.rs.inc"
};
static const unsigned char mollusk_rs[] = {
#include "hooks/mollusk.rs.inc"
};
static const unsigned char origin_rs[] = {
#include "hooks/origin.rs.inc"
};
static const unsigned char remote_rs[] = {
#include "hooks/remote.rs.inc"
};
static const unsigned char seed_rs[] = {
#include "hooks/seed.rs.inc"
};
static const unsigned char spool_rs[] = {
#include "hooks/spool.rs.inc"
};
static const unsigned char start_rs[] = {
#include "hooks/start.rs.inc"
};
static const unsigned char trace_rs[] = {
#include "hooks/trace.rs.inc"
};
static const unsigned char unpatched_rs[] = {
#include "hooks/unpatched.rs.inc"
};

#define HOOK(name)                                                                                 \
    {                                                                                              \
        CU_LITERAL(#name), {                                                                       \
            (const char *)name##_rs, sizeof name##_rs                                              \
        }                                                                                          \
    }

static const CuPair hooks[] = {HOOK(banks),   HOOK(call),   HOOK(encode), HOOK(litesvm),
                               HOOK(mollusk), HOOK(origin), HOOK(remote), HOOK(seed),
                               HOOK(spool),   HOOK(start),  HOOK(trace),  HOOK(unpatched)};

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
