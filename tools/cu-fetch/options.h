/* cu-fetch's flags. */
#ifndef CU_FETCH_OPTIONS_H
#define CU_FETCH_OPTIONS_H

#include "cli/program.h"

/* What to fetch. */
typedef struct CuFetchSettings {
    CuTexts signatures;
    CuText block;
    CuText address;
    CuCount limit;
    CuText simulate;
    CuTexts accounts;
    CuText program;
    bool rent;
    CuText output;
} CuFetchSettings;

extern const CuOptionGroup cu_fetch_options;

#endif
