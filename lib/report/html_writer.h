/* What the HTML writer can do beyond the other writers. It escapes every CuText but `picture`. */
#ifndef CU_HTML_WRITER_H
#define CU_HTML_WRITER_H

#include "document.h"

/* Any member may be absent. */
struct CuCellDetail {
    CuText link;     /* the id of an element on the page */
    CuText keywords; /* more words by which a search finds the row */
    CuText tooltip;
    CuText remark;   /* in small type after the text */
    CuText picture;  /* markup, after the text */
    CuReal bar_pct;  /* the length of a bar after the text */
    size_t indent;   /* in levels */
    CuStatus status; /* shown as a badge in place of the text */
};

/* Gives the grid's last cell a detail, for the caller to fill. */
CuCellDetail *cu_detail_last_cell(CuGrid *grid);

/* A cell's contents, for a place that is no table. */
void cu_html_inline(CuDocument *document, CuCell cell);

/* A table a row at a time, for one that is too long to hold. `row` has cells and no headings. */
void cu_html_open_table(CuDocument *document, const CuGrid *headings);
void cu_html_row(CuDocument *document, const CuGrid *headings, const CuGrid *row);
void cu_html_close_table(CuDocument *document);

#endif
