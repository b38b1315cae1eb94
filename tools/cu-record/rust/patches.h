/* What is changed in which crate. */
#ifndef CU_RECORD_RUST_PATCHES_H
#define CU_RECORD_RUST_PATCHES_H

#include "base/arena.h"

/* What a hook can do without, when this compiler or this version of a crate does not offer it. */
typedef enum CuHookFeature {
    CU_HOOK_TRACING = 1,
    CU_HOOK_THREADS = 2, /* a thread inherits its test, through std::thread::add_spawn_hook */
    CU_HOOK_STATE = 4,
} CuHookFeature;

typedef struct CuPatch {
    const char *anchor;      /* every occurrence, in any of the files, is replaced */
    const char *replacement; /* `@` is the anchor, and `$` the path of our modules */
    unsigned needs;          /* CuHookFeature bits; with none, the patch must fit */
} CuPatch;

enum { CU_MAX_PATCHES = 10 };

typedef struct CuCrate {
    const char *name;
    unsigned from;       /* the first version, as CU_CRATE_VERSION makes it */
    unsigned below;      /* the first version that is left alone; 0 for none */
    const char *files;   /* to patch, as words, from the root file's folder; NULL for that file */
    const char *modules; /* the files of hooks/ that it gains, as words */
    const char *runtime; /* its name in a capture, if it runs transactions */
    const char *loss;    /* what follows when it cannot be patched, as a clause */
    CuPatch patches[CU_MAX_PATCHES]; /* up to the first with no anchor */
} CuCrate;

#define CU_CRATE_VERSION(major, minor, patch) ((major)*1000000U + (minor)*1000U + (patch))

extern const CuCrate cu_crates[];
extern const size_t cu_crate_count;

/* NULL for a crate that is left alone. */
const CuCrate *cu_crate_to_patch(CuText name, CuText version);

/* The source of a file of hooks/, by its name without `.rs`. */
CuText cu_hook_source(CuText module);

/*
 * A variable that the patched crate names in its source, and its value, a hash of the patch. Cargo
 * watches such variables, so it compiles a crate again exactly when its patch has changed.
 */
CuPair cu_patch_stamp(CuArena *arena, const CuCrate *crate);

#endif
