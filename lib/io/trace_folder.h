/* What a folder of register traces holds besides the traces. */
#ifndef CU_TRACE_FOLDER_H
#define CU_TRACE_FOLDER_H

#include "base/arena.h"

/* The file in which cu-bench lists the programs that it traced, a path on each line. */
static inline const char *cu_program_list_in(CuArena *arena, CuText folder) {
    return cu_join(arena, folder, CU_TEXT("/programs")).data;
}

/* Where older releases kept a recording's profiles. */
static inline CuText cu_old_profiles_of(CuArena *arena, CuText capture) {
    return cu_join(arena, capture, CU_TEXT(".profiles"));
}

/*
 * The variable that tells a recording's hooks to trace, and names a folder with the two below. A
 * hook has one transaction's traces written to a folder in the first, and then moves that folder to
 * the second, under the name that it gives as `cuTraces` in the capture.
 */
#define CU_TRACE_QUEUE "CU_TRACE_QUEUE"
#define CU_RUNNING_TRACES "/running"
#define CU_READY_TRACES "/ready"

#endif
