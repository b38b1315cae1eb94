/* Where two versions of an account's data, or of an event, differ. */
#ifndef CU_REPLAY_DIFFERENCES_H
#define CU_REPLAY_DIFFERENCES_H

#include "layouts.h"

#include <cu/behavior.h>

/*
 * Adds a copy of `change` for each field that differs, and one for the bytes that the layout does
 * not explain. Of an array's items, only the first that differs in a field is added.
 */
void cu_add_differences(CuArena *arena, CuBehaviors *list, CuBehavior change, CuDataLayout layout,
                        CuText before, CuText after);

#endif
