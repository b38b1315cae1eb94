#include "tables.h"

#include "base/number.h"
#include "blame.h"
#include "record/verdict.h"
#include "report/names.h"

static bool has_budget(const CuScenario *scenario) {
    return cu_budget_of(scenario).known;
}

static bool has_several_samples(const CuScenario *scenario) {
    return scenario->measurement.sample_stats && scenario->measurement.sample_stats->count > 1;
}

static bool has_change(const CuScenario *scenario) {
    return cu_is_new(scenario) || cu_known_change(scenario);
}

/* Whether it has no verdict because of one test, whose two costs are then shown. */
static bool is_about_a_test(const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    return comparison && comparison->ambiguous && comparison->test.length;
}

static bool has_test(const CuScenario *scenario) {
    return is_about_a_test(scenario) ||
           (cu_known_change(scenario) && scenario->baseline_comparison->test.length);
}

static bool has_cause(const CuScenario *scenario) {
    return cu_known_change(scenario) && scenario->baseline_comparison->blame.count;
}

static bool any(const CuScenarioOrder *scenarios, bool (*has)(const CuScenario *)) {
    for (size_t i = 0; i < scenarios->count; i++)
        if (has(scenarios->items[i]))
            return true;
    return false;
}

static void add_name(CuGrid *grid, const CuScenario *scenario) {
    cu_grid_cell(grid, cu_display_name(grid->arena, scenario->name));
}

static void add_samples(CuGrid *grid, const CuScenario *scenario) {
    const CuSampleStats *stats = scenario->measurement.sample_stats;
    cu_grid_count(grid, stats ? cu_count(stats->count) : (CuCount){0});
}

static void add_least(CuGrid *grid, const CuScenario *scenario) {
    const CuSampleStats *stats = scenario->measurement.sample_stats;
    cu_grid_cell(grid, cu_describe_units(grid->arena, stats ? cu_count(stats->min) : (CuCount){0},
                                         scenario->measurement.total_basis));
}

static void add_total(CuGrid *grid, const CuScenario *scenario) {
    cu_grid_cell(grid, cu_describe_units(grid->arena, scenario->measurement.total_cu,
                                         scenario->measurement.total_basis));
}

static void add_budget(CuGrid *grid, const CuScenario *scenario) {
    cu_grid_count(grid, cu_budget_of(scenario));
}

static void add_before(CuGrid *grid, const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    cu_grid_count(grid, comparison ? cu_count(comparison->baseline_units) : (CuCount){0});
}

static void add_now(CuGrid *grid, const CuScenario *scenario) {
    if (!cu_change_is_known(scenario) && !is_about_a_test(scenario)) {
        add_total(grid, scenario);
        return;
    }
    cu_grid_cell(grid, cu_describe_units(grid->arena,
                                         cu_count(scenario->baseline_comparison->current_units),
                                         scenario->measurement.total_basis));
}

static void add_change(CuGrid *grid, const CuScenario *scenario) {
    if (!cu_change_is_known(scenario)) {
        if (cu_find_result(&scenario->policy_results, "outcome_regression"))
            cu_grid_coloured(grid, CU_TEXT("now fails"), CU_RED);
        else
            cu_grid_cell(grid, cu_text(cu_is_new(scenario) ? "new" : "n/a"));
        return;
    }
    int64_t change = cu_known_change(scenario);
    CuText text = cu_describe_change(grid->arena, change, scenario->baseline_comparison->delta_pct);
    cu_grid_coloured(grid, text, cu_change_colour(change));
}

static void add_status(CuGrid *grid, const CuScenario *scenario) {
    cu_grid_coloured(grid, cu_text(cu_status_word(scenario->status)),
                     cu_status_colour(scenario->status));
}

static void add_test(CuGrid *grid, const CuScenario *scenario) {
    cu_grid_cell(grid, has_test(scenario) ? scenario->baseline_comparison->test : CU_TEXT(""));
}

static void add_cause(CuGrid *grid, const CuScenario *scenario) {
    cu_grid_cell(grid, has_cause(scenario)
                           ? cu_describe_cause(grid->arena, scenario->baseline_comparison)
                           : CU_TEXT(""));
}

typedef struct Column {
    const char *heading;
    void (*add_cell)(CuGrid *grid, const CuScenario *scenario);
    CuAlignment alignment;
    bool shown;
} Column;

static void add_table(CuDocument *document, const CuScenarioOrder *scenarios, const Column *columns,
                      size_t count) {
    CuGrid grid = {.arena = document->arena};
    for (const Column *column = columns; column < columns + count; column++)
        if (column->shown)
            cu_grid_column(&grid, column->heading, column->alignment);
    for (size_t i = 0; i < scenarios->count; i++)
        for (const Column *column = columns; column < columns + count; column++)
            if (column->shown)
                column->add_cell(&grid, scenarios->items[i]);
    cu_table(document, &grid);
}

void cu_add_cost_table(CuDocument *document, const CuScenarioOrder *scenarios) {
    bool several = any(scenarios, has_several_samples);
    const Column columns[] = {
        {"Scenario", add_name, CU_NAME, true},
        {"Samples", add_samples, CU_RIGHT, several},
        {"Min", add_least, CU_RIGHT, several},
        {"Actual CU", add_total, CU_RIGHT, true},
        {"Budget", add_budget, CU_RIGHT, any(scenarios, has_budget)},
        {"Change", add_change, CU_RIGHT, any(scenarios, has_change)},
        {"Status", add_status, CU_LEFT, true},
    };
    add_table(document, scenarios, columns, CU_LENGTH(columns));
}

void cu_add_change_table(CuDocument *document, const CuScenarioOrder *scenarios, bool wide) {
    bool tests = any(scenarios, has_test);
    const Column columns[] = {
        {"Scenario", add_name, CU_NAME, true},
        {"Before", add_before, CU_RIGHT, true},
        {"Now", add_now, CU_RIGHT, true},
        {"Change", add_change, CU_RIGHT, true},
        {"Budget", add_budget, CU_RIGHT, wide && any(scenarios, has_budget)},
        {"Status", add_status, CU_LEFT, true},
        {"Test", add_test, CU_PATH, tests},
        {"Cause", add_cause, CU_PATH, (wide || !tests) && any(scenarios, has_cause)},
    };
    add_table(document, scenarios, columns, CU_LENGTH(columns));
}
