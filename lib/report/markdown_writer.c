/* GitHub's Markdown, for comments and job summaries. */
#include "base/escape.h"
#include "writer.h"

/* At the start of a line these would open a heading, a quote, a list or a workflow command. */
static bool opens_a_block(CuText text) {
    return cu_starts(text, "#") || cu_starts(text, ">") || cu_starts(text, "- ") ||
           cu_starts(text, "--") || cu_starts(text, "+ ") || cu_starts(text, "::");
}

static void put_prose(CuBuffer *out, CuText text) {
    text = cu_trim(text);
    if (opens_a_block(text))
        cu_putc(out, '\\');
    for (CuText before, code; cu_take_code_span(&text, &before, &code);) {
        cu_put_markdown(out, before);
        cu_printf(out, "`%.*s`", CU_SHOW(code));
    }
    cu_put_markdown(out, text);
}

static void start_item(CuDocument *document) {
    if (document->last != CU_BLOCK_ITEM && document->last != CU_BLOCK_FINDING)
        cu_leave_blank_line(document);
    cu_puts(document->out, "- ");
}

/* A summary is HTML, in which Markdown's escapes would show, and mentions still work. */
static void put_summary(CuDocument *document, CuText text) {
    CuBuffer escaped = {0};
    cu_put_xml(&escaped, text);
    cu_puts(document->out, "<details><summary>");
    cu_put_without_commands(document->out, cu_buffer_text(&escaped));
    cu_puts(document->out, "</summary>");
    cu_buffer_free(&escaped);
}

static void write_text(CuDocument *document, CuBlock block, CuText text) {
    CuBuffer *out = document->out;
    if (block == CU_BLOCK_ITEM)
        start_item(document);
    else
        cu_leave_blank_line(document);
    if (block == CU_BLOCK_FOLD) {
        put_summary(document, text);
    } else if (block == CU_BLOCK_END_OF_FOLD) {
        cu_puts(out, "</details>");
    } else if (block == CU_BLOCK_TITLE || block == CU_BLOCK_HEADING) {
        cu_puts(out, block == CU_BLOCK_TITLE ? "## " : "### ");
        cu_put_markdown(out, text);
    } else {
        put_prose(out, text);
    }
    cu_putc(out, '\n');
}

static void write_finding(CuDocument *document, const CuFinding *finding) {
    CuBuffer *out = document->out;
    start_item(document);
    cu_puts(out, "**");
    cu_put_markdown(out, cu_text(finding->word));
    cu_puts(out, "** ");
    put_prose(out, finding->text);
    if (finding->advice.length) {
        cu_puts(out, cu_ends(finding->text, ".") ? " " : ". ");
        put_prose(out, finding->advice);
    }
    cu_putc(out, '\n');
}

static void write_table(CuDocument *document, const CuGrid *grid) {
    CuBuffer *out = document->out;
    size_t count = grid->columns.count;
    cu_leave_blank_line(document);
    for (size_t i = 0; count && i < grid->cells.count; i++) {
        cu_puts(out, "| ");
        cu_put_markdown(out, grid->cells.items[i].text);
        cu_puts(out, (i + 1) % count ? " " : " |\n");
        if (i + 1 == count) {
            CU_EACH (const CuAlignment, alignment, grid->columns)
                cu_puts(out, *alignment == CU_RIGHT ? "|--:" : "|---");
            cu_puts(out, "|\n");
        }
    }
}

/* An indented block has no fence for its text to close. */
static void write_command(CuDocument *document, CuText lead, CuText command) {
    CuBuffer line = {0};
    write_text(document, CU_BLOCK_PARAGRAPH, lead);
    cu_puts(&line, "\n    ");
    cu_put_terminal(&line, command);
    cu_putc(&line, '\n');
    cu_put_without_commands(document->out, cu_buffer_text(&line));
    cu_buffer_free(&line);
}

const CuDocumentWriter cu_markdown_writer = {write_text, write_finding, write_table, write_command};
