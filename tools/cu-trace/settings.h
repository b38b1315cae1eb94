/* The flags of cu-trace that cu-ci takes too, and passes on. */
#ifndef CU_TRACE_SETTINGS_H
#define CU_TRACE_SETTINGS_H

#include "options.h"

typedef struct CuPriceSettings {
    bool legacy_cpi_price;
} CuPriceSettings;

extern const CuOptionGroup cu_price_options;

/* The file in which cu-bench lists the programs that it traced, a path on each line. */
static inline const char *cu_program_list_in(CuArena *arena, CuText folder) {
    return cu_join(arena, folder, CU_TEXT("/programs")).data;
}

#endif
