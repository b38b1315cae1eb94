/* Where each function starts and ends. */
#ifndef CU_SBF_ROUTINES_H
#define CU_SBF_ROUTINES_H

#include "link.h"

/* Fills `routines`, from symbols where there are any, and else from how the code is reached. */
void cu_find_routines(CuImage *image);
const CuRoutine *cu_routine_at(const CuImage *image, size_t slot);

/* Every address of loaded bytes that the code or the data holds, in no order. */
CuCounts cu_find_references(CuArena *arena, const CuImage *image);

#endif
