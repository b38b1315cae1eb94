#ifndef CU_ELF_COMMAND_H
#define CU_ELF_COMMAND_H

#include "cli/options.h"

extern const CuCommand cu_elf_program;

#endif
