/* A scenario's figures, from its state. */
#ifndef CU_MEASUREMENT_H
#define CU_MEASUREMENT_H

#include "base/arena.h"

#include <cu/scenario.h>

/* Fills in the measurement, call tree, scopes and warnings. The state and policy are set. */
void cu_measure(CuArena *arena, CuScenario *scenario, bool raw_logs);

/* NULL when no sample has a figure. */
const CuSample *cu_costliest_sample(const CuState *state);

/* Whether a frame, or one beneath it, logged a marker that cu-scope has not seen. */
bool cu_has_unread_markers(const CuFrames *frames);

#endif
