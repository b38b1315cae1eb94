/* The flag with which cu-elf and cu-trace find the names of functions. */
#ifndef CU_SYMBOL_OPTIONS_H
#define CU_SYMBOL_OPTIONS_H

#include "options.h"

typedef struct CuSymbolSettings {
    CuTexts files;
} CuSymbolSettings;

extern const CuOptionGroup cu_symbol_options;

#endif
