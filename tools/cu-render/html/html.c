/* The frame of the HTML page: its head, the verdict, and where its figures came from. */
#include "html.h"

#include "base/figures.h"
#include "cu-render/wording.h"

#include <inttypes.h>

/* build.mk writes the bytes of the files in page/. */
static const unsigned char style[] = {
#include "report.css.inc"
};
static const unsigned char script[] = {
#include "report.js.inc"
};

static void put_head(const CuPage *page, const char *title) {
    cu_printf(page->out,
              "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
              "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
              "<title>%s</title>\n<style>\n",
              title);
    cu_put(page->out, (CuText){(const char *)style, sizeof style});
    /* This comes first, so that the browser lays out no panel that it would then hide. */
    cu_puts(page->out,
            "</style>\n<script>document.documentElement.className = \"scripting\"</script>"
            "</head>\n");
}

static void put_tally(const CuPage *page, const char *status, uint64_t count) {
    if (count)
        cu_printf(page->out, "<li class=\"%s\"><b>%s</b> %s</li>", status, cu_grouped(count).text,
                  status);
}

static bool is_ungated(const CuReport *report) {
    return report->scenarios.count && report->metadata.run && !report->summary.gated;
}

static void put_banner(const CuPage *page, const char *title) {
    const CuSummary *summary = &page->report->summary;
    bool empty_pass = summary->status == CU_STATUS_PASS && is_ungated(page->report);
    uint64_t by_status[CU_STATUS_FAIL + 1] = {0};
    CU_EACH (const CuScenario, scenario, page->report->scenarios)
        by_status[scenario->status]++;
    cu_printf(page->out, "<header class=\"banner\"><h1>%s</h1>%s<ul class=\"tally\">", title,
              empty_pass ? "" : cu_html_badge(page, summary->status));
    put_tally(page, "fail", by_status[CU_STATUS_FAIL]);
    put_tally(page, "unknown", by_status[CU_STATUS_UNKNOWN]);
    put_tally(page, "warn", by_status[CU_STATUS_WARN]);
    put_tally(page, "pass", by_status[CU_STATUS_PASS]);
    cu_puts(page->out, "</ul><button class=\"scripted\" id=\"theme\">Light / dark</button>"
                       "</header>\n<main>\n");
}

/* The first closing line has the counts, which the banner and the footer show. */
static void put_run_notes(const CuPage *page) {
    const CuReport *report = page->report;
    CU_EACH (const CuVerdict, verdict, report->summary.verdicts)
        cu_html_note(page, "error", cu_format(page->arena, "Exit %" PRIu64, verdict->exit),
                     verdict->reason);
    if (is_ungated(report))
        cu_html_note(page, "info", CU_TEXT("Not gated"),
                     CU_TEXT("no limit covers these scenarios. Set a budget, or run "
                             "`cu-ci baseline save`."));
    CuTexts lines = cu_list_closing_lines(page->arena, report);
    for (size_t i = 1; i < lines.count; i++)
        cu_html_note(page, "info", CU_TEXT(""), lines.items[i]);
}

static void put_origin(const CuPage *page, CuText what, CuText value) {
    if (value.length)
        cu_printf(page->out, "<li>%s %s</li>", cu_html_text(page, what), cu_html_text(page, value));
}

static void put_footer(const CuPage *page) {
    const CuMetadata *metadata = &page->report->metadata;
    const CuTotals *input = page->report->summary.input;
    cu_puts(page->out, "</main>\n<footer><ul>");
    if (input)
        cu_printf(page->out, "<li>%s transaction%s in %s file%s</li>",
                  cu_grouped(input->transactions).text, cu_plural(input->transactions),
                  cu_grouped(input->file_count).text, cu_plural(input->file_count));
    put_origin(page, CU_TEXT("commit"), metadata->git_commit);
    put_origin(page, CU_TEXT("at"), metadata->generated_at);
    put_origin(page, CU_TEXT("baseline"), metadata->run ? metadata->run->baseline : (CuText){0});
    CU_EACH (const CuPair, pair, metadata->provenance)
        put_origin(page, pair->key, pair->value);
    cu_puts(page->out,
            "<li>cu-tools " CU_VERSION "</li></ul></footer>\n<script type=\"module\">\n");
    cu_put(page->out, (CuText){(const char *)script, sizeof script});
    cu_puts(page->out, "</script></body></html>\n");
}

void cu_render_html(const CuPage *page) {
    const CuReport *report = page->report;
    CuText project = report->metadata.run ? report->metadata.run->project : (CuText){0};
    const char *subject =
        report->programs.count && !report->scenarios.count ? "Program size" : "Compute units";
    const char *title = cu_format(page->arena, "%s%s%s", subject, project.length ? " of " : "",
                                  cu_html_text(page, project))
                            .data;
    put_head(page, title);
    cu_puts(page->out, "<body>\n");
    put_banner(page, title);
    put_run_notes(page);
    if (report->scenarios.count)
        cu_html_scenarios(page);
    if (report->programs.count)
        cu_html_programs(page);
    if (report->profiles.count)
        cu_html_profiles(page);
    if (!report->scenarios.count && !report->programs.count && !report->profiles.count)
        cu_html_note(page, "warning", CU_TEXT(""), CU_TEXT("Nothing was measured."));
    put_footer(page);
}
