/* `cu-ci import`: keeps a capture, or a cluster's transaction, as a scenario's log. */
#ifndef CU_IMPORT_H
#define CU_IMPORT_H

#include "options.h"

extern const CuCommand cu_import_command;

#endif
