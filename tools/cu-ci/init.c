#include "commands.h"
#include "file_kinds.h"
#include "init_budgets.h"
#include "inputs.h"
#include "io/output.h"
#include "io/paths.h"
#include "last_recording.h"
#include "model/collector.h"
#include "model/names.h"
#include "model/solana.h"
#include "project.h"
#include "session.h"
#include "starter.h"
#include "workflow.h"

#include <errno.h>
#include <unistd.h>

typedef struct InitSettings {
    CuText folder;
    bool force;
    bool budgets;
    bool workflow;
    CuText action;
} InitSettings;

static const CuOption options[] = {
    CU_OPTION("dir", "DIR", InitSettings, folder, "The project's folder, if it is not this one."),
    CU_OPTION("force", NULL, InitSettings, force, "Replace the files that are there already."),
    CU_OPTION("budgets", NULL, InitSettings, budgets,
              "Give each scenario of a recording a budget, as those of plain logs get."),
    CU_OPTION("workflow", NULL, InitSettings, workflow,
              "Also write " CU_WORKFLOW_PATH " at the repository's root."),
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

/* A path that names nothing stays, for the pipeline to report. */
static CuText real_path(CuArena *arena, const char *path) {
    return cu_or(cu_resolve_path(arena, path), cu_text(path));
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

static bool measure(CuInvocation *invocation, const CuConfig *config, bool needs_fresh,
                    CuReport *found) {
    CuConfigSettings *settings = cu_settings(invocation, &cu_config_options);
    CuConfig copy = *config;
    CuCollector collector;
    cu_collector_open(&collector, invocation->context, invocation->arena);
    settings->loaded = &copy;
    bool ok = (!needs_fresh || cu_check_last_recording(invocation)) &&
              cu_measure_entries(invocation, &collector.stage);
    settings->loaded = NULL;
    *found = collector.report;
    return ok;
}

static bool declare_found(CuInvocation *invocation, CuConfig *config, const CuOutline *recording) {
    bool wants_budgets = ((const InitSettings *)cu_settings(invocation, &init_options))->budgets;
    const CuBudgetSettings *settings = cu_settings(invocation, &cu_budget_options);
    CuReport found;
    if (!measure(invocation, config, wants_budgets, &found))
        return false;
    config->by = settings->by;
    config->focus = settings->focus;
    CU_EACH (const CuText, pattern, settings->ignore)
        *CU_APPEND(invocation->arena, config->ignore) = *pattern;
    ignore_set_up(invocation->arena, config, &found);
    /* Where a row is a test, what is ignored changes its samples. */
    bool can_read_again = !cu_texts_contain(&invocation->operands, CU_TEXT("-"));
    if (config->by == CU_BY_TEST && config->ignore.count && can_read_again &&
        !measure(invocation, config, false, &found))
        return false;
    /* One that comes through a pipe or in a folder has no outline, and is known by its seed. */
    bool is_recorded =
        recording->samples || cu_pairs_get(&found.metadata.provenance, CU_TEXT("seed")).data;
    CU_EACH (const CuScenario, scenario, found.scenarios)
        if ((wants_budgets || !is_recorded) &&
            !cu_is_ignored(&config->ignore, scenario->name, scenario->program_id,
                           scenario->instruction))
            cu_declare_scenario(invocation, config, scenario, is_recorded);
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

static bool write_config(CuInvocation *invocation, const char *path, CuConfig *config,
                         const CuOutline *recording) {
    CuText folder = real_path(invocation->arena, ".");
    while (folder.length)
        config->project.name = cu_take_until(&folder, '/');
    config->project.name = cu_or(config->project.name, CU_TEXT("project"));
    bool has_capture = invocation->operands.count || cu_file_exists(CU_KEPT_CAPTURE);
    if (!name_programs(invocation, config) ||
        (has_capture && !declare_found(invocation, config, recording)) ||
        (!has_capture && !write_starter(invocation, config)))
        return false;
    if (recording->command.count)
        *CU_APPEND(invocation->arena, config->test.command) =
            cu_line_of_command(invocation->arena, &recording->command);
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

static bool write_workflow(CuInvocation *invocation, const char *config_path,
                           const CuOutline *recording) {
    CuContext *context = invocation->context;
    const InitSettings *flags = cu_settings(invocation, &init_options);
    const char *path = cu_workflow_path(invocation->arena).data;
    if (!flags->force && cu_file_exists(path))
        return write_new(invocation, path, (CuText){0});
    const char *found = NULL;
    CuWorkflowSettings settings = {.action = flags->action,
                                   .config =
                                       cu_load_config(context, invocation->arena, config_path),
                                   .names_config = !cu_find_config(&(CuContext){0}, &found) ||
                                                   !cu_is(cu_text(found), config_path),
                                   .recording = recording};
    return settings.config &&
           write_new(invocation, path, cu_make_workflow(context, invocation->arena, &settings));
}

/* Of the first file that is a recording. The pipeline reports those that cannot be read. */
static CuOutline outline_recording(CuInvocation *invocation) {
    CuText kept = CU_TEXT(CU_KEPT_CAPTURE);
    CuTexts paths = invocation->operands.count ? invocation->operands : (CuTexts){&kept, 1, 1};
    CU_EACH (const CuText, path, paths) {
        CuOutline outline;
        if (cu_is_plain_file(*path) &&
            cu_outline_capture(&(CuContext){0}, invocation->arena, path->data, &outline) &&
            outline.samples)
            return outline;
    }
    return (CuOutline){0};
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
    CuOutline recording = outline_recording(invocation);
    bool ok = settings->force || !cu_file_exists(path)
                  ? write_config(invocation, path, &config, &recording)
                  : write_new(invocation, path, (CuText){0});
    return ok && (!settings->workflow || write_workflow(invocation, path, &recording));
}

const CuCommand cu_init_command = {
    .name = "init",
    .operands = "[FILE...]",
    .summary = "Write a config for the captures or the last recording, or else a starter.",
    .groups = {CU_MEASURING_GROUPS, &init_options},
    .usual = "workflow budgets force dir idl by ignore",
    .without = CU_VERDICT_FLAGS
    "follow samples budget statistic commit timestamp provenance symbols legacy-cpi-price",
    .run = init,
};
