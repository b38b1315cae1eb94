#include "test_changes.h"

#include "base/map.h"
#include "base/number.h"
#include "blame.h"
#include "report/names.h"
#include "wording.h"

enum { NAMED_FAILING_TESTS = 3 };

/* Where a test was seen, over all scenarios. */
typedef struct Presence {
    CuText name;
    bool in_baseline;
    bool in_run;
} Presence;

CuTestChanges cu_find_test_changes(CuArena *arena, const CuReport *report) {
    CuMap by_name = {0};
    CU_LIST(Presence *) tests = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios)
        CU_EACH (const CuTestResult, test, scenario->tests) {
            if (test->change == CU_TEST_NOT_COMPARED)
                continue;
            Presence *presence = cu_map_get(&by_name, test->name);
            if (!presence) {
                presence = CU_NEW(arena, Presence);
                presence->name = test->name;
                cu_map_put(&by_name, test->name, presence);
                *CU_APPEND(arena, tests) = presence;
            }
            presence->in_baseline |= test->change != CU_TEST_NEW;
            presence->in_run |= test->change != CU_TEST_REMOVED;
        }
    cu_map_free(&by_name);
    CuTestChanges changes = {0};
    for (size_t i = 0; i < tests.count; i++) {
        if (!tests.items[i]->in_baseline)
            *CU_APPEND(arena, changes.added) = tests.items[i]->name;
        else if (!tests.items[i]->in_run)
            *CU_APPEND(arena, changes.removed) = tests.items[i]->name;
    }
    CU_SORT(changes.added, cu_order_by_name);
    CU_SORT(changes.removed, cu_order_by_name);
    return changes;
}

/* Titles hold commas and the word "and" themselves. */
static CuText in_quotes(CuArena *arena, CuText name) {
    return cu_format(arena, "\"%.*s\"", CU_SHOW(name));
}

static void describe_list(CuArena *arena, const char *kind, const CuTexts *names, size_t most,
                          CuTexts *lines) {
    CuTexts quoted = {0};
    CU_EACH (const CuText, name, *names)
        *CU_APPEND(arena, quoted) = in_quotes(arena, *name);
    if (names->count)
        cu_add_remark(arena, lines, "%s %s test%s: %s.", cu_grouped(names->count).text, kind,
                      cu_plural(names->count), cu_list_names(arena, &quoted, most).data);
}

CuTexts cu_describe_test_changes(CuArena *arena, const CuTestChanges *changes, size_t most) {
    CuTexts lines = {0};
    describe_list(arena, "new", &changes->added, most, &lines);
    describe_list(arena, "removed", &changes->removed, most, &lines);
    return lines;
}

CuTexts cu_name_failing_tests(CuArena *arena, const CuScenario *scenario) {
    CuTexts lines = {0};
    const CuComparison *comparison = scenario->baseline_comparison;
    if (!comparison || !comparison->test.length || !comparison->delta_units)
        return lines;
    cu_add_remark(arena, &lines, "test: %.*s", CU_SHOW(comparison->test));
    CuTexts others = {0};
    CU_EACH (const CuTestResult, test, scenario->tests)
        if (test->over_limit && !cu_equal(test->name, comparison->test))
            cu_add_remark(arena, &others, "%s (%s)", in_quotes(arena, test->name).data,
                          cu_signed(test->delta_units).text);
    if (others.count)
        cu_add_remark(arena, &lines, "also over the limit in %s",
                      cu_list_names(arena, &others, NAMED_FAILING_TESTS).data);
    return lines;
}

static int largest_change_first(const void *a, const void *b) {
    const CuTestResult *first = *(const CuTestResult *const *)a;
    const CuTestResult *second = *(const CuTestResult *const *)b;
    if (first->over_limit != second->over_limit)
        return first->over_limit ? -1 : 1;
    int order = cu_order(cu_magnitude(second->delta_units), cu_magnitude(first->delta_units));
    if (!order)
        order = cu_order(second->current_units.value, first->current_units.value);
    return order ? order : cu_compare(first->name, second->name);
}

/* A fall may only be a log that was cut short. */
static bool is_doubtful(const CuScenario *scenario, const CuTestResult *test) {
    return test->delta_units < 0 && cu_is_incomplete(scenario);
}

static void add_change(CuGrid *grid, const CuScenario *scenario, const CuTestResult *test) {
    switch (is_doubtful(scenario, test) ? CU_TEST_NOT_COMPARED : test->change) {
    case CU_TEST_SAME:
    case CU_TEST_CHANGED:
        cu_grid_change(grid, test->delta_units);
        break;
    case CU_TEST_NEW:
        cu_grid_cell(grid, CU_TEXT("new"));
        break;
    case CU_TEST_REMOVED:
        cu_grid_cell(grid, CU_TEXT("removed"));
        break;
    case CU_TEST_NOW_FAILS:
        cu_grid_coloured(grid, CU_TEXT("now fails"), CU_RED);
        break;
    default:
        cu_grid_cell(grid, CU_TEXT("n/a"));
    }
}

void cu_add_test_table(CuDocument *document, const CuScenario *scenario) {
    CU_LIST(const CuTestResult *) tests = {0};
    CU_EACH (const CuTestResult, test, scenario->tests)
        *CU_APPEND(document->arena, tests) = test;
    CU_SORT(tests, largest_change_first);
    bool compared = scenario->baseline_comparison != NULL;
    CuGrid grid = {.arena = document->arena};
    cu_grid_column(&grid, "Test", CU_PATH);
    cu_grid_column(&grid, "Samples", CU_RIGHT);
    if (compared)
        cu_grid_column(&grid, "Before", CU_RIGHT);
    cu_grid_column(&grid, compared ? "Now" : "CU", CU_RIGHT);
    if (compared) {
        cu_grid_column(&grid, "Change", CU_RIGHT);
        cu_grid_column(&grid, "Cause", CU_PATH);
    }
    for (size_t i = 0; i < tests.count; i++) {
        const CuTestResult *test = tests.items[i];
        cu_grid_cell(&grid, test->name);
        cu_grid_count(&grid, cu_count(test->samples));
        if (compared)
            cu_grid_count(&grid, test->baseline_units);
        cu_grid_count(&grid, test->current_units);
        if (compared) {
            CuComparison pair = {.delta_units = test->delta_units,
                                 .blame = test->blame,
                                 .stretches = test->stretches,
                                 .functions = test->functions,
                                 .code = test->code};
            add_change(&grid, scenario, test);
            cu_grid_cell(&grid, is_doubtful(scenario, test) ? CU_TEXT("")
                                                            : cu_describe_cause(grid.arena, &pair));
        }
    }
    cu_table(document, &grid);
}
