#include "html.h"

#include "base/number.h"
#include "cu-render/findings.h"
#include "report/names.h"

void cu_grid_status(CuGrid *grid, CuStatus status) {
    cu_grid_cell(grid, CU_TEXT(""));
    cu_detail_last_cell(grid)->status = status;
}

void cu_grid_absent(CuGrid *grid, const char *word) {
    cu_grid_coloured(grid, cu_text(word), CU_DIM);
}

CuCellDetail *cu_grid_units(CuGrid *grid, CuCount units, CuBasis basis) {
    if (units.known)
        cu_grid_printf(grid, "%s%s", basis == CU_BASIS_LOWER_BOUND ? "≥\u00a0" : "",
                       cu_grouped(units.value).text);
    else
        cu_grid_absent(grid, "n/a");
    return cu_detail_last_cell(grid);
}

void cu_grid_bar(CuGrid *grid, CuCount units, CuBasis basis, uint64_t whole) {
    CuCellDetail *detail = cu_grid_units(grid, units, basis);
    if (units.known)
        detail->bar_pct = cu_percent((double)cu_min(units.value, whole), whole);
}

CuCellDetail *cu_grid_change_with_percent(CuGrid *grid, int64_t change, CuReal percent) {
    cu_grid_coloured(grid, cu_text(cu_signed(change).text),
                     change ? cu_change_colour(change) : CU_DIM);
    CuCellDetail *detail = cu_detail_last_cell(grid);
    if (change && percent.known)
        detail->remark = cu_copy(grid->arena, cu_text(cu_signed_percent(percent.value).text));
    return detail;
}

void cu_add_fact(CuGrid *facts, const char *term, CuCount count) {
    if (!count.known)
        return;
    cu_grid_cell(facts, cu_text(term));
    cu_grid_count(facts, count);
}

void cu_html_facts(CuDocument *document, const CuGrid *facts) {
    cu_puts(document->out, "<dl class=\"facts\">");
    for (size_t i = 0; i + 1 < facts->cells.count; i += 2) {
        cu_puts(document->out, "<div><dt>");
        cu_html_inline(document, facts->cells.items[i]);
        cu_puts(document->out, "</dt><dd>");
        cu_html_inline(document, facts->cells.items[i + 1]);
        cu_puts(document->out, "</dd></div>");
    }
    cu_puts(document->out, "</dl>\n");
}

void cu_html_header(CuDocument *document, CuText name, CuCellDetail verdict) {
    cu_puts(document->out, "<header><h3>");
    cu_html_inline(document, (CuCell){.text = cu_display_name(document->arena, name)});
    cu_puts(document->out, "</h3>");
    cu_html_inline(document, (CuCell){.detail = &verdict});
    cu_puts(document->out, "</header>\n");
}

void cu_html_heading(CuDocument *document, const char *title, CuText remark) {
    cu_puts(document->out, "<h4>");
    cu_html_inline(document,
                   (CuCell){.text = cu_text(title), .detail = &(CuCellDetail){.remark = remark}});
    cu_puts(document->out, "</h4>");
}

void cu_html_open_part(CuDocument *document, const char *title, CuText remark) {
    cu_puts(document->out, "<section>");
    cu_html_heading(document, title, remark);
}

void cu_html_close_part(CuDocument *document) {
    cu_puts(document->out, "</section>\n");
}

void cu_html_table_part(CuDocument *document, const char *title, CuText remark,
                        const CuGrid *grid) {
    if (!cu_grid_rows(grid))
        return;
    cu_html_open_part(document, title, remark);
    cu_table(document, grid);
    cu_html_close_part(document);
}

void cu_html_advice(CuDocument *document, const CuDiagnostics *diagnostics) {
    CU_EACH (const CuDiagnostic, diagnostic, *diagnostics)
        if (cu_is_advice(diagnostic))
            cu_finding(document,
                       cu_advice_finding(document->arena, diagnostic, diagnostic->evidence));
}
