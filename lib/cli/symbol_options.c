#include "symbol_options.h"

static const CuOption symbol_options[] = {
    CU_OPTION("symbols", "FILE", CuSymbolSettings, files,
              "Take function names and source lines from this unstripped build."),
};
const CuOptionGroup cu_symbol_options =
    CU_OPTION_GROUP("Function names", CuSymbolSettings, symbol_options);
