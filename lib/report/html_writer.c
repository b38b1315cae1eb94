/* Fragments for the report page, whose style sheet knows these classes. */
#include "base/escape.h"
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

static void put_cell(CuBuffer *out, const char *tag, CuAlignment alignment, CuCell cell) {
    const char *figure = alignment == CU_RIGHT ? "n" : "";
    const char *colour = cell_classes[cell.colour];
    cu_printf(out, "<%s", tag);
    if (*figure || *colour)
        cu_printf(out, " class=\"%s%s%s\"", figure, *figure && *colour ? " " : "", colour);
    cu_putc(out, '>');
    cu_put_xml(out, cell.text);
    cu_printf(out, "</%s>", tag);
}

static void write_table(CuDocument *document, const CuGrid *grid) {
    CuBuffer *out = document->out;
    size_t count = grid->columns.count;
    cu_puts(out, "<div class=\"scroll\"><table><thead><tr>");
    for (size_t i = 0; i < count; i++)
        put_cell(out, "th", grid->columns.items[i], (CuCell){.text = grid->cells.items[i].text});
    cu_puts(out, "</tr></thead><tbody>\n");
    for (size_t row = 1; row <= cu_grid_rows(grid); row++) {
        cu_puts(out, "<tr>");
        for (size_t i = 0; i < count; i++)
            put_cell(out, "td", grid->columns.items[i], grid->cells.items[row * count + i]);
        cu_puts(out, "</tr>\n");
    }
    cu_puts(out, "</tbody></table></div>\n");
}

static void write_code(CuDocument *document, CuText lines) {
    put_element(document->out, "pre", lines);
    cu_putc(document->out, '\n');
}

static void write_command(CuDocument *document, CuText lead, CuText command) {
    write_text(document, CU_BLOCK_PARAGRAPH, lead);
    write_code(document, command);
}

const CuDocumentWriter cu_html_writer = {write_text, write_finding, write_table, write_code,
                                         write_command};
