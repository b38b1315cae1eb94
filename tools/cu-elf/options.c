#include "settings.h"

static const CuOption symbol_options[] = {
    CU_OPTION("symbols", "FILE", CuSymbolSettings, files,
              "Take function names and source lines from this unstripped build. May repeat."),
};
const CuOptionGroup cu_symbol_options =
    CU_OPTION_GROUP("Function names", CuSymbolSettings, symbol_options);

static const CuOption size_options[] = {
    CU_OPTION("manifest", "FILE", CuSizeSettings, manifest,
              "Check this Cargo.toml, and its workspace's, for settings that cost bytes."),
    CU_OPTION("lamports-per-byte", "N", CuSizeSettings, lamports_per_byte,
              "The rate of rent. The default is 6960."),
};
const CuOptionGroup cu_size_options = CU_OPTION_GROUP("Program size", CuSizeSettings, size_options);
