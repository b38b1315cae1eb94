#include "options.h"

static const CuOption replay_options[] = {
    CU_OPTION("program", "FILE", CuReplaySettings, programs,
              "The build to try. Write ADDRESS=FILE if its name does not say which program it "
              "replaces."),
    CU_OPTION("against", "FILE", CuReplaySettings, against,
              "The build to compare it with, in place of the recorded one."),
    CU_OPTION("allow-behavior-change", NULL, CuReplaySettings, allow_behavior_change,
              "Report another outcome, event or account, and do not fail for it."),
};
const CuOptionGroup cu_replay_options = CU_OPTION_GROUP("Replay", CuReplaySettings, replay_options);

static const CuOption cluster_options[] = {
    CU_OPTION("cluster", "URL", CuClusterSettings, url,
              "Replay with this node's builds of the programs that are not yours."),
};
const CuOptionGroup cu_cluster_options =
    CU_OPTION_GROUP("The cluster's programs", CuClusterSettings, cluster_options);
