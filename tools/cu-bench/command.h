#ifndef CU_BENCH_COMMAND_H
#define CU_BENCH_COMMAND_H

#include "cli/program.h"

extern const CuCommand cu_bench_program;

#endif
