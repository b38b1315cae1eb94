/* Gives the baseline's tests the names that they have in the run. */
#ifndef CU_RENAMES_H
#define CU_RENAMES_H

#include "partners.h"

/*
 * Afterwards, a test of the baseline has the name of one of the run only if they are partners, and
 * one whose name changed has a `former_name`. Under --by test, its entry is renamed with it. The
 * lists that `baseline` had are left as they were. Returns how many tests were renamed.
 */
size_t cu_follow_renames(CuArena *arena, const CuPartners *partners, const CuRun *run,
                         CuBaseline *baseline);

#endif
