/* When a run calls on replay. */
#ifndef CU_REPLAY_NEEDS_H
#define CU_REPLAY_NEEDS_H

#include "replays.h"

typedef struct CuReplayNeeds {
    bool luck;
    bool profiles;
    const CuTexts *tests; /* the only ones to profile, on both sides of --against; NULL for all */
} CuReplayNeeds;

/* Before the first reading: these, and what --format and --cluster ask for. */
bool cu_meet_needs(CuReplays *replays, CuReplayNeeds needs);

/* Adds what the report shows to be lacking. True when the inputs should then be read again. */
typedef bool CuReplayStep(CuReplays *replays, const CuReport *report);

/* In the order to take them, ending in NULL. */
extern CuReplayStep *const cu_refining_steps[];

#endif
