#include "table.h"

#include "base/escape.h"
#include "base/figures.h"
#include "report/binary.h"
#include "wording.h"

enum { REASON_INDENT = 2, BLAME_INDENT = 4, BLAME_ROWS = 6, ADVICE_LINES = 8 };

void cu_draw_blame(const CuPage *page, const CuComparison *comparison, size_t indent, size_t most) {
    CuGrid paths = cu_blame_grid(page->arena, &comparison->blame, "Call path (own CU)", most);
    CuGrid functions =
        cu_blame_grid(page->arena, &comparison->functions, "Function (own CU)", most);
    CuText split = cu_describe_own_change(page->arena, comparison);
    if (comparison->blame.count)
        cu_grid_to_text(&paths, page->out, indent, page->colour);
    if (comparison->functions.count)
        cu_grid_to_text(&functions, page->out, indent, page->colour);
    if (split.length)
        cu_put_wrapped(page->out, indent, split);
}

/* A long command goes on over several lines, and can still be pasted. */
static void draw_command(const CuPage *page, CuText command) {
    enum { ROOM = CU_PAGE_COLUMNS - BLAME_INDENT - 2 };
    cu_put_repeated(page->out, ' ', REASON_INDENT);
    cu_puts(page->out, "to accept it:");
    size_t column = REASON_INDENT + strlen("to accept it:");
    for (bool quoted = false; command.length;) {
        CuText word = cu_take_until(&command, ' ');
        bool wraps = !quoted && column + 1 + word.length > ROOM;
        cu_puts(page->out, wraps ? " \\\n    " : " ");
        column = (wraps ? BLAME_INDENT : column + 1) + word.length;
        cu_put(page->out, word);
        for (size_t i = 0; i < word.length; i++)
            quoted ^= word.data[i] == '\'' && (quoted || i == 0 || word.data[i - 1] != '\\');
    }
    cu_putc(page->out, '\n');
}

static void draw_reasons(const CuPage *page, const CuScenario *scenario) {
    CuTexts reasons = cu_list_reasons(page->arena, scenario);
    CU_EACH (const CuText, reason, reasons)
        cu_put_wrapped(page->out, REASON_INDENT, *reason);
    if (cu_deserves_blame(scenario))
        cu_draw_blame(page, scenario->baseline_comparison, BLAME_INDENT, BLAME_ROWS);
    CuText command = cu_approval_command(page->arena, page->report, scenario);
    if (command.length)
        draw_command(page, command);
}

static void draw_rows(const CuPage *page, const CuScenarioOrder *order) {
    CuGrid grid = cu_scenario_grid(page->arena, order);
    CuBuffer table = {0};
    cu_grid_to_text(&grid, &table, 0, page->colour);
    CuText rows = cu_buffer_text(&table);
    for (size_t i = 0; i <= order->count; i++) {
        cu_put(page->out, cu_take_until(&rows, '\n'));
        cu_putc(page->out, '\n');
        if (i)
            draw_reasons(page, order->items[i - 1]);
    }
    cu_buffer_free(&table);
}

static void draw_advice(const CuPage *page, const CuScenarioOrder *order) {
    size_t count = 0;
    for (size_t i = 0; i < order->count; i++)
        CU_EACH (const CuDiagnostic, diagnostic, order->items[i]->diagnostics) {
            bool misleads =
                cu_is(diagnostic->id, "pda_noise") || cu_is(diagnostic->id, "mixed_instructions");
            if (!cu_is_advice(diagnostic) ||
                (diagnostic->severity < CU_SEVERITY_WARNING && !misleads) || ++count > ADVICE_LINES)
                continue;
            cu_puts(page->out,
                    count == 1 ? "\nFindings (`cu-ci explain SCENARIO` gives advice):\n" : "");
            CuText line = cu_format(page->arena, "%.*s: %.*s", CU_SHOW(order->items[i]->name),
                                    CU_SHOW(diagnostic->evidence));
            cu_put_wrapped(page->out, REASON_INDENT, cu_shorten_addresses(page->arena, line));
        }
    if (count > ADVICE_LINES)
        cu_printf(page->out, "  and %s more\n", cu_grouped(count - ADVICE_LINES).text);
}

void cu_draw_closing(const CuPage *page) {
    const CuReport *report = page->report;
    CuTexts lines = cu_list_closing_lines(page->arena, report);
    bool binaries_alone =
        !report->scenarios.count && (report->programs.count || report->profiles.count);
    if (binaries_alone && !report->summary.exit)
        return;
    cu_puts(page->out, page->out->length ? "\n" : "");
    for (size_t i = 0; !binaries_alone && i < lines.count; i++)
        cu_put_wrapped(page->out, 0, lines.items[i]);
    cu_put_wrapped(page->out, 0, cu_describe_verdict(page->arena, report, false));
}

void cu_render_table(const CuPage *page) {
    CuScenarioOrder order = cu_order_for_reading(page->arena, page->report);
    if (order.count)
        draw_rows(page, &order);
    draw_advice(page, &order);
    cu_render_binaries_text(page);
    cu_draw_closing(page);
}
