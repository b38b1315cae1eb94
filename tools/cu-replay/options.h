/* The flags that `cu-ci replay` passes on to cu-replay. */
#ifndef CU_REPLAY_OPTIONS_H
#define CU_REPLAY_OPTIONS_H

#include "cli/options.h"

typedef struct CuReplaySettings {
    CuTexts programs;
    CuTexts against;
    bool allow_behavior_change;
} CuReplaySettings;

extern const CuOptionGroup cu_replay_options;

typedef struct CuClusterSettings {
    CuText url;
} CuClusterSettings;

extern const CuOptionGroup cu_cluster_options;

#endif
