/* Whether a run has the --by and --focus that the baseline was saved with. */
#ifndef CU_GROUPING_H
#define CU_GROUPING_H

#include "base/arena.h"

#include <cu/report.h>

/* Says how the run picks its samples otherwise than the baseline did; absent when it does not. */
CuText cu_other_grouping(CuArena *arena, const CuBaseline *baseline, const CuRun *run);

#endif
