/* One call of rustc, and how to make it with a crate's patches. */
#ifndef CU_RECORD_RUST_COMPILE_H
#define CU_RECORD_RUST_COMPILE_H

#include "patches.h"

typedef struct CuRustcCall {
    CuArena *arena;
    CuTexts arguments;    /* the user's own wrapper if any, then rustc and its arguments */
    size_t first_in_file; /* the first of them that came as a line of `@FILE`, or 0 */
    CuText package;
    CuText version;
    CuText crate_name;
    CuText out_dir;
    CuText output; /* the path of what it writes, less `lib` and the extension */
} CuRustcCall;

/*
 * Compiles the crate with as much of its patch as fits. When none does, the crate gains only a
 * message that says so. False when even that failed, and rustc must be called as it was.
 */
bool cu_compile_patched(const CuRustcCall *call, const CuCrate *crate, int *exit_code);

#endif
