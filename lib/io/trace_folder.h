/* What a folder of register traces holds besides the traces. */
#ifndef CU_TRACE_FOLDER_H
#define CU_TRACE_FOLDER_H

#include "base/arena.h"

/* The file in which cu-bench lists the programs that it traced, a path on each line. */
static inline const char *cu_program_list_in(CuArena *arena, CuText folder) {
    return cu_join(arena, folder, CU_TEXT("/programs")).data;
}

#endif
