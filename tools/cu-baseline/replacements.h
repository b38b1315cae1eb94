/* A removed test and a new one that have no partners may still be one test, which rose. */
#ifndef CU_REPLACEMENTS_H
#define CU_REPLACEMENTS_H

#include "matching.h"

/* Adds a doubt for each such reading, unless the programs are known to be unchanged. */
void cu_doubt_replacements(CuArena *arena, const CuPolicy *policy, CuMeasure measure,
                           const CuSides *sides, CuMatching *matching);

#endif
