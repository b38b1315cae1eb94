/* When a run calls on replay. */
#ifndef CU_REPLAY_NEEDS_H
#define CU_REPLAY_NEEDS_H

#include "replays.h"

/* Before the first reading: what --format and --cluster ask for. */
bool cu_replay_for_flags(CuReplays *replays);

/* Adds what the report shows to be lacking. True when the inputs should then be read again. */
typedef bool CuReplayStep(CuReplays *replays, const CuReport *report);

/* In the order to take them, ending in NULL. */
extern CuReplayStep *const cu_refining_steps[];

#endif
