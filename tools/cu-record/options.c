#include "options.h"

static const CuOption options[] = {
    CU_OPTION("seed", "TEXT", CuSeedSettings, seed,
              "Each test's keys depend only on this and on its name; 0 by default."),
    CU_OPTION("no-seed", NULL, CuSeedSettings, no_seed,
              "Leave keys random, as tests against a node that is not on loopback must."),
    CU_OPTION("no-state", NULL, CuSeedSettings, no_state,
              "Leave the programs and the accounts' data out of the capture, which can then not be "
              "replayed."),
};
const CuOptionGroup cu_seed_options =
    CU_OPTION_GROUP("Recording (cu-record)", CuSeedSettings, options);
