/* The flags of cu-elf that cu-ci takes too, and passes on. */
#ifndef CU_ELF_OPTIONS_H
#define CU_ELF_OPTIONS_H

#include "cli/options.h"

enum { CU_LAMPORTS_PER_BYTE = 6960 };

typedef struct CuSizeSettings {
    CuText manifest;
    CuCount lamports_per_byte;
} CuSizeSettings;

extern const CuOptionGroup cu_size_options;

#endif
