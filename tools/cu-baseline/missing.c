#include "missing.h"

#include "base/number.h"
#include "matching.h"
#include "model/histogram.h"
#include "record/verdict.h"

CuScenario cu_vanished_scenario(const CuBaselineEntry *entry, const CuRun *run) {
    return (CuScenario){.name = entry->name,
                        .gated = true,
                        .program_id = entry->program_id,
                        .instruction = entry->instruction,
                        .about = {.tags = entry->tags, .expected = entry->expected},
                        .baseline = CU_BASELINE_VANISHED,
                        .policy = run->defaults};
}

/* Returns whether a call that succeeded in one of them now fails. */
static bool list_tests(CuArena *arena, const CuAbsence *absence, CuTestResults *results) {
    bool any_fails = false;
    CU_EACH (const CuTestSamples, test, absence->entry->roster.tests) {
        if (!test->samples.count)
            continue;
        bool fails = cu_outcomes_of(test).succeeded &&
                     cu_fails_elsewhere(arena, absence->failures, absence->entry, test->name);
        *CU_APPEND(arena, *results) =
            (CuTestResult){.name = test->name,
                           .baseline_name = test->former_name,
                           .change = fails ? CU_TEST_NOW_FAILS : CU_TEST_REMOVED,
                           .baseline_units = cu_count(cu_highest_cost(&test->samples))};
        any_fails |= fails;
    }
    return any_fails;
}

/* A `match` rule keeps count of the calls that fit it and failed. */
static bool has_diverted_calls(const CuState *state) {
    return state && (state->roster.unnamed_diverted || state->roster.tests.count);
}

static CuText why_vanished(CuArena *arena, const CuAbsence *absence, bool now_fails) {
    if (absence->other_grouping.length)
        return cu_format(arena, "it is not in this run: %s; group the run as the baseline is",
                         absence->other_grouping.data);
    if (now_fails)
        return CU_TEXT(
            "every call of it now fails, and its `/failed` row has the error; if that is "
            "meant, run `cu-ci baseline prune`");
    if (absence->against_capture)
        return CU_TEXT("it is in the capture of --against and not in this run; check that all the "
                       "tests ran, and if it is gone for good pass --allow-missing");
    return CU_TEXT("it is in the baseline and not in this run; check that all the tests ran, and "
                   "if it is gone for good run `cu-ci baseline prune`");
}

bool cu_judge_absence(CuArena *arena, const CuAbsence *absence, CuScenario *scenario) {
    const CuBaselineEntry *entry = absence->entry;
    scenario->tests = (CuTestResults){0};
    bool fails_in_test = entry && list_tests(arena, absence, &scenario->tests);
    if (fails_in_test && cu_is_on(scenario->policy.fail_on_regression, true)) {
        scenario->unknown_reason = (CuText){0};
        scenario->verdicts = (CuVerdicts){0};
        cu_check_outcomes(arena, absence->failures,
                          absence->against_capture ? "pass --fail-on-regression=false"
                                                   : "run `cu-ci baseline prune`",
                          scenario);
        return true;
    }
    bool now_fails =
        fails_in_test || (entry && cu_fails_without_names(arena, absence->failures, entry));
    if (absence->allowed && !now_fails && !has_diverted_calls(scenario->state))
        return false;
    /* A suite that crashed half way looks just like one that lost a test. */
    scenario->status = CU_STATUS_UNKNOWN;
    if (!scenario->unknown_reason.length)
        scenario->unknown_reason = why_vanished(arena, absence, now_fails);
    if (entry && !scenario->verdicts.count)
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_UNMEASURED, scenario->unknown_reason);
    return true;
}
