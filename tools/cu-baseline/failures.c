#include "failures.h"

#include "base/figures.h"
#include "baseline_file.h"
#include "model/names.h"
#include "model/regression.h"

#include <stdlib.h>

#define NO_TEST ((CuText){0})

static CuText key_of(CuArena *arena, CuText owner, CuText test) {
    return cu_format(arena, "%.*s\n%.*s", CU_SHOW(owner), CU_SHOW(test));
}

static bool fails_more_in_test(const CuBaselineEntry *failed, const CuTestSamples *test) {
    const CuTestSamples *old = cu_find_test(failed, test->name);
    return test->failed > (old ? old->failed : 0);
}

static bool fails_more_in_all(const CuBaselineEntry *failed, const CuState *state) {
    return !failed || (failed->costs && state->costs.count > failed->costs->count);
}

void cu_note_failures(CuArena *arena, CuFailures *failures, const CuBaseline *baseline,
                      const CuScenario *scenario) {
    CuText row = scenario->name;
    if (!baseline->records.count || !cu_take_suffix(&row, CU_FAILED_SUFFIX))
        return;
    const CuState *state = scenario->state;
    const CuBaselineEntry *failed = cu_find_entry(baseline, scenario->name);
    const CuBaselineEntry *twin = cu_find_entry(baseline, row);
    bool is_nameless =
        scenario->program_id.length && !cu_broader_instruction(scenario->instruction).length;
    CuText broader = cu_broader_scenario(arena, row, scenario->instruction);
    CU_EACH (const CuTestSamples, test, state->roster.tests) {
        if (!fails_more_in_test(failed, test))
            continue;
        cu_map_put(&failures->tests, cu_copy(arena, test->name), failures);
        cu_map_put(&failures->rows, key_of(arena, row, test->name), failures);
        cu_map_put(&failures->rows, key_of(arena, broader, test->name), failures);
        if (is_nameless)
            cu_map_put(&failures->nameless, key_of(arena, scenario->program_id, test->name),
                       failures);
    }
    if (!fails_more_in_all(failed, state))
        return;
    if (twin && (!twin->roster.tests.count || !state->roster.tests.count))
        cu_map_put(&failures->rows, key_of(arena, row, NO_TEST), failures);
    if (is_nameless && state->roster.unnamed_failed)
        cu_map_put(&failures->nameless, key_of(arena, scenario->program_id, NO_TEST), failures);
}

/* NULL when it has none, or only one whose failure the baseline has too. */
static const CuBlockedTest *blocked_transaction(const CuFailures *failures, CuText test) {
    const CuBlockedTests *all = &failures->blocked;
    const CuBlockedTest *blocked =
        all->count ? bsearch(&test, all->items, all->count, sizeof *blocked, cu_order_by_name)
                   : NULL;
    return blocked && (!blocked->in_row || cu_map_get(&failures->tests, test)) ? blocked : NULL;
}

bool cu_fails_elsewhere(CuArena *scratch, const CuFailures *failures, const CuBaselineEntry *entry,
                        CuText test) {
    return cu_map_get(&failures->nameless, key_of(scratch, entry->program_id, test)) ||
           (test.length &&
            (cu_map_get(&failures->rows, key_of(scratch, entry->name, test)) ||
             cu_map_get(&failures->rows, key_of(scratch, entry->former_name, test)) ||
             blocked_transaction(failures, test)));
}

bool cu_fails_without_names(CuArena *scratch, const CuFailures *failures,
                            const CuBaselineEntry *entry) {
    return cu_map_get(&failures->rows, key_of(scratch, entry->name, NO_TEST)) != NULL;
}

CuText cu_check_outcomes(CuArena *arena, const CuFailures *failures, const char *cure,
                         CuScenario *scenario) {
    CuText first = {0};
    uint64_t count = 0;
    CU_EACH (const CuTestResult, test, scenario->tests)
        if (test->change == CU_TEST_NOW_FAILS) {
            first = cu_or(first, test->name);
            count++;
        }
    if (!count)
        return first;
    const CuBlockedTest *blocked = blocked_transaction(failures, first);
    CuText message =
        cu_format(arena, "a call that succeeded in `%.*s` now fails there", CU_SHOW(first));
    if (blocked)
        message = cu_format(arena, "%s before it begins, with %.*s", message.data,
                            CU_SHOW(cu_or(blocked->error, CU_TEXT("no error given"))));
    if (count > 1)
        message = cu_format(arena, "%s, as in %s more test%s", message.data,
                            cu_grouped(count - 1).text, cu_plural(count - 1));
    cu_add_regression_result(
        arena, scenario,
        (CuPolicyResult){.policy_id = CU_TEXT("outcome_regression"),
                         .status = CU_STATUS_FAIL,
                         .message = message,
                         .remediation = cu_format(
                             arena, "%sIf the failure is meant, %s.",
                             blocked ? "" : "The scenario's `/failed` row has the error. ", cure)});
    return first;
}

void cu_free_failures(CuFailures *failures) {
    cu_map_free(&failures->rows);
    cu_map_free(&failures->nameless);
    cu_map_free(&failures->tests);
}
