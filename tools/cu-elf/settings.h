/* The flags of cu-elf that cu-ci takes too, and passes on. */
#ifndef CU_ELF_SETTINGS_H
#define CU_ELF_SETTINGS_H

#include "options.h"

enum { CU_LAMPORTS_PER_BYTE = 6960 };

/* cu-trace takes these as well. */
typedef struct CuSymbolSettings {
    CuTexts files;
} CuSymbolSettings;

typedef struct CuSizeSettings {
    CuText manifest;
    CuCount lamports_per_byte;
} CuSizeSettings;

extern const CuOptionGroup cu_symbol_options, cu_size_options;

#endif
