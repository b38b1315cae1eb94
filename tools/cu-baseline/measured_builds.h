/* Which programs each test of a baseline was measured on. */
#ifndef CU_MEASURED_BUILDS_H
#define CU_MEASURED_BUILDS_H

#include "base/arena.h"

#include <cu/report.h>

/* Whether the run's scenario called only programs that the baseline's `test` was measured on. */
bool cu_same_programs(const CuMeasuredBuilds *builds, const CuTestSamples *test,
                      const CuRoster *run);

/* Whether both sides have hashes, and they differ. */
bool cu_programs_changed(const CuMeasuredBuilds *builds, const CuTestSamples *test,
                         const CuRoster *run);

/* Moves the hashes of one run's entries to `builds`, and gives each test the id that they have. */
void cu_add_build(CuArena *arena, CuMeasuredBuilds *builds, CuBaseline *run);

#endif
