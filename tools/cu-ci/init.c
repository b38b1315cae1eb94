#include "base/figures.h"
#include "base/number.h"
#include "commands.h"
#include "inputs.h"
#include "io/output.h"
#include "model/collector.h"
#include "model/names.h"
#include "model/noise.h"
#include "model/solana.h"
#include "project.h"
#include "session.h"
#include "starter.h"
#include "workflow.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* One search in 4,096 takes twelve more tries than the luckiest. */
enum { HEADROOM_PCT = 20, ROUND_TO = 100, PDA_HEADROOM_STEPS = 12 };

typedef struct InitSettings {
    CuText folder;
    bool force;
    bool workflow;
    CuText action;
} InitSettings;

static const CuOption options[] = {
    CU_OPTION("dir", "DIR", InitSettings, folder, "The project's folder, if it is not this one."),
    CU_OPTION("force", NULL, InitSettings, force, "Replace the files that are there already."),
    CU_OPTION("workflow", NULL, InitSettings, workflow, "Also write " CU_WORKFLOW_PATH "."),
    CU_OPTION("action", "OWNER/REPO@REF", InitSettings, action,
              "Where the workflow finds cu-tools; by default the project's npm package, or else a "
              "submodule."),
};
static const CuOptionGroup init_options =
    CU_OPTION_GROUP("Starting a project", InitSettings, options);

static bool write_new(CuInvocation *invocation, const char *path, CuText text) {
    const InitSettings *settings = cu_settings(invocation, &init_options);
    bool keep = !settings->force && cu_file_exists(path);
    if (!keep && !cu_write_file(invocation->context, path, text))
        return false;
    cu_note(invocation->context, CU_NOTE, keep ? "kept %s; --force replaces it" : "wrote %s", path);
    return true;
}

static CuText real_path(CuArena *arena, const char *path) {
    char *real = realpath(path, NULL);
    CuText copy = cu_copy(arena, cu_text(real ? real : path));
    free(real);
    return copy;
}

/* The captures were named from where the user stands, and the config names them from the folder. */
static bool enter_folder(CuInvocation *invocation, const char *folder) {
    CuArena *arena = invocation->arena;
    CU_EACH (CuText, path, invocation->operands)
        *path = cu_is(*path, "-") ? *path : real_path(arena, path->data);
    int made = cu_lock_folder_of(invocation->context, cu_format(arena, "%s/", folder).data);
    if (made >= 0)
        close(made);
    if (made < 0 || chdir(folder) != 0)
        return cu_fail(invocation->context, CU_EXIT_USAGE, "cannot enter %s: %s", folder,
                       strerror(errno));
    CuText here = cu_join(arena, real_path(arena, "."), CU_TEXT("/"));
    CU_EACH (CuText, path, invocation->operands)
        cu_take(path, here.data);
    return true;
}

static bool name_programs(CuInvocation *invocation, CuConfig *config) {
    CuArena *arena = invocation->arena;
    const CuTreeSettings *given = cu_settings(invocation, &cu_tree_options);
    cu_find_labels(arena, &config->program_labels);
    config->anchor.idl = given->idls.count ? given->idls : cu_find_idls(invocation->context, arena);
    CU_EACH (const CuText, path, config->anchor.idl)
        if (!cu_add_idl_labels(invocation->context, arena, path->data, &config->program_labels))
            return false;
    return true;
}

static uint64_t budget_for(const CuBaselineEntry *entry) {
    uint64_t most = entry->costs->max;
    uint64_t headroom = most / 100 * HEADROOM_PCT + HEADROOM_PCT;
    if (cu_search_sign_in_entry(entry).high)
        headroom = cu_max(headroom, (uint64_t)PDA_HEADROOM_STEPS * CU_PDA_TRY_COST);
    return cu_add(cu_add(most, headroom), ROUND_TO - 1) / ROUND_TO * ROUND_TO;
}

static void declare(CuInvocation *invocation, CuConfig *config, const CuScenario *scenario) {
    const CuBaselineEntry *entry = scenario->baseline_entry;
    if (!entry || !cu_is_safe_name(scenario->name)) {
        cu_note(invocation->context, CU_NOTE, "%.*s gets no budget: %.*s", CU_SHOW(scenario->name),
                CU_SHOW(cu_or(scenario->unknown_reason, CU_TEXT("a config cannot have its name"))));
        return;
    }
    uint64_t count = entry->costs->count;
    uint64_t failed = scenario->measurement.failed_samples;
    *CU_APPEND(invocation->arena, config->scenario) = (CuScenarioConfig){
        .name = scenario->name,
        .about.description =
            cu_format(invocation->arena, "the most expensive of %s sample%s was %s",
                      cu_grouped(count).text, cu_plural(count), cu_grouped(entry->costs->max).text),
        .about.expected = failed == count ? CU_EXPECT_FAILURE : CU_EXPECT_NONE,
        .may_fail = failed && failed < count,
        .policy.budget = cu_count(budget_for(entry)),
        .policy.tolerate_pda_noise = {.value = true, .known = cu_is_noisy(entry)},
    };
}

static bool is_own_program(CuText id) {
    return id.length && !cu_known_program(id) && !cu_is(id, CU_UNKNOWN_PROGRAM);
}

static bool names_own_program(const CuPairs *labels) {
    CU_EACH (const CuPair, label, *labels)
        if (is_own_program(label->key))
            return true;
    return false;
}

