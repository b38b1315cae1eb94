/* The HTML page: its head, the verdict, its sections, and where its figures came from. */
#include "html.h"

#include "base/escape.h"
#include "cu-render/summary.h"
#include "cu-render/test_changes.h"
#include "report/program_tables.h"

/* build.mk writes the bytes of the files beside this one. */
static const unsigned char style[] = {
#include "cu-render/html/report.css.inc"
};
static const unsigned char script[] = {
#include "cu-render/html/report.js.inc"
};

static void put_head(const CuPage *page, CuText title) {
    cu_puts(page->out, "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                       "<title>");
    cu_put_xml(page->out, title);
    cu_puts(page->out, "</title>\n<style>\n");
    cu_put(page->out, (CuText){(const char *)style, sizeof style});
    /* The script comes first, so that the browser draws no panel or theme that it would then
     * change. */
    cu_puts(page->out, "</style>\n<script>document.documentElement.className = \"scripting\";\n"
                       "try { document.documentElement.style.colorScheme = "
                       "localStorage.getItem(\"cu-tools-theme\") } catch {}</script></head>\n");
}

static void put_banner(const CuPage *page, CuDocument *document, CuText title) {
    const CuReport *report = page->report;
    cu_puts(page->out, "<header class=\"banner\"><h1>");
    cu_put_xml(page->out, title);
    cu_puts(page->out, "</h1>");
    if (report->summary.status != CU_STATUS_PASS || cu_is_gated(report))
        cu_html_inline(document,
                       (CuCell){.detail = &(CuCellDetail){.status = cu_verdict_status(report)}});
    cu_puts(page->out, "<button class=\"scripted\" id=\"theme\">Light / dark</button>");
    if (report->scenarios.count || report->programs.count || report->summary.exit)
        cu_paragraph(document, cu_describe_verdict(page->arena, report));
    cu_puts(page->out, "</header>\n<main>\n");
}

static void put_notes(CuDocument *document, CuTexts notes) {
    CU_EACH (const CuText, note, notes)
        cu_finding(document, (CuFinding){.word = "Note:", .text = *note});
}

/* What the table of scenarios would not show. */
static void put_run_findings(const CuReport *report, CuDocument *document) {
    enum { MOST_NAMED_TESTS = 5 };
    for (size_t i = 0; report->scenarios.count && i < report->programs.count; i++)
        cu_add_program_findings(document, &report->programs.items[i]);
    put_notes(document, cu_list_warnings(document->arena, report));
    CuTestChanges changes = cu_find_test_changes(document->arena, report);
    put_notes(document, cu_describe_test_changes(document->arena, &changes, MOST_NAMED_TESTS));
}

static void put_origin(CuDocument *document, CuText what, CuText value) {
    if (value.length)
        cu_item(document, cu_format(document->arena, "%.*s %.*s", CU_SHOW(what), CU_SHOW(value)));
}

static void put_footer(const CuPage *page, CuDocument *document) {
    const CuMetadata *metadata = &page->report->metadata;
    cu_puts(page->out, "</main>\n<footer>");
    CuTexts background = cu_list_background(page->arena, page->report);
    CU_EACH (const CuText, line, background)
        cu_paragraph(document, *line);
    put_origin(document, CU_TEXT("commit"), metadata->git_commit);
    put_origin(document, CU_TEXT("at"), metadata->generated_at);
    if (metadata->run)
        put_origin(document, CU_TEXT("baseline"), metadata->run->baseline);
    CU_EACH (const CuPair, pair, metadata->provenance)
        put_origin(document, pair->key, pair->value);
    put_origin(document, CU_TEXT("cu-tools"), CU_TEXT(CU_VERSION));
    cu_puts(page->out, "</footer>\n<script type=\"module\">\n");
    cu_put(page->out, (CuText){(const char *)script, sizeof script});
    cu_puts(page->out, "</script></body></html>\n");
}

void cu_render_html(const CuPage *page) {
    const CuReport *report = page->report;
    CuDocument document = cu_document_on(page, &cu_html_writer);
    CuText project = report->metadata.run ? report->metadata.run->project : (CuText){0};
    const char *subject =
        report->programs.count && !report->scenarios.count ? "Program size" : "Compute units";
    CuText title =
        cu_format(page->arena, "%s%s%.*s", subject, project.length ? " of " : "", CU_SHOW(project));
    put_head(page, title);
    cu_puts(page->out, "<body>\n");
    put_banner(page, &document, title);
    put_run_findings(report, &document);
    cu_html_behavior(page);
    if (report->scenarios.count)
        cu_html_scenarios(page);
    if (report->profiles.count)
        cu_html_profiles(page);
    if (report->programs.count)
        cu_html_programs(page);
    if (!report->scenarios.count && !report->programs.count && !report->profiles.count)
        cu_paragraph(&document, CU_TEXT("Nothing was measured."));
    put_footer(page, &document);
}
