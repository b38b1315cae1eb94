/*
 * Recording Rust tests. cu-record makes itself cargo's RUSTC_WRAPPER, and in test builds compiles
 * patched copies of a few crates. ../README.md describes the route.
 */
#ifndef CU_RECORD_RUST_WRAPPER_H
#define CU_RECORD_RUST_WRAPPER_H

#include <cu/base.h>

/* Sets cargo's variables in this process, for the command to inherit. `self_path` is absolute. */
void cu_rust_prepare(const char *self_path);

/* False, having done nothing, unless this process was started as that wrapper. */
bool cu_rust_wrap(int argc, char **argv, int *exit_code);

#endif
