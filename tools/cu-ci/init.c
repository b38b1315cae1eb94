#include "base/figures.h"
#include "base/number.h"
#include "commands.h"

#include "data/value.h"
#include "io/output.h"
#include "model/collector.h"
#include "model/noise.h"
#include "model/solana.h"
#include "session.h"
#include "starter.h"
#include "workflow.h"

#include <errno.h>
#include <glob.h>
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
              "Where the workflow finds cu-tools; by default " CU_VENDORED_ACTION "."),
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

/* [programs.CLUSTER] NAME = "ADDRESS", or a table with `address`. */
static bool read_anchor_toml(CuInvocation *invocation, CuConfig *config) {
    CuValue root = {0};
    if (cu_file_exists("Anchor.toml") &&
        !cu_load_document(invocation->context, invocation->arena, "Anchor.toml", &root))
        return false;
    const CuValue *clusters = cu_value_get(&root, "programs");
    for (size_t i = 0; clusters && i < clusters->items.count; i++)
        CU_EACH (const CuValue, program, clusters->items.items[i].items) {
            CuText address =
                cu_or(cu_value_text(cu_value_get(program, "address")), cu_value_text(program));
            if (address.length && !cu_pairs_get(&config->program_labels, address).data)
                *CU_APPEND(invocation->arena, config->program_labels) =
                    (CuPair){address, program->key};
        }
    return true;
}

static bool read_idls(CuInvocation *invocation, CuConfig *config) {
    CuArena *arena = invocation->arena;
    const CuTreeSettings *given = cu_settings(invocation, &cu_tree_options);
    glob_t found;
    config->anchor.idl = given->idls;
    if (glob("target/idl/*.json", 0, NULL, &found) == 0)
        for (size_t i = 0; !given->idls.count && i < found.gl_pathc; i++)
            *CU_APPEND(arena, config->anchor.idl) = cu_copy(arena, cu_text(found.gl_pathv[i]));
    globfree(&found);
    CU_EACH (const CuText, path, config->anchor.idl)
        if (!cu_add_idl_labels(invocation->context, arena, path->data, &config->program_labels))
            return false;
    return true;
}

static void declare(CuInvocation *invocation, CuConfig *config, const CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    const CuSpread *costs = scenario->baseline_entry ? scenario->baseline_entry->costs : NULL;
    bool mixed = costs && measurement->failed_samples && measurement->failed_samples < costs->count;
    if (!costs || mixed || !cu_is_safe_name(scenario->name)) {
        cu_note(invocation->context, CU_NOTE, "%.*s gets no budget: %.*s", CU_SHOW(scenario->name),
                CU_SHOW(cu_or(scenario->unknown_reason,
                              cu_text(mixed ? "some of its samples fail and some do not"
                                            : "a config cannot hold its name"))));
        return;
    }
    bool noisy = cu_shows_pda_noise(costs);
    uint64_t headroom = cu_max(costs->max / 100 * HEADROOM_PCT + HEADROOM_PCT,
                               noisy ? (uint64_t)PDA_HEADROOM_STEPS * CU_PDA_TRY_COST : 0);
    if (noisy)
        config->defaults.tolerate_pda_noise = (CuSwitch){true, true};
    *CU_APPEND(invocation->arena, config->scenario) = (CuScenarioConfig){
        .name = scenario->name,
        .about.description = cu_format(invocation->arena, "the dearest of %s sample%s was %s",
                                       cu_grouped(costs->count).text, cu_plural(costs->count),
                                       cu_grouped(costs->max).text),
        .about.expected = measurement->failed_samples ? CU_EXPECT_FAILURE : CU_EXPECT_NONE,
        .policy.budget =
            cu_count(cu_add(cu_add(costs->max, headroom), ROUND_TO - 1) / ROUND_TO * ROUND_TO),
    };
}

/* The tests' set-up calls to System and Token are not the team's to budget, unless that is all. */
static bool declare_found(CuInvocation *invocation, CuConfig *config) {
    const CuBudgetSettings *settings = cu_settings(invocation, &cu_budget_options);
    CuConfig empty = *config;
    CuCollector collector;
    CuStageMaker *const later[] = {cu_baseline_create_for_update, NULL};
    ((CuConfigSettings *)cu_settings(invocation, &cu_config_options))->loaded = &empty;
    cu_collector_open(&collector, invocation->context, invocation->arena);
    bool ok = cu_run_stages(invocation, cu_feed_captures, later, &collector.stage);
    ((CuConfigSettings *)cu_settings(invocation, &cu_config_options))->loaded = NULL;
    for (int pass = 0; ok && pass < 2 && !config->scenario.count; pass++)
        CU_EACH (const CuScenario, scenario, collector.report.scenarios)
            if ((cu_known_program(scenario->program_id) != NULL) == pass)
                declare(invocation, config, scenario);
    config->by = settings->by;
    config->focus = settings->focus;
    CU_EACH (const CuText, path, invocation->operands)
        if (!cu_is(*path, "-"))
            *CU_APPEND(invocation->arena, config->inputs) = *path;
    return ok;
}

static bool write_starter(CuInvocation *invocation, CuConfig *config) {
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
    if (!read_anchor_toml(invocation, config) || !read_idls(invocation, config) ||
        !(invocation->operands.count ? declare_found : write_starter)(invocation, config))
        return false;
    CuBuffer text = {0};
    cu_put_config(&text, config, !cu_ends(cu_text(path), ".toml"));
    bool ok = write_new(invocation, path, cu_buffer_text(&text));
    cu_buffer_free(&text);
    return ok;
}

static bool make_workflow(CuInvocation *invocation, const InitSettings *settings, CuText *text) {
    if (settings->workflow)
        return cu_make_workflow(invocation->context, invocation->arena, settings->action, text);
    return !settings->action.data ||
           cu_fail(invocation->context, CU_EXIT_USAGE, "--action goes with --workflow");
}

static bool write_workflow(CuInvocation *invocation, const InitSettings *settings, CuText text) {
    bool keep = !settings->force && cu_file_exists(CU_WORKFLOW_PATH);
    if (!write_new(invocation, CU_WORKFLOW_PATH, text))
        return false;
    if (!keep && !settings->action.data && !cu_file_exists(CU_VENDORED_ACTION "/action.yml"))
        cu_note(invocation->context, CU_NOTE,
                "the workflow needs cu-tools at " CU_VENDORED_ACTION
                ": add it as a git submodule, or name its repository with --action");
    return true;
}

static bool init(CuInvocation *invocation) {
    const InitSettings *settings = cu_settings(invocation, &init_options);
    const char *path =
        ((const CuConfigSettings *)cu_settings(invocation, &cu_config_options))->path.data;
    CuText workflow = {0};
    if (!make_workflow(invocation, settings, &workflow) ||
        (settings->folder.data && !enter_folder(invocation, settings->folder.data)) ||
        (!path && !cu_find_config(invocation->context, &path)))
        return false;
    path = path ? path : "cu-profiler.toml";
    CuConfig config = {0};
    bool ok = settings->force || !cu_file_exists(path) ? write_config(invocation, path, &config)
                                                       : write_new(invocation, path, (CuText){0});
    return ok && (!workflow.data || write_workflow(invocation, settings, workflow));
}

const CuCommand cu_init_command = {
    "init",
    "[FILE...]",
    "Write a config with budgets for the scenarios in the captures, or a starter without any.",
    {CU_MEASURING_GROUPS, &init_options},
    .run = init};
