#include "workflow.h"

#include "base/figures.h"
#include "git.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"
#include "workflow_steps.h"

#define PACKAGE "node_modules/cu-tools"
#define VENDORED_ACTION "./.github/actions/cu-tools"
#define INPUT "          "

static bool is_action(CuText action) {
    if (!cu_is_made_of(action, "-_./@+"))
        return false;
    if (cu_starts(action, "./"))
        return true;
    CuText repository = cu_take_until(&action, '@');
    CuText owner = cu_take_until(&repository, '/');
    return owner.length && cu_is_alnum(owner.data[0]) && repository.length && action.length;
}

bool cu_check_action(CuContext *context, CuText action) {
    return !action.data || is_action(action) ||
           cu_fail(context, CU_EXIT_USAGE,
                   "--action must be OWNER/REPO@REF, or a path that begins with ./, not `%.*s`",
                   CU_SHOW(action));
}

static CuText root_folder(CuArena *arena) {
    CuTexts folders = cu_folders_up_to_root(arena);
    return folders.items[folders.count - 1];
}

/* Where the last step of the workflow at `path` runs. */
static CuText folder_of_workflow(CuArena *arena, CuText path) {
    CuValue root = {0};
    cu_load_document(&(CuContext){0}, arena, path.data, &root);
    const CuValue *steps = cu_value_under(&root, "jobs.compute-units.steps");
    const CuValue *last = steps ? cu_value_at(steps, steps->items.count - 1) : NULL;
    return cu_or(cu_value_text(cu_value_under(last, "with.working-directory")), CU_TEXT("."));
}

/* Empty, or "-clients-js" when the usual names are another folder's. */
static CuText name_suffix(CuArena *arena) {
    CuText usual = cu_join(arena, root_folder(arena), CU_TEXT(CU_WORKFLOW_PATH));
    CuText folder = cu_path_from_root(arena, CU_TEXT(""));
    if (!cu_file_exists(usual.data) || cu_equal(folder_of_workflow(arena, usual), folder))
        return CU_TEXT("");
    CuText suffix = cu_join(arena, CU_TEXT("-"), cu_is(folder, ".") ? CU_TEXT("root") : folder);
    for (char *c = (char *)suffix.data; *c; c++)
        if (!cu_is_alnum(*c))
            *c = '-';
    return suffix;
}

CuText cu_workflow_path(CuArena *arena) {
    return cu_format(arena, "%s.github/workflows/cu-profiler%s.yml", root_folder(arena).data,
                     name_suffix(arena).data);
}

