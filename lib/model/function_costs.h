/* Figures that are derived from a profile. */
#ifndef CU_MODEL_FUNCTION_COSTS_H
#define CU_MODEL_FUNCTION_COSTS_H

#include "base/arena.h"

#include <cu/binary.h>

/* Parts a syscall from the function that called it. */
#define CU_CALLS " > "
/* The row for the instructions themselves, beside those of the syscalls. */
#define CU_VM_STEPS "(VM steps)"
/* The row for the functions of a stripped build that have no equal in the other build. */
#define CU_UNMATCHED "(unnamed functions that changed)"

/* How many invocations the profile stands for. */
static inline uint64_t cu_profile_calls(const CuProfile *profile) {
    return profile->calls ? profile->calls : 1;
}

/* What its `id` should be, whatever the record says. */
CuText cu_profile_id(CuArena *arena, const CuProfile *profile);

/* The own CU of each function, sorted by name. A syscall is `CALLER > SYSCALL`. */
CuCosts cu_costs_by_function(CuArena *arena, const CuProfile *profile);

/* Removes and returns the syscall of a `CALLER > SYSCALL`. Absent for any other name. */
CuText cu_take_syscall(CuText *name);

/* For a Rust closure, the function that it is written in. Any other name stays as it is. */
CuText cu_enclosing_function(CuText name);

/* Whether it is the name of a function that had no symbol: `fn_` and a hash of its code. */
bool cu_is_unnamed(CuText name);

#endif
