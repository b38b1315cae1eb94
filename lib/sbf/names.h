/* The names of symbols. */
#ifndef CU_SBF_NAMES_H
#define CU_SBF_NAMES_H

#include "base/arena.h"

enum { CU_MAX_NAME_BYTES = 2048 };

/* A copy that a record can hold, with U+FFFD for each byte that is not UTF-8. */
CuText cu_repaired_copy(CuArena *arena, CuText text);
/* A symbol as people read it: valid UTF-8, demangled, and at most CU_MAX_NAME_BYTES long. */
CuText cu_readable_name(CuArena *arena, CuText symbol);
/* The crate in a demangled name; absent when there is none. */
CuText cu_crate_of(CuText name);

#endif
