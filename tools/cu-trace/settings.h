/* The flags of cu-trace that cu-ci takes too, and passes on. */
#ifndef CU_TRACE_SETTINGS_H
#define CU_TRACE_SETTINGS_H

#include "options.h"

typedef struct CuPriceSettings {
    bool legacy_cpi_price;
} CuPriceSettings;

extern const CuOptionGroup cu_price_options;

#endif
