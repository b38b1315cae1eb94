/* The call paths, functions and lines of a scenario that changed, and those that cost most. */
#ifndef CU_PROFILE_BLAME_H
#define CU_PROFILE_BLAME_H

#include "document.h"

#include <cu/binary.h>
#include <cu/report.h>

/* The same rows, each named by its path. */
CuCodeBlames cu_as_code_blames(CuArena *arena, const CuBlames *blames);

/* A table of `rows` call paths, and one row for the rest. */
void cu_add_path_blame(CuDocument *document, const CuBlames *paths, size_t rows);

/*
 * The change by source line and function, or else by symbol, which is `functions`. For a stripped
 * build the syscalls come first. `code` may be NULL. Each table has at most `rows`.
 */
void cu_add_code_blame(CuDocument *document, const CuBlames *functions, const CuCodeChange *code,
                       size_t rows);

/* The line of today's source whose cost rose most. NULL when there is none, or `code` is NULL. */
const CuCodeBlame *cu_guilty_line(const CuCodeChange *code);

/* The profiles of the calls in a measured scenario's `call_tree`, each under a heading. */
void cu_add_sample_profiles(CuDocument *document, const CuReport *report,
                            const CuScenario *scenario);

#endif
