#include "base/escape.h"
#include "base/figures.h"
#include "formats.h"
#include "record/verdict.h"
#include "report/binary.h"
#include "wording.h"

/* A pull request's comment holds 65,536 characters, and has to be read on one screen or two. */
enum { BLAME_ROWS = 10, OPEN_ROWS = 20, MOST_DIAGNOSTICS = 50 };

static bool is_plain_command(CuText text) {
    for (size_t i = 0; i < text.length; i++)
        if (!cu_is_alnum(text.data[i]) && !(text.data[i] && strchr(" -_:./=", text.data[i])))
            return false;
    return text.length > 0;
}

/* Our sentences put commands in backticks. A log could too, so only the plainest become code. */
static void put_paragraph(const CuPage *page, const char *lead, CuText text) {
    cu_puts(page->out, lead);
    for (;;) {
        CuText rest = text;
        CuText before = cu_take_until(&rest, '`');
        CuText code = cu_take_until(&rest, '`');
        if (!is_plain_command(code) || cu_end(code) == cu_end(text) || cu_starts(rest, "`"))
            break;
        cu_put_markdown(page->out, before);
        cu_printf(page->out, "`%.*s`", CU_SHOW(code));
        text = rest;
    }
    cu_put_markdown(page->out, text);
    cu_putc(page->out, '\n');
}

static void put_grid(const CuPage *page, CuGrid grid) {
    cu_putc(page->out, '\n');
    cu_grid_to_markdown(&grid, page->out);
}

static bool is_noteworthy(const CuScenario *scenario) {
    return scenario->status != CU_STATUS_PASS || scenario->verdicts.count ||
           (scenario->baseline_comparison && scenario->baseline_comparison->delta_units);
}

static void put_rows(const CuPage *page, const CuScenarioOrder *order) {
    CuScenarioOrder open = {0};
    CuScenarioOrder folded = {0};
    for (size_t i = 0; i < order->count; i++)
        *CU_APPEND(page->arena, *(order->count <= OPEN_ROWS || is_noteworthy(order->items[i])
                                      ? &open
                                      : &folded)) = order->items[i];
    if (!open.count) {
        open = (CuScenarioOrder){folded.items, OPEN_ROWS, 0};
        folded = (CuScenarioOrder){folded.items + OPEN_ROWS, folded.count - OPEN_ROWS, 0};
    }
    put_grid(page, cu_scenario_grid(page->arena, &open));
    if (!folded.count)
        return;
    cu_printf(page->out, "\n<details><summary>%s more that pass</summary>\n",
              cu_grouped(folded.count).text);
    put_grid(page, cu_scenario_grid(page->arena, &folded));
    cu_puts(page->out, "\n</details>\n");
}

static void put_reasons(const CuPage *page, const CuScenario *scenario) {
    CuArena *arena = page->arena;
    const CuComparison *comparison = scenario->baseline_comparison;
    CuTexts reasons = cu_list_reasons(arena, scenario);
    if (!reasons.count)
        return;
    put_paragraph(page, cu_format(arena, "\n### %s: ", cu_status_word(scenario->status)).data,
                  cu_shorten_addresses(arena, scenario->name));
    cu_putc(page->out, '\n');
    if (cu_deserves_blame(scenario) && cu_describe_own_change(arena, comparison).length)
        *CU_APPEND(arena, reasons) = cu_describe_own_change(arena, comparison);
    CU_EACH (const CuText, reason, reasons)
        put_paragraph(page, "- ", *reason);
    if (cu_deserves_blame(scenario))
        put_grid(page, cu_blame_grid(arena, &comparison->blame, "Call path (own CU)", BLAME_ROWS));
    if (cu_deserves_blame(scenario) && comparison->functions.count)
        put_grid(page,
                 cu_blame_grid(arena, &comparison->functions, "Function (own CU)", BLAME_ROWS));
    /* An indented block has no fence for its text to close. */
    CuText command = cu_approval_command(arena, page->report, scenario);
    if (command.length)
        cu_printf(page->out, "\nTo accept it:\n\n    %s\n", command.data);
}

static void put_diagnostics(const CuPage *page, const CuScenarioOrder *order) {
    size_t count = 0;
    for (CuSeverity severity = CU_SEVERITY_ERROR; severity >= CU_SEVERITY_INFO; severity--)
        for (size_t i = 0; i < order->count; i++)
            CU_EACH (const CuDiagnostic, diagnostic, order->items[i]->diagnostics) {
                if (diagnostic->severity != severity || !cu_is_advice(diagnostic) ||
                    ++count > MOST_DIAGNOSTICS)
                    continue;
                cu_puts(page->out,
                        count == 1 ? "\n<details><summary>Diagnostics</summary>\n\n" : "");
                CuText line =
                    cu_format(page->arena, "%.*s, %.*s: %.*s. %.*s", CU_SHOW(diagnostic->title),
                              CU_SHOW(order->items[i]->name), CU_SHOW(diagnostic->evidence),
                              CU_SHOW(diagnostic->recommendation));
                put_paragraph(page, "- ", cu_shorten_addresses(page->arena, line));
            }
    if (count > MOST_DIAGNOSTICS)
        cu_printf(page->out, "- and %s more in the JSON and HTML reports\n",
                  cu_grouped(count - MOST_DIAGNOSTICS).text);
    cu_puts(page->out, count ? "\n</details>\n" : "");
}

void cu_render_markdown(const CuPage *page) {
    static const char *const signs[] = {
        "", "\xf0\x9f\x9f\xa2 ", "\xf0\x9f\x9f\xa1 ", "\xe2\x9a\xaa ",
        "\xf0\x9f\x94\xb4 "}; /* green, yellow, white and red circles */
    const CuReport *report = page->report;
    CuScenarioOrder order = cu_order_for_reading(page->arena, report);
    CuText project = report->metadata.run ? report->metadata.run->project : (CuText){0};
    put_paragraph(page, project.length ? "## Compute units: " : "## Compute units", project);
    if (order.count || report->summary.exit ||
        !(report->programs.count || report->profiles.count)) {
        CuText verdict = cu_describe_verdict(page->arena, report, false);
        cu_printf(page->out, "\n%s",
                  report->summary.gated || report->summary.exit ? signs[report->summary.status]
                                                                : "");
        put_paragraph(page, "", verdict);
        CuTexts lines = cu_list_closing_lines(page->arena, report);
        CU_EACH (const CuText, line, lines)
            put_paragraph(page, "\n", *line);
    }
    if (order.count)
        put_rows(page, &order);
    for (size_t i = 0; i < order.count; i++)
        put_reasons(page, order.items[i]);
    cu_render_binaries_markdown(page);
    put_diagnostics(page, &order);
}
