/* Joins a sample, which comes from a log, to the profiles of its frames, which come from traces. */
#ifndef CU_FUNCTION_COSTS_H
#define CU_FUNCTION_COSTS_H

#include "base/arena.h"

#include <cu/binary.h>
#include <cu/scenario.h>

/*
 * The own CU of each function in the sample, sorted by name. A syscall is `CALLER > SYSCALL`, and
 * the functions of any program but the first that was traced start with `PROGRAM: `.
 *
 * A trace records no order or parent, so a frame takes the profile with its program id and own CU,
 * and that of the same scenario before any other. The result is empty when a frame of a traced
 * program has no such profile, or has several that disagree.
 */
CuCosts cu_function_costs(CuArena *arena, const CuProfiles *profiles, CuText scenario,
                          const CuTransaction *sample);

#endif
