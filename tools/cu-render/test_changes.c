#include "test_changes.h"

#include "base/map.h"
#include "base/number.h"
#include "blame.h"
#include "model/costs.h"
#include "model/test_names.h"
#include "report/names.h"
#include "wording.h"

enum { NAMED_FAILING_TESTS = 3 };

/* A test, over all scenarios. */
typedef struct Presence {
    CuText name;
    CuText baseline_name;
    bool in_baseline;
    bool in_run;
} Presence;

static void list_change(CuArena *arena, const Presence *test, CuTestChanges *changes) {
    if (!test->in_baseline)
        *CU_APPEND(arena, changes->added) = test->name;
    else if (!test->in_run)
        *CU_APPEND(arena, changes->removed) = cu_or(test->baseline_name, test->name);
    else if (test->baseline_name.length &&
             !cu_equal(cu_unnumbered_test(arena, test->name),
                       cu_unnumbered_test(arena, test->baseline_name)))
        *CU_APPEND(arena, changes->renamed) = (CuPair){test->baseline_name, test->name};
}

CuTestChanges cu_find_test_changes(CuArena *arena, const CuReport *report) {
    CuMap by_name = {0};
    CU_LIST(Presence *) tests = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios)
        CU_EACH (const CuTestResult, test, scenario->tests) {
            if (test->change == CU_TEST_NOT_COMPARED && !test->baseline_name.length)
                continue;
            Presence *presence = cu_map_get(&by_name, test->name);
            if (!presence) {
                presence = CU_NEW(arena, Presence);
                presence->name = test->name;
                cu_map_put(&by_name, test->name, presence);
                *CU_APPEND(arena, tests) = presence;
            }
            presence->baseline_name = cu_or(presence->baseline_name, test->baseline_name);
            presence->in_baseline |= test->change != CU_TEST_NEW;
            presence->in_run |= test->change != CU_TEST_REMOVED;
        }
    CuTestChanges changes = {0};
    for (size_t i = 0; i < tests.count; i++) {
        /* A test's set-up comes and goes with it, and people do not count it as another. */
        const Presence *owner = cu_map_get(&by_name, cu_test_without_set_up(tests.items[i]->name));
        if (!owner || owner == tests.items[i])
            list_change(arena, tests.items[i], &changes);
    }
    cu_map_free(&by_name);
    /* Under replay, a test is new only to the rows of the calls whose outcome changed. */
    if (report->behavior.count)
        changes.added.count = 0;
    CU_SORT(changes.added, cu_order_by_name);
    CU_SORT(changes.removed, cu_order_by_name);
    CU_SORT(changes.renamed, cu_order_by_name);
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
        cu_add_text(arena, lines, "%s %s test%s: %s.", cu_grouped(names->count).text, kind,
                    cu_plural(names->count), cu_list_names(arena, &quoted, most).data);
}

/* Takes the titles that both names end in off them, which leaves the file or group that changed. */
static CuPair changed_part(CuArena *arena, CuPair names) {
    CuText old = cu_unnumbered_test(arena, names.key);
    CuText new = cu_unnumbered_test(arena, names.value);
    CuPair heads = {old, new};
    while (old.length && new.length && old.data[--old.length] == new.data[--new.length]) {
        CuText rest = cu_span(cu_end(old), cu_end(heads.key));
        if (cu_starts(rest, CU_PATH_SEPARATOR) || cu_starts(rest, "::"))
            heads = (CuPair){old, new};
    }
    return heads;
}

typedef struct Rename {
    CuPair heads;
    const CuPair *first;
    size_t tests;
} Rename;

static CuText describe_rename(CuArena *arena, const Rename *rename) {
    CuPair names = rename->tests == 1 ? *rename->first : rename->heads;
    return cu_format(arena, "%s renamed test%s: %s is now %s.", cu_grouped(rename->tests).text,
                     cu_plural(rename->tests), in_quotes(arena, names.key).data,
                     in_quotes(arena, names.value).data);
}

static void describe_renames(CuArena *arena, const CuPairs *renamed, size_t most, CuTexts *lines) {
    CuMap by_heads = {0};
    CU_LIST(Rename *) renames = {0};
    CU_EACH (const CuPair, names, *renamed) {
        CuPair heads = changed_part(arena, *names);
        CuText key = cu_format(arena, "%.*s\n%.*s", CU_SHOW(heads.key), CU_SHOW(heads.value));
        Rename *rename = cu_map_get(&by_heads, key);
        if (!rename) {
            rename = *CU_APPEND(arena, renames) = CU_NEW(arena, Rename);
            *rename = (Rename){heads, names, 0};
            cu_map_put(&by_heads, key, rename);
        }
        rename->tests++;
    }
    cu_map_free(&by_heads);
    size_t others = renamed->count;
    for (size_t i = 0; i < cu_min(renames.count, most); i++) {
        CuText line = describe_rename(arena, renames.items[i]);
        *CU_APPEND(arena, *lines) = line;
        others -= renames.items[i]->tests;
    }
    if (others)
        cu_add_text(arena, lines, "%s more renamed test%s.", cu_grouped(others).text,
                    cu_plural(others));
}

CuTexts cu_describe_test_changes(CuArena *arena, const CuTestChanges *changes, size_t most) {
    CuTexts lines = {0};
    describe_list(arena, "new", &changes->added, most, &lines);
    describe_list(arena, "removed", &changes->removed, most, &lines);
    describe_renames(arena, &changes->renamed, most, &lines);
    return lines;
}

CuTexts cu_name_failing_tests(CuArena *arena, const CuScenario *scenario) {
    CuTexts lines = {0};
    const CuComparison *comparison = scenario->baseline_comparison;
    if (!comparison || !comparison->test.length || !comparison->delta_units)
        return lines;
    cu_add_text(arena, &lines, "test: %.*s", CU_SHOW(comparison->test));
    CuTexts others = {0};
    CU_EACH (const CuTestResult, test, scenario->tests)
        if (test->over_limit && !cu_equal(test->name, comparison->test))
            cu_add_text(arena, &others, "%s (%s)", in_quotes(arena, test->name).data,
                        cu_signed(test->delta_units).text);
    if (others.count)
        cu_add_text(arena, &lines, "also over the limit in %s",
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
                                 .test_changed = test->test_changed,
                                 .blame = test->blame,
                                 .functions = test->functions,
                                 .code = test->code};
            add_change(&grid, scenario, test);
            cu_grid_cell(&grid, is_doubtful(scenario, test) ? CU_TEXT("")
                                                            : cu_describe_cause(grid.arena, &pair));
        }
    }
    cu_table(document, &grid);
}
