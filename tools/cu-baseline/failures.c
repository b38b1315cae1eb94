#include "failures.h"

#include "model/names.h"
#include "store.h"

static bool fails_more_in_test(const CuBaselineEntry *failed, const CuTestSamples *test) {
    const CuTestSamples *old = cu_find_test(failed, test->name);
    return test->failed > (old ? old->failed : 0);
}

static bool fails_more_in_all(const CuBaselineEntry *failed, const CuState *state) {
    return !failed || (failed->costs && state->costs.count > failed->costs->count);
}

/* `failed` is the baseline's entry for the row whose state this is, and may be NULL. */
static bool has_gained_calls_of(const CuBaselineEntry *twin, const CuBaselineEntry *failed,
                                const CuState *state) {
    if (!twin->roster.tests.count || !state->roster.tests.count)
        return fails_more_in_all(failed, state);
    CU_EACH (const CuTestSamples, test, state->roster.tests) {
        const CuTestSamples *old = cu_find_test(twin, test->name);
        if (old && old->samples.count && fails_more_in_test(failed, test))
            return true;
    }
    return false;
}

static CuText key_of(CuArena *arena, CuText program_id, CuText test) {
    return cu_format(arena, "%.*s %.*s", CU_SHOW(program_id), CU_SHOW(test));
}

void cu_note_failures(CuArena *arena, CuFailures *failures, const CuBaseline *baseline,
                      const CuScenario *scenario) {
    CuText twin_name = scenario->name;
    if (!baseline->records.count || !cu_take_suffix(&twin_name, CU_FAILED_SUFFIX))
        return;
    const CuState *state = scenario->state;
    const CuBaselineEntry *failed = cu_find_entry(baseline, scenario->name);
    const CuBaselineEntry *twin = cu_find_entry(baseline, twin_name);
    if (twin && has_gained_calls_of(twin, failed, state))
        cu_map_put(&failures->entries, twin->name, failures);
    if (!scenario->program_id.length || scenario->instruction.length)
        return;
    CU_EACH (const CuTestSamples, test, state->roster.tests)
        if (fails_more_in_test(failed, test))
            cu_map_put(&failures->nameless, key_of(arena, scenario->program_id, test->name),
                       failures);
    if (state->roster.unnamed_failed && fails_more_in_all(failed, state))
        cu_map_put(&failures->nameless, key_of(arena, scenario->program_id, (CuText){0}), failures);
}

bool cu_calls_now_fail(const CuFailures *failures, const CuBaselineEntry *entry) {
    return cu_map_get(&failures->entries, entry->name) != NULL;
}

bool cu_fails_before_its_name(CuArena *scratch, const CuFailures *failures, CuText program_id,
                              CuText test) {
    return cu_map_get(&failures->nameless, key_of(scratch, program_id, test)) != NULL;
}

void cu_free_failures(CuFailures *failures) {
    cu_map_free(&failures->entries);
    cu_map_free(&failures->nameless);
}
