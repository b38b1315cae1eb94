/* The table of profiles that a baseline keeps for its samples. */
#ifndef CU_KEPT_PROFILES_H
#define CU_KEPT_PROFILES_H

#include "base/arena.h"

#include <cu/report.h>

/* Sets the table to the profiles that the entries use, from the run or else from the table. */
void cu_collect_profiles(CuArena *arena, CuBaseline *baseline, const CuProfiles *run);

/* Moves the `functions` that version 2 has in each sample to the table. */
void cu_migrate_functions(CuArena *arena, CuBaseline *baseline);

/* The profiles of one sample. Empty unless there is one for each id. */
CuKeptProfiles cu_kept_profiles_of(CuArena *arena, const CuKeptProfiles *table, const CuTexts *ids);
CuProfiles cu_profiles_of(CuArena *arena, const CuProfiles *run, const CuTexts *ids);

#endif
