/* The absolute limits on a program's file. */
#ifndef CU_PROGRAM_LIMITS_H
#define CU_PROGRAM_LIMITS_H

#include "base/arena.h"

#include <cu/binary.h>

/*
 * Holds it to max_size_bytes, and to max_frame_bytes, which is 4,096 unless set. Replaces its
 * status, results and verdicts, so that the output of one run can be held again.
 */
void cu_hold_program(CuArena *arena, const CuPolicy *policy, CuProgram *program);

/* For a run that had no program: the reason for exit 3 if a limit was set for one, else absent. */
CuText cu_unheld_program_limit(CuArena *arena, const CuPolicy *policy);

#endif
