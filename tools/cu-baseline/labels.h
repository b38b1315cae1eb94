/* Call paths under the labels that their programs have today. */
#ifndef CU_LABELS_H
#define CU_LABELS_H

#include "base/arena.h"

#include <cu/scenario.h>

/* From each program's name in `old` to its name in `new`, where they differ. */
CuPairs cu_find_relabelling(CuArena *arena, const CuBaselineEntry *old, const CuBaselineEntry *new);

CuText cu_relabel(CuArena *arena, const CuPairs *renamings, CuText path);

/* Whether two call paths or stretches are one, with its instructions named better or worse. */
bool cu_is_former_path(CuText old, CuText new);

#endif
