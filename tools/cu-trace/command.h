#ifndef CU_TRACE_COMMAND_H
#define CU_TRACE_COMMAND_H

#include "cli/options.h"

extern const CuCommand cu_trace_program;

#endif
