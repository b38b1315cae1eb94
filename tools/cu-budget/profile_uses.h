/* Names each profile after the scenarios whose frames have its id, and counts those calls. */
#ifndef CU_PROFILE_USES_H
#define CU_PROFILE_USES_H

#include "base/map.h"

#include <cu/binary.h>
#include <cu/stage.h>

typedef struct CuHeldProfile CuHeldProfile;

/* Ready for use when zeroed. Profiles must come before the transactions that they are of. */
typedef struct CuProfileUses {
    CuArena arena;
    CuArena scratch;
    CU_LIST(CuHeldProfile *) held;
    CU_LIST(CuProfile *) uses; /* shallow copies, each with a scenario, a test and its calls */
    CuMap by_id;               /* with the program id */
    CuMap uses_by_key;         /* by scenario, program id and profile id */
} CuProfileUses;

void cu_hold_profile(CuProfileUses *uses, const CuProfile *profile);

/*
 * Counts one sample, whose `frames` are of `transaction`, and returns the ids of its profiles. The
 * list lasts until the next call.
 */
CuTexts cu_use_profiles(CuProfileUses *uses, CuText scenario, const CuTransaction *transaction,
                        const CuFrames *frames);

/* The `find` of a CuProfileFinder. It takes only a profile that names this very call. */
const CuProfile *cu_profile_of_call(void *uses, const CuFrame *call);

/* The most that any traced call of a scenario used. Both are absent when none was traced. */
typedef struct CuPeakUse {
    CuCount heap_bytes;
    CuCount call_depth;
} CuPeakUse;

CuPeakUse cu_peak_use(const CuProfileUses *uses, CuText scenario);

/* Writes each profile once for each scenario that used it, to the stage's sink. */
bool cu_emit_profiles(CuProfileUses *uses, CuStage *stage);

void cu_free_profile_uses(CuProfileUses *uses);

#endif
