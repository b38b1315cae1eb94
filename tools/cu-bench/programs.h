/* Which .so file is loaded at which address. */
#ifndef CU_BENCH_PROGRAMS_H
#define CU_BENCH_PROGRAMS_H

#include "options.h"
#include "world.h"

typedef struct CuBenchProgram {
    CuText name; /* as the plan or the flag calls it */
    CuAddress id;
    CuText path; /* absent when no file was given */
    CuText elf;
    bool from_flag;
} CuBenchProgram;

typedef CU_LIST(CuBenchProgram) CuBenchPrograms;

/* Runs cargo build-sbf in the folder that the settings name. A failure is exit 3. */
bool cu_build_programs(CuInvocation *invocation, const CuBenchSettings *settings);

/*
 * Lists the programs that the flags name, and those of the plan that no runtime ships, and reads
 * their files. The first is the one under test. Only for the rpc backend may one lack a file.
 */
bool cu_find_programs(CuWorld *world, const CuBenchSettings *settings, CuBenchPrograms *programs);

#endif
