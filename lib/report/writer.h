/* What the document model's writers share. */
#ifndef CU_WRITER_H
#define CU_WRITER_H

#include "document.h"

/* Ends what is written so far with a blank line, unless there is nothing yet. */
void cu_leave_blank_line(CuDocument *document);

/*
 * Removes the start of `prose` up to the end of its first span in backticks, and gives the parts.
 * False when it has no such span. A log could write backticks too, so only plain commands count.
 */
bool cu_take_code_span(CuText *prose, CuText *before, CuText *code);

#endif
