/*
 * The door for profiles that came apart from their transactions: those of `--traces` and of a
 * bench, and those in the `.profiles` file that older releases wrote. Past it, every frame names
 * its profile by id, as a recording's do.
 */
#ifndef CU_LOOSE_PROFILES_H
#define CU_LOOSE_PROFILES_H

#include "base/map.h"

#include <cu/stage.h>

/* Ready for use when zeroed. Profiles must come before their transactions. */
typedef struct CuLooseProfiles {
    CuArena arena;
    CuMap ids;
} CuLooseProfiles;

/* Notes the calls that the profile is of, and passes it on with its id. */
bool cu_admit_profile(CuLooseProfiles *loose, CuRecord *record, CuStage *sink);

/* A frame takes the profile of its program and own CU, unless two such profiles disagree. */
void cu_name_profiles(const CuLooseProfiles *loose, CuArena *arena, CuTransaction *transaction);

void cu_free_loose_profiles(CuLooseProfiles *loose);

#endif
