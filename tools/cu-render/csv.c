/* A row for each scenario, and one for anything else that keeps the run from passing. */
#include "base/number.h"
#include "behavior.h"
#include "binary_csv.h"
#include "formats.h"
#include "record/records.h"
#include "summary.h"
#include "wording.h"

#include <inttypes.h>

static const char *const headings[] = {"scenario",  "status",      "total_cu",   "basis",
                                       "samples",   "min",         "median",     "max",
                                       "budget",    "baseline_cu", "delta_cu",   "delta_pct",
                                       "cpi_count", "cpi_depth",   "confidence", "test"};

static void add_absent(CuGrid *grid, size_t cells) {
    for (size_t i = 0; i < cells; i++)
        cu_grid_cell(grid, CU_TEXT("n/a"));
}

static void add_name(CuGrid *grid, const char *const *names, unsigned value) {
    cu_grid_cell(grid, cu_text(value ? cu_enum_name(names, value) : "n/a"));
}

static void add_samples(CuGrid *grid, const CuSampleStats *stats) {
    if (!stats || !stats->count) {
        add_absent(grid, 4);
        return;
    }
    cu_grid_plain_count(grid, cu_count(stats->count));
    cu_grid_plain_count(grid, cu_count(stats->min));
    cu_grid_plain_count(grid, cu_count(stats->median));
    cu_grid_plain_count(grid, cu_count(stats->max));
}

static void add_change(CuGrid *grid, const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    cu_grid_plain_count(grid, comparison ? cu_count(comparison->baseline_units) : (CuCount){0});
    if (!comparison || !cu_change_is_known(scenario)) {
        add_absent(grid, 2);
        return;
    }
    cu_grid_printf(grid, "%" PRId64, comparison->delta_units);
    if (comparison->delta_pct.known)
        cu_grid_printf(grid, "%.2f", comparison->delta_pct.value);
    else
        add_absent(grid, 1);
}

static void add_scenario(CuGrid *grid, const CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    const CuComparison *comparison = scenario->baseline_comparison;
    cu_grid_cell(grid, scenario->name);
    add_name(grid, cu_status_names, scenario->status);
    cu_grid_plain_count(grid, measurement->total_cu);
    add_name(grid, cu_basis_names, measurement->total_basis);
    add_samples(grid, measurement->sample_stats);
    cu_grid_plain_count(grid, cu_budget_of(scenario));
    add_change(grid, scenario);
    cu_grid_plain_count(grid, measurement->cpi_count);
    cu_grid_plain_count(grid, measurement->cpi_depth);
    add_name(grid, cu_level_names, scenario->confidence ? scenario->confidence->level : 0);
    cu_grid_cell(grid, comparison && comparison->test.length ? comparison->test : CU_TEXT("n/a"));
}

static void add_status_alone(CuGrid *grid, CuText name, CuStatus status) {
    cu_grid_cell(grid, name);
    add_name(grid, cu_status_names, status);
    add_absent(grid, CU_LENGTH(headings) - 2);
}

static void add_behavior(CuGrid *grid, const CuBehavior *change) {
    cu_grid_cell(grid, cu_name_behavior(grid->arena, change));
    add_name(grid, cu_status_names, change->allowed ? CU_STATUS_WARN : CU_STATUS_FAIL);
    add_absent(grid, 2);
    cu_grid_plain_count(grid, cu_count(change->transactions));
    add_absent(grid, CU_LENGTH(headings) - 6);
    cu_grid_cell(grid, change->test);
}

void cu_render_csv(const CuPage *page) {
    const CuReport *report = page->report;
    if (!report->scenarios.count && (report->programs.count || report->profiles.count)) {
        cu_render_binaries_csv(page);
        return;
    }
    CuGrid grid = {.arena = page->arena};
    for (size_t i = 0; i < CU_LENGTH(headings); i++)
        cu_grid_column(&grid, headings[i], CU_LEFT);
    CU_EACH (const CuScenario, scenario, report->scenarios)
        add_scenario(&grid, scenario);
    CU_EACH (const CuBehavior, change, report->behavior)
        add_behavior(&grid, change);
    CU_EACH (const CuProgram, program, report->programs)
        if (program->status > CU_STATUS_PASS)
            add_status_alone(&grid, program->name, program->status);
    if (report->summary.verdicts.count)
        add_status_alone(&grid, CU_TEXT(CU_WHOLE_RUN), cu_verdict_status(report));
    CuDocument document = cu_document_on(page, &cu_csv_writer);
    cu_table(&document, &grid);
}
