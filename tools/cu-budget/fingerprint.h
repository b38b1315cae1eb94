/* What a scenario's figures depend on: never its limits, its labels or the log itself. */
#ifndef CU_FINGERPRINT_H
#define CU_FINGERPRINT_H

#include "record/config.h"

/* Reads the fixture files; an unreadable one is exit 2. `declared` may be NULL. */
bool cu_fingerprint(CuContext *context, CuArena *arena, const CuRun *run,
                    const CuScenarioConfig *declared, CuScenario *scenario);

#endif
