/* Fragments for the report page, whose style sheet knows these classes. */
#include "html_writer.h"

#include "base/escape.h"
#include "record/verdict.h"
#include "writer.h"

/* Of a cell, and of a finding. */
static const char *const cell_classes[] = {
    [CU_PLAIN] = "",          [CU_RED] = "up",    [CU_GREEN] = "down", [CU_YELLOW] = "warn",
    [CU_MAGENTA] = "unknown", [CU_DIM] = "quiet", [CU_BOLD] = "strong"};
static const char *const note_classes[] = {
    [CU_PLAIN] = "info",      [CU_RED] = "fail", [CU_GREEN] = "pass", [CU_YELLOW] = "warn",
    [CU_MAGENTA] = "unknown", [CU_DIM] = "info", [CU_BOLD] = "info"};

static void put_element(CuBuffer *out, const char *tag, CuText text) {
    cu_printf(out, "<%s>", tag);
    cu_put_xml(out, text);
    cu_printf(out, "</%s>", tag);
}

static void put_prose(CuBuffer *out, CuText text) {
    for (CuText before, code; cu_take_code_span(&text, &before, &code);) {
        cu_put_xml(out, before);
        put_element(out, "code", code);
    }
    cu_put_xml(out, text);
}

/* An item that follows another reopens its list, so that a document never needs closing. */
static void put_item(CuDocument *document, CuText text) {
    CuBuffer *out = document->out;
    CuText written = cu_buffer_text(out);
    if (document->last == CU_BLOCK_ITEM && cu_take_suffix(&written, "</ul>\n"))
        out->length = written.length;
    else
        cu_puts(out, "<ul>");
    cu_puts(out, "<li>");
    put_prose(out, text);
    cu_puts(out, "</li></ul>");
}

static void write_text(CuDocument *document, CuBlock block, CuText text) {
    CuBuffer *out = document->out;
    switch (block) {
    case CU_BLOCK_TITLE:
        put_element(out, "h2", text);
        break;
    case CU_BLOCK_HEADING:
        put_element(out, "h4", text);
        break;
    case CU_BLOCK_ITEM:
        put_item(document, text);
        break;
    case CU_BLOCK_FOLD:
        cu_puts(out, "<details>");
        put_element(out, "summary", text);
        break;
    case CU_BLOCK_END_OF_FOLD:
        cu_puts(out, "</details>");
        break;
    default:
        cu_puts(out, "<p>");
        put_prose(out, text);
        cu_puts(out, "</p>");
    }
    cu_putc(out, '\n');
}

static void write_finding(CuDocument *document, const CuFinding *finding) {
    CuBuffer *out = document->out;
    cu_printf(out, "<p class=\"note %s\">", note_classes[finding->colour]);
    put_element(out, "b", cu_text(finding->word));
    cu_putc(out, ' ');
    put_prose(out, finding->text);
    if (finding->advice.length) {
        cu_puts(out, cu_ends(finding->text, ".") ? " " : ". ");
        put_prose(out, finding->advice);
    }
    cu_puts(out, "</p>\n");
}

CuCellDetail *cu_detail_last_cell(CuGrid *grid) {
    CuCellDetail *detail = CU_NEW(grid->arena, CuCellDetail);
    grid->cells.items[grid->cells.count - 1].detail = detail;
    return detail;
}

static void put_attribute(CuBuffer *out, const char *name, CuText value) {
    if (!value.length)
        return;
    cu_printf(out, " %s=\"", name);
    cu_put_xml(out, value);
    cu_putc(out, '"');
}

static void put_contents(CuBuffer *out, CuText text, const CuCellDetail *detail) {
    if (detail->status) {
        cu_printf(out, "<span class=\"badge %s\">%s</span>",
                  note_classes[cu_status_colour(detail->status)], cu_status_word(detail->status));
    } else if (detail->link.length) {
        cu_puts(out, "<a href=\"#");
        cu_put_xml(out, detail->link);
        cu_puts(out, "\">");
        cu_put_xml(out, text);
        cu_puts(out, "</a>");
    } else {
        cu_put_xml(out, text);
    }
    if (detail->remark.length) {
        cu_putc(out, ' ');
        put_element(out, "small", detail->remark);
    }
    if (detail->bar_pct.known)
        cu_printf(out, "<i class=\"bar\" style=\"--share:%.1f%%\"></i>", detail->bar_pct.value);
    cu_put(out, detail->picture);
}

/* `kind` is a class, or empty. */
static void put_cell(CuBuffer *out, const char *tag, const char *kind, CuCell cell) {
    static const CuCellDetail none = {0};
    const CuCellDetail *detail = cell.detail ? cell.detail : &none;
    const char *colour = cell_classes[cell.colour];
    cu_printf(out, "<%s", tag);
    if (*kind || *colour)
        cu_printf(out, " class=\"%s%s%s\"", kind, *kind && *colour ? " " : "", colour);
    if (detail->indent)
        cu_printf(out, " style=\"--indent:%zu\"", detail->indent);
    put_attribute(out, "title", detail->tooltip);
    put_attribute(out, "data-keywords", detail->keywords);
    cu_putc(out, '>');
    put_contents(out, cell.text, detail);
    cu_printf(out, "</%s>", tag);
}

void cu_html_inline(CuDocument *document, CuCell cell) {
    put_cell(document->out, "span", "", cell);
}

static const char *class_of_column(const CuGrid *grid, size_t column) {
    return grid->columns.items[column] == CU_RIGHT ? "n" : "";
}

void cu_html_open_table(CuDocument *document, const CuGrid *headings) {
    cu_puts(document->out, "<div class=\"scroll\"><table><thead><tr>");
    for (size_t i = 0; i < headings->columns.count; i++)
        put_cell(document->out, "th", class_of_column(headings, i),
                 (CuCell){.text = headings->cells.items[i].text});
    cu_puts(document->out, "</tr></thead><tbody>\n");
}

static void put_row(CuBuffer *out, const CuGrid *headings, const CuCell *cells) {
    cu_puts(out, "<tr>");
    for (size_t i = 0; i < headings->columns.count; i++)
        put_cell(out, "td", class_of_column(headings, i), cells[i]);
    cu_puts(out, "</tr>\n");
}

void cu_html_row(CuDocument *document, const CuGrid *headings, const CuGrid *row) {
    put_row(document->out, headings, row->cells.items);
}

void cu_html_close_table(CuDocument *document) {
    cu_puts(document->out, "</tbody></table></div>\n");
}

static void write_table(CuDocument *document, const CuGrid *grid) {
    cu_html_open_table(document, grid);
    for (size_t row = 1; row <= cu_grid_rows(grid); row++)
        put_row(document->out, grid, &grid->cells.items[row * grid->columns.count]);
    cu_html_close_table(document);
}

static void write_command(CuDocument *document, CuText lead, CuText command) {
    cu_puts(document->out, "<p class=\"note\">");
    put_prose(document->out, lead);
    cu_putc(document->out, ' ');
    put_element(document->out, "code", command);
    cu_puts(document->out, "</p>\n");
}

const CuDocumentWriter cu_html_writer = {write_text, write_finding, write_table, write_command};
