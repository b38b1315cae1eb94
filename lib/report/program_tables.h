/* A program's size, rent and stack frames. */
#ifndef CU_PROGRAM_TABLES_H
#define CU_PROGRAM_TABLES_H

#include "document.h"

#include <cu/binary.h>

/* One table, with a row for each program. */
void cu_add_program_rows(CuDocument *document, const CuPrograms *programs);
/* The limits that it failed or came near. */
void cu_add_program_findings(CuDocument *document, const CuProgram *program);
/* Those, and the functions that grew when it failed. */
void cu_add_program_problems(CuDocument *document, const CuProgram *program);
/* All that is known of it, under a heading. */
void cu_add_program(CuDocument *document, const CuProgram *program);

/* Its largest frame: `4,144`, `at least 4,144` or `n/a`. */
CuText cu_largest_frame(CuArena *arena, const CuProgram *program);

#endif
