/* What the wrapper needs to know of the cargo that starts it. */
#ifndef CU_RECORD_RUST_CARGO_H
#define CU_RECORD_RUST_CARGO_H

#include "base/arena.h"

typedef struct CuCargo {
    CuText wrapper;    /* `build.rustc-wrapper` in its config files; empty for none */
    bool builds_tests; /* it is running `test` or `bench`, by any alias, and not for an IDL */
} CuCargo;

/* Looks at this process's parent. One that is not cargo builds no tests. */
CuCargo cu_parent_cargo(CuArena *arena);

/* Cargo looks a bare name up on PATH, and takes a relative path from the folder `base`. */
CuText cu_cargo_program(CuArena *arena, CuText base, CuText program);

#endif
