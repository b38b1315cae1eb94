#include "data.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"
#include "data/json_writer.h"
#include "formats.h"
#include "record/records.h"
#include "record/verdict.h"
#include "report/binary.h"
#include "wording.h"

#include <inttypes.h>

/* The scenarios are most of it, so they are written one at a time into a gap in the rest. */
void cu_render_json(const CuPage *page) {
    CuReport rest = *page->report;
    CuBuffer frame = {0};
    CuBuffer compact = {0};
    rest.scenarios.count = 0;
    cu_encode_document(&frame, &cu_report_shape, &rest);
    CuText opening = CU_TEXT("\n  \"scenarios\": [");
    CuText whole = cu_buffer_text(&frame);
    CuText head = cu_span(whole.data, cu_find(whole, opening) + opening.length);
    cu_put(page->out, head);
    CU_EACH (const CuScenario, scenario, page->report->scenarios) {
        compact.length = 0;
        cu_encode(&compact, &cu_scenario_shape, scenario);
        cu_puts(page->out, scenario == page->report->scenarios.items ? "\n    " : ",\n    ");
        cu_put_json_indented(page->out, cu_buffer_text(&compact), 2);
        if (page->drain)
            page->drain(page);
    }
    cu_puts(page->out, page->report->scenarios.count ? "\n  " : "");
    cu_put(page->out, cu_after(whole, head.length));
    cu_buffer_free(&frame);
    cu_buffer_free(&compact);
}

static void add_count(CuGrid *grid, uint64_t value, bool known) {
    if (known)
        cu_grid_printf(grid, "%" PRIu64, value);
    else
        cu_grid_cell(grid, CU_TEXT("n/a"));
}

static void add_name(CuGrid *grid, const char *const *names, unsigned value) {
    cu_grid_cell(grid, cu_text(value ? cu_enum_name(names, value) : "n/a"));
}

void cu_render_csv(const CuPage *page) {
    static const char *const headings[] = {"scenario",  "status",      "total_cu",  "basis",
                                           "samples",   "min",         "median",    "max",
                                           "budget",    "baseline_cu", "delta_cu",  "delta_pct",
                                           "cpi_count", "cpi_depth",   "confidence"};
    const CuReport *report = page->report;
    if (!report->scenarios.count && (report->programs.count || report->profiles.count)) {
        cu_render_binaries_csv(page);
        return;
    }
    CuGrid grid = {.arena = page->arena};
    for (size_t i = 0; i < CU_LENGTH(headings); i++)
        cu_grid_column(&grid, headings[i], CU_LEFT);
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        const CuMeasurement *measurement = &scenario->measurement;
        const CuSampleStats stats =
            measurement->sample_stats ? *measurement->sample_stats : (CuSampleStats){0};
        const CuComparison *comparison = scenario->baseline_comparison;
        cu_grid_cell(&grid, scenario->name);
        add_name(&grid, cu_status_names, scenario->status);
        add_count(&grid, measurement->total_cu.value, measurement->total_cu.known);
        add_name(&grid, cu_basis_names, measurement->total_basis);
        add_count(&grid, stats.count, stats.count);
        add_count(&grid, stats.min, stats.count);
        add_count(&grid, stats.median, stats.count);
        add_count(&grid, stats.max, stats.count);
        add_count(&grid, scenario->policy.budget.value, scenario->policy.budget.known);
        add_count(&grid, comparison ? comparison->baseline_units : 0, comparison);
        cu_grid_cell(&grid, comparison ? cu_format(page->arena, "%" PRId64, comparison->delta_units)
                                       : CU_TEXT("n/a"));
        cu_grid_cell(&grid, comparison && comparison->delta_pct.known
                                ? cu_format(page->arena, "%.2f", comparison->delta_pct.value)
                                : CU_TEXT("n/a"));
        add_count(&grid, measurement->cpi_count.value, measurement->cpi_count.known);
        add_count(&grid, measurement->cpi_depth.value, measurement->cpi_depth.known);
        add_name(&grid, cu_level_names, scenario->confidence ? scenario->confidence->level : 0);
    }
    cu_grid_to_csv(&grid, page->out);
}

static bool fails_junit(const CuScenario *scenario) {
    return scenario->status >= CU_STATUS_UNKNOWN || scenario->verdicts.count;
}

static void put_test_case(const CuPage *page, CuText name, CuStatus status, bool fails,
                          const CuTexts *lines) {
    CuBuffer *out = page->out;
    cu_puts(out, "  <testcase name=\"");
    cu_put_xml(out, name);
    cu_puts(out, "\" classname=\"cu-profiler\"");
    if (!fails && status != CU_STATUS_WARN) {
        cu_puts(out, "/>\n");
        return;
    }
    cu_puts(out, fails ? ">\n    <failure message=\"" : ">\n    <system-out>WARN: ");
    if (fails) {
        cu_put_xml(out, lines->count ? lines->items[0] : cu_text(cu_status_word(status)));
        cu_printf(out, "\" type=\"%s\">", cu_status_word(status));
    }
    CU_EACH (const CuText, line, *lines) {
        cu_put_xml(out, *line);
        cu_putc(out, '\n');
    }
    cu_printf(out, "</%s>\n  </testcase>\n", fails ? "failure" : "system-out");
}

static void list_blame(CuArena *arena, const CuBlames *rows, const char *lead, CuTexts *lines) {
    CU_EACH (const CuBlame, row, *rows)
        *CU_APPEND(arena, *lines) = cu_format(arena, "%s %s%.*s", cu_signed(row->delta_units).text,
                                              lead, CU_SHOW(row->path));
}

void cu_render_junit(const CuPage *page) {
    const CuReport *report = page->report;
    const CuVerdicts *verdicts = &report->summary.verdicts;
    size_t failures = verdicts->count;
    CU_EACH (const CuScenario, scenario, report->scenarios)
        failures += fails_junit(scenario);
    CU_EACH (const CuProgram, program, report->programs)
        failures += program->status >= CU_STATUS_UNKNOWN;
    cu_printf(page->out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"cu-profiler\" "
              "tests=\"%zu\" failures=\"%zu\">\n",
              report->scenarios.count + report->programs.count + verdicts->count, failures);
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        CuTexts lines = cu_list_reasons(page->arena, scenario);
        if (cu_deserves_blame(scenario)) {
            list_blame(page->arena, &scenario->baseline_comparison->blame, "", &lines);
            list_blame(page->arena, &scenario->baseline_comparison->functions, "in ", &lines);
        }
        put_test_case(page, scenario->name, scenario->status, fails_junit(scenario), &lines);
    }
    CU_EACH (CuVerdict, verdict, *verdicts)
        put_test_case(page, CU_TEXT("(the run)"), CU_STATUS_UNKNOWN, true,
                      &(CuTexts){&verdict->reason, 1, 1});
    cu_render_binaries_junit(page);
    cu_puts(page->out, "</testsuite>\n");
}
