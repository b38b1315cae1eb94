#include "formats.h"

#include <stddef.h>

#define NAME_OF(name, id) name,

const char *const cu_format_names[] = {CU_FORMATS(NAME_OF) NULL};
