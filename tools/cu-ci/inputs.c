#include "inputs.h"

#include "base/map.h"
#include "binaries.h"
#include "cli/config_options.h"
#include "cu-budget/budget.h"
#include "cu-parse/parse.h"
#include "io/folder.h"
#include "io/protect.h"
#include "jobs.h"
#include "model/policy.h"

#include <unistd.h>

typedef struct Inputs {
    CuArena *arena;
    CuTexts paths;
    CuMap listed;
} Inputs;

static void add_input(Inputs *inputs, CuText path) {
    while (cu_take(&path, "./"))
        continue;
    if (cu_map_get(&inputs->listed, path))
        return;
    path = cu_copy(inputs->arena, path);
    cu_map_put(&inputs->listed, path, inputs);
    *CU_APPEND(inputs->arena, inputs->paths) = path;
}

static bool add_matches(CuContext *context, Inputs *inputs, const CuConfig *config,
                        CuText pattern) {
    CuTexts matches = cu_expand_pattern(inputs->arena, pattern);
    CU_EACH (const CuText, path, matches)
        add_input(inputs, *path);
    return matches.count ||
           cu_fail(context, CU_EXIT_USAGE,
                   "%s: the input `%s` matches no file; run the tests that write it first",
                   config->path, pattern.data);
}

/* For patterns that no shell has expanded, as in the action's `logs`. */
static bool expand_operands(CuInvocation *invocation, Inputs *inputs) {
    CU_EACH (const CuText, operand, invocation->operands) {
        if (!strpbrk(operand->data, "*?[")) {
            *CU_APPEND(inputs->arena, inputs->paths) = *operand;
            continue;
        }
        CuTexts matches = cu_expand_pattern(inputs->arena, *operand);
        if (!matches.count)
            return cu_fail(invocation->context, CU_EXIT_USAGE,
                           "`%s` matches no file; run the tests that write it first",
                           operand->data);
        CU_EACH (const CuText, path, matches)
            *CU_APPEND(inputs->arena, inputs->paths) = *path;
    }
    return true;
}

/* A scenario with no file is left to cu-budget, which reports that it has no sample. */
static bool find_inputs(CuInvocation *invocation, const CuConfig *config, Inputs *inputs) {
    const CuBudgetSettings *settings = cu_settings(invocation, &cu_budget_options);
    CuText folder = cu_or(settings->logs_dir, CU_TEXT(CU_DEFAULT_LOGS_DIR));
    CuRun selection = {.scenarios = settings->scenarios, .tags = settings->tags};
    CU_EACH (const CuText, pattern, config->inputs)
        if (!add_matches(invocation->context, inputs, config, *pattern))
            return false;
    while (folder.length > 1 && cu_take_suffix(&folder, "/"))
        continue;
    CU_EACH (const CuScenarioConfig, scenario, config->scenario) {
        CuText path =
            cu_format(invocation->arena, "%.*s/%s.log", CU_SHOW(folder), scenario->name.data);
        if (cu_is_selected(&selection, scenario->name, &scenario->about.tags) &&
            access(path.data, F_OK) == 0)
            add_input(inputs, path);
    }
    if (!inputs->paths.count && access(CU_KEPT_CAPTURE, F_OK) == 0)
        add_input(inputs, CU_TEXT(CU_KEPT_CAPTURE));
    if (!inputs->paths.count && !config->scenario.count && !cu_list_programs(invocation).count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "there is no input: record your tests with `cu-ci test -- COMMAND`, name a "
                       "log file or - for standard input, or set `inputs` in the config");
    return true;
}

static CuTexts list_quietly(CuInvocation *invocation, const CuConfig *config) {
    CuInvocation quiet = *invocation;
    quiet.context = &(CuContext){0};
    Inputs inputs = {.arena = invocation->arena};
    bool ok = expand_operands(&quiet, &inputs) &&
              (inputs.paths.count || find_inputs(&quiet, config, &inputs));
    cu_map_free(&inputs.listed);
    return ok ? inputs.paths : (CuTexts){0};
}

CuTexts cu_list_inputs(CuInvocation *invocation) {
    return list_quietly(invocation, cu_config(invocation));
}

bool cu_reads_last_recording(CuInvocation *invocation) {
    const CuConfig *loaded = cu_config(invocation);
    if (invocation->operands.count || !loaded || access(CU_KEPT_CAPTURE, F_OK) != 0)
        return false;
    CuConfig config = cu_without_demo_scenarios(invocation->arena, loaded);
    CuTexts paths = list_quietly(invocation, &config);
    return cu_texts_contain(&paths, CU_TEXT(CU_KEPT_CAPTURE));
}

CuConfig cu_without_demo_scenarios(CuArena *arena, const CuConfig *config) {
    CuConfig rest = *config;
    memset(&rest.scenario, 0, sizeof rest.scenario);
    CU_EACH (const CuScenarioConfig, scenario, config->scenario)
        if (!scenario->demo)
            *CU_APPEND(arena, rest.scenario) = *scenario;
    return rest;
}

typedef struct Watcher {
    CuStage stage;
    bool saw_profile;
} Watcher;

static bool watch(CuStage *stage, CuRecord *record) {
    ((Watcher *)stage)->saw_profile |= record->type == CU_RECORD_PROFILE;
    return cu_forward(stage, record);
}

bool cu_feed_captures(CuInvocation *invocation, CuStage *head) {
    Inputs inputs = {.arena = invocation->arena};
    bool ok = expand_operands(invocation, &inputs) &&
              (inputs.paths.count || find_inputs(invocation, cu_config(invocation), &inputs));
    cu_map_free(&inputs.listed);
    CuTexts programs = cu_list_programs(invocation);
    CU_EACH (const CuText, program, programs)
        cu_protect_path(invocation->context, program->data);
    Watcher watcher = {.stage = {.push = watch, .context = head->context, .sink = head}};
    if (!ok || !cu_push_binaries(invocation, &inputs.paths, &watcher.stage))
        return false;
    bool done = !inputs.paths.count;
    /* Only the stage that holds the profiles can tie them to their samples. */
    if (!done && !watcher.saw_profile && !cu_feed_by_jobs(invocation, &inputs.paths, head, &done))
        return false;
    return done || cu_parse_files(invocation->context, cu_settings(invocation, &cu_parse_options),
                                  &inputs.paths, head, (CuParseHooks){0});
}
