#include "options.h"

static const CuOption size_options[] = {
    CU_OPTION("manifest", "FILE", CuSizeSettings, manifest,
              "Check this Cargo.toml, and its workspace's, for settings that cost bytes."),
    CU_OPTION("lamports-per-byte", "N", CuSizeSettings, lamports_per_byte,
              "The rate of rent. The default is 6960, which is above today's on mainnet."),
};
const CuOptionGroup cu_size_options = CU_OPTION_GROUP("Program size", CuSizeSettings, size_options);
