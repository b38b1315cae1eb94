#include "replay_needs.h"

#include "base/map.h"
#include "cli/config_options.h"
#include "cu-render/render.h"
#include "cu-replay/options.h"

/* A trace of a large transaction takes a tenth of a second, and a reader follows few of them. */
enum { MAX_PROFILED_FAILURES = 10 };

bool cu_replay_for_flags(CuReplays *replays) {
    CuInvocation *invocation = replays->invocation;
    const CuRenderSettings *render = cu_settings(invocation, &cu_render_options);
    const CuClusterSettings *cluster = cu_settings(invocation, &cu_cluster_options);
    CuText format = render ? render->format : (CuText){0};
    /* `cu-ci replay` has put the cluster's programs on both of its sides. */
    if (cluster && cluster->url.data && !cu_settings(invocation, &cu_replay_options) &&
        !cu_replay_on_cluster(replays))
        return false;
    if (cu_is(format, "lcov"))
        cu_trace_captures(replays, (CuReplayChoice){0});
    if (cu_starts(format, "limits"))
        cu_add_luck(replays, (CuReplayChoice){0});
    return true;
}

static bool add_partners(CuReplays *replays, const CuReport *report) {
    CuTexts tests = {0};
    CuMap listed = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios)
        CU_EACH (CuTestResult, test, scenario->tests)
            if (test->has_no_partner && !cu_map_get(&listed, test->name)) {
                cu_map_put(&listed, test->name, test);
                *CU_APPEND(replays->invocation->arena, tests) = test->name;
            }
    cu_map_free(&listed);
    return tests.count && !cu_settings(replays->invocation, &cu_replay_options) &&
           cu_add_partners(replays, tests);
}

static bool add_luck(CuReplays *replays, const CuReport *report) {
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (scenario->baseline_comparison && scenario->baseline_comparison->needs_luck)
            return cu_add_luck(replays, (CuReplayChoice){.reference_too = true});
    return false;
}

/* A baseline cannot be traced afterwards, so this is for --against and replay alone. */
static bool trace_failures(CuReplays *replays, const CuReport *report) {
    CuReplayChoice choice = {.reference_too = true};
    size_t failures = 0;
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        const CuComparison *change = scenario->baseline_comparison;
        if (scenario->status != CU_STATUS_FAIL || !change || change->delta_units <= 0 ||
            !change->test.length || change->code || failures++ >= MAX_PROFILED_FAILURES)
            continue;
        *CU_APPEND(replays->invocation->arena, choice.costs) = change->baseline_units;
        *CU_APPEND(replays->invocation->arena, choice.costs) = change->current_units;
        *CU_APPEND(replays->invocation->arena, choice.tests) = change->test;
        CU_EACH (const CuTestResult, test, scenario->tests)
            if (cu_equal(test->name, change->test) && test->baseline_name.length)
                *CU_APPEND(replays->invocation->arena, choice.tests) = test->baseline_name;
    }
    return replays->reference.data && choice.tests.count && cu_trace_captures(replays, choice);
}

CuReplayStep *const cu_refining_steps[] = {add_partners, add_luck, trace_failures, NULL};
