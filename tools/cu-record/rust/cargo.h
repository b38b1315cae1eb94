/* What the wrapper needs to know of the cargo that starts it. */
#ifndef CU_RECORD_RUST_CARGO_H
#define CU_RECORD_RUST_CARGO_H

#include "base/arena.h"

typedef struct CuCargoConfig {
    CuText wrapper;       /* the user's own, such as sccache; empty for none */
    CuText test_commands; /* the subcommands that build tests, aliases included, as words */
} CuCargoConfig;

/* As cargo would find it from the current folder: in the environment, then in .cargo folders. */
CuCargoConfig cu_read_cargo_config(CuArena *arena);

/* Whether this process's parent is cargo, running one of those subcommands. */
bool cu_cargo_builds_tests(CuText test_commands);

#endif
