#include "debug_builds.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>

void cu_ask_for_debug_builds(void) {
    if (setenv("CARGO_PROFILE_RELEASE_DEBUG", "2", false) != 0 ||
        setenv("CARGO_PROFILE_RELEASE_STRIP", "none", false) != 0)
        cu_out_of_memory();
}
