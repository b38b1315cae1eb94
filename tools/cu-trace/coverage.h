/* The lines and functions of the project's source that have code, and those of them that ran. */
#ifndef CU_COVERAGE_H
#define CU_COVERAGE_H

#include "places.h"
#include "sites.h"

/* All that the program has, with no runs. */
CuFileCoverages cu_list_source(CuArena *arena, CuPlaces *places);

/* A line ran as often as the busiest of its instructions, and a function counts once. */
CuFileCoverages cu_count_runs(CuArena *arena, CuPlaces *places, const CuSites *sites);

#endif
