/* What a format of the document model must provide. Only document.c and the writers include this.
 */
#ifndef CU_WRITER_H
#define CU_WRITER_H

#include "document.h"

/* Each is called while `last`, `in_section` and `folds` still describe what came before. */
struct CuDocumentWriter {
    /* A title, a heading, a paragraph, an item, or either end of a fold. */
    void (*text)(CuDocument *document, CuBlock block, CuText text);
    void (*finding)(CuDocument *document, const CuFinding *finding);
    void (*table)(CuDocument *document, const CuGrid *grid);
    void (*code)(CuDocument *document, CuText lines);
    void (*command)(CuDocument *document, CuText lead, CuText command);
};

/* Ends what is written so far with a blank line, unless there is nothing yet. */
void cu_leave_blank_line(CuDocument *document);

/*
 * Removes the start of `prose` up to the end of its first span in backticks, and gives the parts.
 * False when it has no such span. A log could write backticks too, so only plain commands count.
 */
bool cu_take_code_span(CuText *prose, CuText *before, CuText *code);

#endif
