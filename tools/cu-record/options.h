/* The flags of cu-record that `cu-ci test` passes on. */
#ifndef CU_RECORD_OPTIONS_H
#define CU_RECORD_OPTIONS_H

#include "cli/options.h"

typedef struct CuSeedSettings {
    CuText seed;
    bool no_seed;
    bool no_state;
} CuSeedSettings;

extern const CuOptionGroup cu_seed_options;

#endif
