/* How far a scenario's figures can be trusted, and why. */
#ifndef CU_CONFIDENCE_H
#define CU_CONFIDENCE_H

#include "base/arena.h"

#include <cu/scenario.h>

/* The reasons that lower it come first, the gravest at the front. */
CuConfidence cu_rate_confidence(CuArena *arena, const CuScenario *scenario);

#endif
