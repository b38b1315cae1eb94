#include "html.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"
#include "cu-render/wording.h"
#include "record/records.h"
#include "record/verdict.h"

const char *cu_html_text(const CuPage *page, CuText text) {
    CuBuffer escaped = {0};
    cu_put_xml(&escaped, text);
    const char *copy = cu_copy(page->arena, cu_buffer_text(&escaped)).data;
    cu_buffer_free(&escaped);
    return copy;
}

const char *cu_html_name(const CuPage *page, CuText name) {
    return cu_html_text(page, cu_shorten_addresses(page->arena, name));
}

const char *cu_html_badge(const CuPage *page, CuStatus status) {
    if (!status)
        return "";
    return cu_format(page->arena, "<span class=\"badge %s\">%s</span>",
                     cu_enum_name(cu_status_names, status), cu_status_word(status))
        .data;
}

const char *cu_html_count(const CuPage *page, CuCount count, CuBasis basis) {
    bool bounded = count.known && basis == CU_BASIS_LOWER_BOUND;
    return cu_format(page->arena, "%s%s", bounded ? "≥&nbsp;" : "",
                     cu_grouped_or_absent(count).text)
        .data;
}

const char *cu_html_change(const CuPage *page, int64_t change, CuReal percent) {
    if (!change)
        return "<span class=\"quiet\">+0</span>";
    CuText share = percent.known ? cu_format(page->arena, " <small>%s</small>",
                                             cu_signed_percent(percent.value).text)
                                 : CU_TEXT("");
    return cu_format(page->arena, "<span class=\"%s\">%s%s</span>", change > 0 ? "up" : "down",
                     cu_signed(change).text, share.data)
        .data;
}

void cu_html_open_table(const CuPage *page, const char *headings) {
    cu_puts(page->out, "<div class=\"scroll\"><table><thead><tr>");
    for (CuText rest = cu_text(headings); rest.length;) {
        CuText heading = cu_take_until(&rest, '|');
        const char *alignment = cu_take(&heading, "#") ? " class=\"n\"" : "";
        cu_printf(page->out, "<th%s>%.*s</th>", alignment, CU_SHOW(heading));
    }
    cu_puts(page->out, "</tr></thead><tbody>\n");
}

void cu_html_close_table(const CuPage *page) {
    cu_puts(page->out, "</tbody></table></div>\n");
}

void cu_html_figure_cell(const CuPage *page, CuReal value, const char *markup) {
    if (value.known)
        cu_printf(page->out, "<td class=\"n\" data-value=\"%.15g\">%s</td>", value.value, markup);
    else
        cu_puts(page->out, "<td class=\"n quiet\" data-value=\"\">n/a</td>");
}

void cu_html_count_cell(const CuPage *page, CuCount count) {
    cu_html_figure_cell(page, (CuReal){(double)count.value, count.known},
                        cu_grouped(count.value).text);
}

void cu_html_bar_cell(const CuPage *page, CuCount count, CuBasis basis, uint64_t whole) {
    CuText markup = cu_format(page->arena, "%s<i class=\"bar\" style=\"--share:%.1f%%\"></i>",
                              cu_html_count(page, count, basis),
                              cu_percent((double)cu_min(count.value, whole), whole).value);
    cu_html_figure_cell(page, (CuReal){(double)count.value, count.known}, markup.data);
}

void cu_html_open_list(const CuPage *page, const char *title, const char *headings) {
    cu_printf(page->out,
              "<section class=\"browser\"><div class=\"list card\"><header><h2>%s</h2>"
              "<output class=\"quiet\"></output><input class=\"scripted\" type=\"search\" "
              "placeholder=\"Search ( / )\" aria-label=\"Search %s\"></header>\n",
              title, title);
    cu_html_open_table(page, headings);
}

void cu_html_open_row(const CuPage *page, const char *kind, size_t index, CuText name,
                      CuText keywords) {
    cu_printf(page->out,
              "<tr data-keywords=\"%s %s\"><td class=\"name\"><a href=\"#%s-%zu\">%s</a></td>",
              cu_html_text(page, name), cu_html_text(page, keywords), kind, index + 1,
              cu_html_name(page, name));
}

void cu_html_close_list(const CuPage *page) {
    cu_html_close_table(page);
    cu_puts(page->out, "</div>\n");
}

void cu_html_open_panel(const CuPage *page, const char *kind, size_t index, CuText name,
                        CuStatus status) {
    cu_printf(page->out,
              "<article class=\"panel card\" id=\"%s-%zu\" tabindex=\"-1\">"
              "<header><h3>%s</h3>%s</header>\n",
              kind, index + 1, cu_html_text(page, name), cu_html_badge(page, status));
}

void cu_html_fact(const CuPage *page, const char *term, const char *markup) {
    cu_printf(page->out, "<div><dt>%s</dt><dd>%s</dd></div>", term, markup);
}

/* Messages put commands and keys between backticks. */
static void put_prose(CuBuffer *out, CuText text) {
    while (text.length) {
        CuText rest = text;
        CuText before = cu_take_until(&rest, '`');
        if (!cu_contains(rest, "`")) {
            cu_put_xml(out, text);
            return;
        }
        cu_put_xml(out, before);
        cu_puts(out, "<code>");
        cu_put_xml(out, cu_take_until(&rest, '`'));
        cu_puts(out, "</code>");
        text = rest;
    }
}

void cu_html_note(const CuPage *page, const char *tone, CuText title, CuText detail) {
    cu_printf(page->out, "<p class=\"note %s\">", tone);
    if (title.length)
        cu_printf(page->out, "<b>%s:</b> ", cu_html_text(page, title));
    put_prose(page->out, detail);
    cu_puts(page->out, "</p>\n");
}

void cu_html_advice(const CuPage *page, const CuDiagnostics *diagnostics) {
    CU_EACH (const CuDiagnostic, diagnostic, *diagnostics)
        if (cu_is_advice(diagnostic))
            cu_html_note(page, cu_enum_name(cu_severity_names, diagnostic->severity),
                         diagnostic->title,
                         cu_format(page->arena, "%.*s. %.*s", CU_SHOW(diagnostic->evidence),
                                   CU_SHOW(diagnostic->recommendation)));
}
