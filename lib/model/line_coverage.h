/* Which lines and functions of the team's source ran, over all of a run's profiles. */
#ifndef CU_LINE_COVERAGE_H
#define CU_LINE_COVERAGE_H

#include "base/arena.h"

#include <cu/binary.h>

/* Whether some profile has the lines of its whole program. */
bool cu_has_line_coverage(const CuProfiles *profiles);

/* Sorted by file and line, and empty without those. */
CuFileCoverages cu_line_coverage(CuArena *arena, const CuProfiles *profiles);

size_t cu_count_run(const CuRunCounts *counts);

#endif
