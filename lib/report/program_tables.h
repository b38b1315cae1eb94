/* A program's size, rent and stack frames. */
#ifndef CU_PROGRAM_TABLES_H
#define CU_PROGRAM_TABLES_H

#include "document.h"

#include <cu/binary.h>

/* One table, with a row for each program. */
void cu_add_program_rows(CuDocument *document, const CuPrograms *programs);
/* The limits that the program failed or came near. */
void cu_add_program_findings(CuDocument *document, const CuProgram *program);
/* Those, and the functions that grew when it failed. */
void cu_add_program_problems(CuDocument *document, const CuProgram *program);
/* The sections, crates and functions that changed in size. The program must have a comparison. */
void cu_add_program_growth(CuDocument *document, const CuProgram *program, size_t rows);
/* The program's largest sections, crates, functions and constants. */
void cu_add_program_parts(CuDocument *document, const CuProgram *program, size_t rows,
                          size_t constants);
/* All that is known of it, under a heading. */
void cu_add_program(CuDocument *document, const CuProgram *program);

/* `4,144`, `at least 4,144` or `n/a`. */
CuText cu_largest_frame(CuArena *arena, const CuProgram *program);

#endif
