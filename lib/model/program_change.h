/* A program's file against an earlier build of it. Results point into their arguments. */
#ifndef CU_PROGRAM_CHANGE_H
#define CU_PROGRAM_CHANGE_H

#include "base/arena.h"

#include <cu/binary.h>

CuProgramEntry cu_program_entry(CuArena *arena, const CuProgram *program);

CuSizeChange *cu_size_change(CuArena *arena, const CuProgramEntry *old, const CuProgram *program);

/*
 * Sets its baseline_comparison, holds it to max_size_regression_pct, and adds the functions that
 * grew to a failure of max_size_bytes. `old` is NULL when the baseline does not have it.
 */
void cu_compare_program(CuArena *arena, const CuPolicy *policy, const CuProgramEntry *old,
                        CuProgram *program);

#endif
