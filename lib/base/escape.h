/*
 * Writing text that came from a log or a binary, so that it stays text. Each writer repairs UTF-8,
 * and shows control and direction-changing characters as `\x1b` or `\u202e`.
 */
#ifndef CU_ESCAPE_H
#define CU_ESCAPE_H

#include "buffer.h"

void cu_put_terminal(CuBuffer *out, CuText text);
/* For content and quoted attributes, of HTML and SVG too. Keeps line ends. */
void cu_put_xml(CuBuffer *out, CuText text);
/* For a paragraph or a table cell. It makes no link, mention or tag. */
void cu_put_markdown(CuBuffer *out, CuText text);
/* One RFC 4180 cell, which a spreadsheet does not take for a formula. */
void cu_put_csv(CuBuffer *out, CuText text);
/* One word of a POSIX shell command, quoted if it has to be. */
void cu_put_shell(CuBuffer *out, CuText text);

/*
 * Copies whole lines so that GitHub's runner finds no workflow command in them. A space goes into
 * `::` at the start of a line, and into `##[` anywhere.
 */
void cu_put_without_commands(CuBuffer *out, CuText text);

/* The columns that cu_put_terminal's output takes. */
size_t cu_display_width(CuText text);

#endif