static CuText default_branches(CuArena *arena) {
    CuText head = {0};
    if (cu_find_above(arena, ".git/refs/remotes/origin/HEAD").data)
        head = CU_GIT(arena, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD");
    return cu_take(&head, "origin/") && cu_is_made_of(head, "_-./")
               ? cu_format(arena, "\"%s\"", head.data)
               : CU_TEXT("main, master");
}

static void put_opening(CuWorkflow *workflow) {
    CuText suffix = name_suffix(workflow->arena);
    cu_printf(&workflow->out,
              "name: Compute units%s%s\n"
              "\n"
              "on:\n"
              "  pull_request:\n"
              "  merge_group: # a required check that does not run there blocks the merge queue\n"
              "  push: # for the history, and for the caches that pull requests reuse\n"
              "    branches: [%s]\n"
              "\n"
              "permissions:\n"
              "  contents: read\n"
              "  pull-requests: write # for the comment\n"
              "\n"
              "jobs:\n"
              "  compute-units%s:\n"
              "    runs-on: ubuntu-latest\n"
              "    steps:\n"
              "      - uses: actions/checkout@v5\n"
              "        with:\n"
              "          submodules: true\n",
              suffix.length ? " of " : "", suffix.data + (suffix.length > 0),
              default_branches(workflow->arena).data, suffix.data);
}

/* Adds the scripts that the command names, and theirs in turn. */
static void add_scripts(CuWorkflow *workflow) {
    CuArena *arena = workflow->arena;
    CuValue package = cu_read_manifest(arena, CU_TEXT(""), "package.json");
    const CuValue *tables[] = {cu_value_get(&package, "scripts"),
                               cu_value_get(&workflow->anchor_toml, "scripts")};
    const char *runners[] = {"npm yarn pnpm turbo", "anchor"};
    for (size_t before = 0; before != workflow->tools.length;) {
        before = workflow->tools.length;
        for (size_t i = 0; i < CU_LENGTH(tables); i++)
            for (size_t k = 0; tables[i] && k < tables[i]->items.count; k++) {
                const CuValue *script = &tables[i]->items.items[k];
                CuText line = cu_value_text(script);
                if (line.length && cu_runs_any(workflow, runners[i]) &&
                    cu_has_word(workflow->tools, script->key) && !cu_find(workflow->tools, line))
                    workflow->tools =
                        cu_format(arena, "%.*s %.*s", CU_SHOW(workflow->tools), CU_SHOW(line));
            }
    }
}

/* What `cargo build-sbf` and `anchor build` do not write must come from elsewhere. */
static void mark_missing_programs(CuWorkflow *workflow, bool builds) {
    CuArena *arena = workflow->arena;
    bool in_git = cu_find_above(arena, ".git").data != NULL;
    bool has_files = false;
    CU_EACH (const CuRecordedProgram, program, workflow->recording->programs) {
        CuText file = cu_copy(arena, program->file);
        has_files |= file.length > 0;
        if (!file.length || (builds && cu_contains(file, "target/deploy/")) ||
            (in_git && !cu_starts(file, "/") &&
             CU_GIT(arena, "--literal-pathspecs", "ls-files", "--", file.data).length))
            continue;
        cu_put_unknown(
            workflow,
            cu_format(
                arena,
                "The tests load %s, which is not committed. Add a step that builds or fetches it.",
                file.data));
    }
    if (!has_files && !builds)
        cu_put_unknown(workflow,
                       CU_TEXT("Add the steps that build the programs which the tests load."));
}

static void mark_missing_node(CuWorkflow *workflow) {
    CuText runtime = cu_pairs_get(&workflow->recording->provenance, CU_TEXT("runtime"));
    bool used_node = cu_contains(runtime, "surfpool") || cu_contains(runtime, "solana-core") ||
                     cu_contains(runtime, "a node");
    if (used_node && !cu_anchor_starts_node(workflow))
        cu_put_unknown(
            workflow,
            cu_format(workflow->arena,
                      "The tests sent transactions to a node (%.*s). Unless they start it "
                      "themselves, start it here and deploy the programs.",
                      CU_SHOW(runtime)));
}

/* The folder that has cu-tools among its packages, or will once they are installed. */
static CuText find_package(CuArena *arena) {
    CuText home = cu_find_above(arena, "package.json");
    CuValue package = cu_read_manifest(arena, home, "package.json");
    CuPackageManager manager = cu_find_package_manager(arena);
    CuValue workspace = cu_read_manifest(arena, manager.folder, "package.json");
    if (cu_value_under(&package, "devDependencies.cu-tools") ||
        cu_value_under(&package, "dependencies.cu-tools")) {
        CuText installed = cu_find_above(arena, PACKAGE);
        return installed.data                      ? installed
               : strcmp(manager.name, "pnpm") == 0 ? home
                                                   : manager.folder;
    }
    return cu_value_under(&workspace, "devDependencies.cu-tools") ? manager.folder : (CuText){0};
}

static void put_build(CuWorkflow *workflow, bool action_is_package) {
    CuValue package = cu_read_manifest(workflow->arena, CU_TEXT(""), "package.json");
    bool has_node = action_is_package || cu_needs_node(workflow);
    if (has_node)
        cu_put_node(workflow);
    bool builds = cu_put_solana(workflow);
    if (has_node && !builds && cu_value_under(&package, "scripts.build"))
        cu_put_step(workflow, "Build", CU_TEXT(""), CU_TEXT("npm run build"));
    mark_missing_programs(workflow, builds);
    mark_missing_node(workflow);
}

static void put_arguments(CuWorkflow *workflow, const CuWorkflowSettings *settings) {
    CuArena *arena = workflow->arena;
    CuText seed = cu_pairs_get(&settings->recording->provenance, CU_TEXT("seed"));
    CuTexts words = {0};
    if (settings->names_config) {
        *CU_APPEND(arena, words) = CU_TEXT("--config");
        *CU_APPEND(arena, words) = cu_text(settings->config->path);
    }
    if (cu_is(seed, "none")) {
        *CU_APPEND(arena, words) = CU_TEXT("--no-seed");
    } else if (seed.length && !cu_is(seed, "0")) {
        *CU_APPEND(arena, words) = CU_TEXT("--seed");
        *CU_APPEND(arena, words) = seed;
    }
    if (words.count)
        cu_put_setting(workflow, INPUT "args", cu_quote_command(arena, &words));
}

/* `command` is empty when the config holds it, which stays the one place that does. */
static void put_gate(CuWorkflow *workflow, const CuWorkflowSettings *settings, CuText action,
                     const CuTexts *command) {
    CuArena *arena = workflow->arena;
    CuText folder = cu_path_from_root(arena, CU_TEXT(""));
    CuText suffix = name_suffix(arena);
    if (!workflow->command.length)
        cu_put_unknown(workflow,
                       CU_TEXT("No test command was found. Set `test.command` in the config."));
    if (cu_is(action, VENDORED_ACTION) &&
        !cu_file_exists(
            cu_join(arena, root_folder(arena), CU_TEXT(VENDORED_ACTION "/action.yml")).data))
        cu_put_unknown(workflow,
                       CU_TEXT("The workflow needs cu-tools. At the repository's root, run: "
                               "git submodule add URL .github/actions/cu-tools"));
    cu_puts(&workflow->out, "\n      - name: cu-ci test\n");
    cu_put_setting(workflow, "        uses", action);
    cu_puts(&workflow->out, "        with:\n");
    if (!cu_is(folder, "."))
        cu_put_setting(workflow, INPUT "working-directory", folder);
    if (command->count)
        cu_put_setting(workflow, INPUT "test", cu_quote_command(arena, command));
    else
        cu_puts(&workflow->out, INPUT "command: test # runs the config's test.command\n");
    put_arguments(workflow, settings);
    if (suffix.length)
        cu_printf(&workflow->out, INPUT "artifact: cu-tools-report%s\n", suffix.data);
    cu_puts(&workflow->out, INPUT "baseline: " CU_DEFAULT_BASELINE
                                  " # commit what `cu-ci baseline save` writes\n" INPUT
                                  "comment: true\n" INPUT "history: true\n");
}

/* The baseline was made by the command that was recorded, so that one comes first. */
static CuTexts choose_command(CuWorkflow *workflow, const CuWorkflowSettings *settings) {
    CuArena *arena = workflow->arena;
    CuText configured = cu_configured_line(arena, settings->config);
    CuTexts command = settings->recording->command;
    workflow->command = command.count ? cu_line_of_command(arena, &command) : configured;
    if (!workflow->command.length &&
        cu_find_test_command(&(CuContext){0}, arena, &workflow->command))
        command = cu_command_of_line(arena, workflow->command);
    return cu_equal(workflow->command, configured) ? (CuTexts){0} : command;
}

CuText cu_make_workflow(CuContext *context, CuArena *arena, const CuWorkflowSettings *settings) {
    CuWorkflow workflow = {.arena = arena,
                           .recording = settings->recording,
                           .anchor_folder = cu_find_above(arena, "Anchor.toml")};
    workflow.anchor_toml = cu_read_manifest(arena, workflow.anchor_folder, "Anchor.toml");
    CuTexts command = choose_command(&workflow, settings);
    workflow.tools = workflow.command;
    add_scripts(&workflow);
    CuText action = cu_or(settings->action, CU_TEXT(VENDORED_ACTION));
    CuText package = find_package(arena);
    if (!settings->action.data && package.data)
        action = cu_join(arena, CU_TEXT("./"),
                         cu_path_from_root(arena, cu_join(arena, package, CU_TEXT(PACKAGE))));
    put_opening(&workflow);
    put_build(&workflow, cu_ends(action, PACKAGE));
    put_gate(&workflow, settings, action, &command);
    if (workflow.unknowns)
        cu_note(
            context, CU_NOTE,
            "the workflow has %zu comment%s marked TODO, for what the project's files do not say",
            workflow.unknowns, cu_plural(workflow.unknowns));
    CuText text = cu_copy(arena, cu_buffer_text(&workflow.out));
    cu_buffer_free(&workflow.out);
    return text;
}
