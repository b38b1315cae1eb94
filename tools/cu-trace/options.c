#include "options.h"

static const CuOption price_options[] = {
    CU_OPTION("legacy-cpi-price", NULL, CuPriceSettings, legacy_cpi_price,
              "Price a traced CPI as runtimes before SIMD-0339 do: 1,000 CU in place of 946."),
};
const CuOptionGroup cu_price_options = CU_OPTION_GROUP("Prices", CuPriceSettings, price_options);
