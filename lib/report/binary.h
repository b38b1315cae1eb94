/* Draws a report's programs and profiles. With none, each function adds nothing. */
#ifndef CU_RENDER_BINARY_H
#define CU_RENDER_BINARY_H

#include "base/context.h"
#include "page.h"

/* In full when the report has no scenarios, and else as the two halves below. */
void cu_add_binaries(CuDocument *document, const CuReport *report);
/* The programs whose size changed, or that did not pass. */
void cu_add_binary_changes(CuDocument *document, const CuReport *report);
/* A row for each other program, and where to see the profiles. */
void cu_add_binary_overview(CuDocument *document, const CuReport *report);

/* For cu-elf and cu-trace on a terminal, where a person has no use for their records. */
bool cu_print_binaries(CuContext *context, CuArena *arena, const CuReport *report);

#endif
