/* The flags of cu-trace that cu-ci takes too, and passes on. */
#ifndef CU_TRACE_OPTIONS_H
#define CU_TRACE_OPTIONS_H

#include "cli/options.h"

typedef struct CuPriceSettings {
    bool legacy_cpi_price;
} CuPriceSettings;

extern const CuOptionGroup cu_price_options;

#endif