/* The tests' set-up calls are not the team's to gate, unless the team has no program of its own. */
static void ignore_set_up(CuArena *arena, CuConfig *config, const CuReport *found) {
    static const char *const set_up[] = {CU_SYSTEM_PROGRAM, CU_TOKEN_PROGRAM, CU_TOKEN_2022_PROGRAM,
                                         CU_ASSOCIATED_TOKEN_PROGRAM};
    bool has_own = names_own_program(&config->program_labels);
    /* A row that is a test has no program id, but its entry lists the programs that it ran. */
    CU_EACH (const CuScenario, scenario, found->scenarios) {
        has_own |= is_own_program(scenario->program_id);
        if (scenario->origin == CU_ORIGIN_TEST && scenario->baseline_entry)
            has_own |= names_own_program(&scenario->baseline_entry->labels);
    }
    for (size_t i = 0; has_own && !config->focus.length && i < CU_LENGTH(set_up); i++) {
        CuText id = cu_text(set_up[i]);
        if (!cu_pairs_get(&config->program_labels, id).data)
            *CU_APPEND(arena, config->ignore) = cu_known_program(id)->label;
    }
}

static bool measure(CuInvocation *invocation, const CuConfig *config, CuReport *found) {
    CuConfigSettings *settings = cu_settings(invocation, &cu_config_options);
    CuConfig copy = *config;
    CuCollector collector;
    cu_collector_open(&collector, invocation->context, invocation->arena);
    settings->loaded = &copy;
    bool ok = cu_measure_entries(invocation, &collector.stage);
    settings->loaded = NULL;
    *found = collector.report;
    return ok;
}

static bool declare_found(CuInvocation *invocation, CuConfig *config) {
    const CuBudgetSettings *settings = cu_settings(invocation, &cu_budget_options);
    CuReport found;
    if (!measure(invocation, config, &found))
        return false;
    config->by = settings->by;
    config->focus = settings->focus;
    CU_EACH (const CuText, pattern, settings->ignore)
        *CU_APPEND(invocation->arena, config->ignore) = *pattern;
    ignore_set_up(invocation->arena, config, &found);
    /* Where a row is a test, what is ignored changes its samples. */
    bool can_read_again = !cu_texts_contain(&invocation->operands, CU_TEXT("-"));
    if (config->by == CU_BY_TEST && config->ignore.count && can_read_again &&
        !measure(invocation, config, &found))
        return false;
    CU_EACH (const CuScenario, scenario, found.scenarios)
        if (!cu_is_ignored(&config->ignore, scenario->name, scenario->program_id,
                           scenario->instruction))
            declare(invocation, config, scenario);
    CU_EACH (const CuText, path, invocation->operands)
        if (!cu_is(*path, "-") && !cu_ends(*path, CU_KEPT_CAPTURE))
            *CU_APPEND(invocation->arena, config->inputs) = *path;
    return true;
}

static bool write_starter(CuInvocation *invocation, CuConfig *config) {
    ignore_set_up(invocation->arena, config, &(CuReport){0});
    cu_declare_starter_scenarios(invocation->arena, config);
    for (size_t i = 0; i < CU_LENGTH(cu_starter_files); i++)
        if (!write_new(invocation, cu_starter_files[i].key.data, cu_starter_files[i].value))
            return false;
    return true;
}

static bool write_config(CuInvocation *invocation, const char *path, CuConfig *config) {
    CuText folder = real_path(invocation->arena, ".");
    while (folder.length)
        config->project.name = cu_take_until(&folder, '/');
    config->project.name = cu_or(config->project.name, CU_TEXT("project"));
    bool has_capture = invocation->operands.count || cu_file_exists(CU_KEPT_CAPTURE);
    if (!name_programs(invocation, config) || (has_capture && !declare_found(invocation, config)) ||
        (!has_capture && !write_starter(invocation, config)))
        return false;
    CuBuffer text = {0};
    cu_put_config(&text, config, !cu_ends(cu_text(path), ".toml"));
    bool ok = write_new(invocation, path, cu_buffer_text(&text));
    cu_buffer_free(&text);
    return ok;
}

static bool check_workflow_flags(CuContext *context, const InitSettings *settings) {
    if (settings->workflow)
        return cu_check_action(context, settings->action);
    return !settings->action.data ||
           cu_fail(context, CU_EXIT_USAGE, "--action goes with --workflow");
}

static bool write_workflow(CuInvocation *invocation, const InitSettings *settings) {
    CuText text = {0};
    if ((settings->force || !cu_file_exists(CU_WORKFLOW_PATH)) &&
        !cu_make_workflow(invocation->context, invocation->arena, settings->action, &text))
        return false;
    return write_new(invocation, CU_WORKFLOW_PATH, text);
}

static bool init(CuInvocation *invocation) {
    const InitSettings *settings = cu_settings(invocation, &init_options);
    const char *path =
        ((const CuConfigSettings *)cu_settings(invocation, &cu_config_options))->path.data;
    if (!check_workflow_flags(invocation->context, settings) ||
        (settings->folder.data && !enter_folder(invocation, settings->folder.data)) ||
        (!path && !cu_find_config(invocation->context, &path)))
        return false;
    path = path ? path : "cu-profiler.toml";
    CuConfig config = {0};
    bool ok = settings->force || !cu_file_exists(path) ? write_config(invocation, path, &config)
                                                       : write_new(invocation, path, (CuText){0});
    return ok && (!settings->workflow || write_workflow(invocation, settings));
}

const CuCommand cu_init_command = {"init",
                                   "[FILE...]",
                                   "Write a config with budgets for the scenarios in the captures "
                                   "or the last recording, or else a starter.",
                                   {CU_MEASURING_GROUPS, &init_options},
                                   .run = init};
