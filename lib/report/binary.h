/* Draws a report's programs and profiles: in full when it has no scenarios, and else in brief. */
#ifndef CU_RENDER_BINARY_H
#define CU_RENDER_BINARY_H

#include "page.h"

/* These two write nothing when there is nothing to draw. A blank line parts them from any text
 * that is on the page already. */
CuRenderer cu_render_binaries_text, cu_render_binaries_markdown;

/* One table, with a row for each program, section, crate and function. */
CuRenderer cu_render_binaries_csv;

/* A <testcase> for each program, to go inside the caller's <testsuite>. */
CuRenderer cu_render_binaries_junit;

#endif
