#include "renames.h"

#include "baseline_file.h"
#include "model/names.h"
#include "model/test_names.h"

typedef struct Renamer {
    CuArena *arena;
    const CuPartners *partners;
    CuMap old_names;
    CuMap last_numbers; /* that were tried, by the name that namesakes share */
    CuMap new_names;    /* by the old one */
} Renamer;

static CuText take_free_name(Renamer *renamer, CuText name) {
    CuText shared = cu_unnumbered_test(renamer->arena, name);
    size_t *last = cu_map_get(&renamer->last_numbers, shared);
    if (!last) {
        last = CU_NEW(renamer->arena, size_t);
        *last = 1;
        cu_map_put(&renamer->last_numbers, shared, last);
    }
    while (cu_map_get(&renamer->old_names, name) || cu_run_has_test(renamer->partners, name))
        name = cu_numbered_test(renamer->arena, shared, ++*last);
    return name;
}

/* A test with no partner makes way for the test of the run that has its name. */
static void choose_name(Renamer *renamer, CuText name) {
    const CuWholeTest *test = cu_map_get(&renamer->partners->before.by_name, name);
    const CuWholeTest *partner = test ? test->partner : NULL;
    bool stays =
        partner ? cu_equal(partner->name, name) : !cu_run_has_test(renamer->partners, name);
    if (stays || cu_map_get(&renamer->new_names, name))
        return;
    CuText *chosen = CU_NEW(renamer->arena, CuText);
    *chosen = partner ? partner->name : take_free_name(renamer, name);
    cu_map_put(&renamer->new_names, name, chosen);
}

static void rename_tests(const Renamer *renamer, CuTests *tests) {
    CuTests renamed = {cu_arena_array(renamer->arena, tests->count, sizeof(CuTestSamples)), 0,
                       tests->count};
    CU_EACH (const CuTestSamples, test, *tests) {
        const CuText *name = cu_map_get(&renamer->new_names, test->name);
        CuTestSamples *copy = CU_APPEND(renamer->arena, renamed);
        *copy = *test;
        if (name) {
            copy->former_name = test->name;
            copy->name = *name;
        }
    }
    CU_SORT(renamed, cu_order_by_name);
    *tests = renamed;
}

/* The row of a test in a plain log of libtest is named without the test's binary. */
static void rename_row(CuArena *arena, const CuBaseline *baseline, CuBaselineEntry *entry) {
    const CuTestSamples *test = entry->roster.tests.items;
    if (entry->roster.tests.count != 1 || !test->former_name.length)
        return;
    CuText name = entry->name;
    CuText suffix = cu_text(cu_take_suffix(&name, CU_FAILED_SUFFIX) ? CU_FAILED_SUFFIX : "");
    CuText without_binary = cu_join(arena, cu_titles_of_test(test->name), suffix);
    if (cu_equal(name, test->former_name))
        entry->name = entry->scenario = cu_join(arena, test->name, suffix);
    else if (cu_equal(name, cu_titles_of_test(test->former_name)) &&
             !cu_find_entry(baseline, without_binary))
        entry->name = entry->scenario = without_binary;
}

size_t cu_follow_renames(CuArena *arena, const CuPartners *partners, const CuRun *run,
                         CuBaseline *baseline) {
    Renamer renamer = {.arena = arena, .partners = partners};
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        CU_EACH (const CuTestSamples, test, entry->roster.tests)
            cu_map_put(&renamer.old_names, test->name, &renamer);
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        CU_EACH (const CuTestSamples, test, entry->roster.tests)
            choose_name(&renamer, test->name);
    size_t count = renamer.new_names.count;
    if (count) {
        const CuBaseline old = *baseline;
        memset(&baseline->records, 0, sizeof baseline->records);
        CU_EACH (const CuBaselineEntry, entry, old.records) {
            CuBaselineEntry *copy = CU_APPEND(arena, baseline->records);
            *copy = *entry;
            rename_tests(&renamer, &copy->roster.tests);
            if (run->by == CU_BY_TEST)
                rename_row(arena, &old, copy);
        }
        CU_SORT(baseline->records, cu_order_by_name);
    }
    cu_map_free(&renamer.old_names);
    cu_map_free(&renamer.last_numbers);
    cu_map_free(&renamer.new_names);
    return count;
}
