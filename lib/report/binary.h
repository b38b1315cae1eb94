/* Draws a report's programs and profiles. Each function adds nothing when it has nothing to draw.
 */
#ifndef CU_RENDER_BINARY_H
#define CU_RENDER_BINARY_H

#include "page.h"

/* In full when the report has no scenarios, and else as the two halves below. */
void cu_add_binaries(CuDocument *document, const CuReport *report);
/* The programs whose size changed, or that did not pass. */
void cu_add_binary_changes(CuDocument *document, const CuReport *report);
/* A row for each other program, and where to see the profiles. */
void cu_add_binary_overview(CuDocument *document, const CuReport *report);

/* One table, with a row for each program, section, crate and function. */
CuRenderer cu_render_binaries_csv;

/* A <testcase> for each program, to go inside the caller's <testsuite>. */
CuRenderer cu_render_binaries_junit;

#endif
