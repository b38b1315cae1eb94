#include "binary.h"

#include "base/escape.h"
#include "base/figures.h"
#include "binary_sheet.h"

static CuBuffer *start_block(const CuBinarySheet *sheet) {
    CuBuffer *out = sheet->page->out;
    if (out->length && !cu_ends(cu_buffer_text(out), "\n\n"))
        cu_putc(out, '\n');
    return out;
}

void cu_sheet_heading(const CuBinarySheet *sheet, CuText text) {
    CuBuffer *out = start_block(sheet);
    if (sheet->markdown) {
        cu_puts(out, "### ");
        cu_put_markdown(out, text);
    } else {
        cu_put_coloured(out, cu_elide(sheet->arena, text, CU_PAGE_COLUMNS),
                        sheet->page->colour ? CU_BOLD : CU_PLAIN);
    }
    cu_puts(out, sheet->markdown ? "\n\n" : "\n");
}

void cu_sheet_paragraph(const CuBinarySheet *sheet, CuText text) {
    CuBuffer *out = sheet->markdown ? start_block(sheet) : sheet->page->out;
    if (sheet->markdown) {
        cu_put_markdown(out, text);
        cu_putc(out, '\n');
    } else {
        cu_put_wrapped(out, 2, text);
    }
}

void cu_sheet_finding(const CuBinarySheet *sheet, const char *word, CuColour colour, CuText text,
                      CuText advice) {
    CuBuffer *out = start_block(sheet);
    if (sheet->markdown) {
        cu_printf(out, "- **%s** ", word);
        cu_put_markdown(out, text);
        cu_puts(out, advice.length ? ". " : "");
        cu_put_markdown(out, advice);
        cu_putc(out, '\n');
        return;
    }
    /* The word is wrapped with the text, and then coloured, as a colour takes no column. */
    CuBuffer lines = {0};
    cu_put_wrapped(&lines, 2, cu_format(sheet->arena, "%s %.*s", word, CU_SHOW(text)));
    cu_puts(out, "  ");
    cu_put_coloured(out, cu_text(word), sheet->page->colour ? colour : CU_PLAIN);
    cu_put(out, cu_after(cu_buffer_text(&lines), 2 + strlen(word)));
    cu_buffer_free(&lines);
    if (advice.length)
        cu_put_wrapped(out, 4, advice);
}

void cu_sheet_table(const CuBinarySheet *sheet, const CuGrid *grid, size_t left_out) {
    if (grid->cells.count == grid->columns.count)
        return;
    CuBuffer *out = start_block(sheet);
    if (sheet->markdown)
        cu_grid_to_markdown(grid, out);
    else
        cu_grid_to_text(grid, out, 2, sheet->page->colour);
    if (left_out)
        cu_sheet_paragraph(sheet, cu_format(sheet->arena, "and %s more, which --format json lists",
                                            cu_grouped(left_out).text));
}

void cu_sheet_share(CuGrid *grid, uint64_t part, uint64_t whole) {
    if (whole)
        cu_grid_printf(grid, "%.1f%%", 100 * (double)part / (double)whole);
    else
        cu_grid_cell(grid, CU_TEXT("n/a"));
}

static void draw(const CuPage *page, bool markdown) {
    CuBinarySheet sheet = {page, page->arena, markdown, page->report->scenarios.count > 0};
    cu_draw_programs(&sheet);
    cu_draw_profiles(&sheet);
}

void cu_render_binaries_text(const CuPage *page) {
    draw(page, false);
}

void cu_render_binaries_markdown(const CuPage *page) {
    draw(page, true);
}
