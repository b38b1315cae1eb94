/* The bytes of a program as flames. */
#ifndef CU_STACKS_PROGRAM_H
#define CU_STACKS_PROGRAM_H

#include "flames.h"

/* Sections, then crates, then functions. */
CuFlameGraph cu_program_flames(CuArena *arena, const CuProgram *program);

void cu_add_program_flames(CuFlameBuilder *builder, CuFlame *top, const CuProgram *program);

#endif
