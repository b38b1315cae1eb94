/* The --config flag. */
#ifndef CU_CONFIG_OPTIONS_H
#define CU_CONFIG_OPTIONS_H

#include "options.h"
#include "record/config.h"

typedef struct CuConfigSettings {
    CuText path;
    const CuConfig *loaded;
} CuConfigSettings;

extern const CuOptionGroup cu_config_options;

/* Reads it once for a command that has cu_config_options. Empty with no file; NULL on an error. */
const CuConfig *cu_config(CuInvocation *invocation);

#endif
