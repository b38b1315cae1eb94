/* The commands that report a run: `run`, `compare`, `ci` and `inspect`. */
#include "gates.h"

#include "cli/sibling.h"
#include "commands.h"
#include "cu-replay/options.h"
#include "github.h"
#include "last_recording.h"
#include "record/stored.h"
#include "record/stream.h"
#include "session.h"

#define REPORTING_GROUPS                                                                           \
    CU_JUDGING_GROUPS, &cu_binary_options, &cu_render_options, &cu_history_options

typedef struct ArtifactSettings {
    CuText folder;
} ArtifactSettings;

static const CuOption artifact_options[] = {
    CU_OPTION("reports", "DIR", ArtifactSettings, folder,
              "Also write DIR/report.json and DIR/report.html, for CI to keep."),
};
const CuOptionGroup cu_artifact_options =
    CU_OPTION_GROUP("Reports to keep", ArtifactSettings, artifact_options);

/* Absent without --reports. */
static CuText kept_report(const CuInvocation *invocation, const char *name) {
    const ArtifactSettings *settings = cu_settings(invocation, &cu_artifact_options);
    if (!settings || !settings->folder.length)
        return (CuText){0};
    return cu_format(invocation->arena, "%s/%s", settings->folder.data, name);
}

static CuCommandLine describe_command_line(CuInvocation *invocation) {
    CuCommandLine line = {.known = true, .finds_its_input = !invocation->operands.count};
    line.from_npm = cu_contains(cu_own_folder(invocation), "/node_modules/");
    const CuParseSettings *reading = cu_settings(invocation, &cu_parse_options);
    CU_EACH (const CuPair, pair, reading->provenance)
        cu_add_text(invocation->arena, &line.flags, "--provenance=%.*s=%.*s", CU_SHOW(pair->key),
                    CU_SHOW(pair->value));
    const CuOptionGroup *const groups[] = {&cu_binary_options, CU_BINARY_READER_GROUPS};
    for (size_t i = 0; i < CU_LENGTH(groups); i++)
        if (cu_settings(invocation, groups[i]))
            cu_pass_options(invocation, groups[i], &line.flags);
    return line;
}

bool cu_page_from_flags(CuInvocation *invocation, const CuReport *report, CuPage *page) {
    CuRenderSettings settings = cu_render_settings_from_flags(invocation);
    if (!cu_open_page(invocation->context, invocation->arena, &settings, report, page))
        return false;
    page->command_line = describe_command_line(invocation);
    return true;
}

static bool publish(CuInvocation *invocation, const CuPage *page) {
    return cu_publish(invocation->context, cu_settings(invocation, &cu_render_options), page);
}

bool cu_gate(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *baseline) {
    CuReport report;
    CuPage page;
    return cu_make_report(invocation, feed, baseline, &report) &&
           cu_page_from_flags(invocation, &report, &page) && publish(invocation, &page) &&
           cu_conclude(invocation->context, &report);
}

/* Ctrl-C ends a live input, and the report so far is still written. */
static bool run(CuInvocation *invocation) {
    cu_catch_interrupt();
    return cu_check_last_recording(invocation) &&
           cu_gate(invocation, cu_feed_captures, cu_baseline_create);
}

static bool compare(CuInvocation *invocation) {
    cu_catch_interrupt();
    return cu_check_last_recording(invocation) &&
           cu_gate(invocation, cu_feed_captures, cu_baseline_create_required);
}

static bool write_artifacts(CuInvocation *invocation, CuPage *page) {
    const CuOutputConfig *output = &cu_config(invocation)->output;
    CuText kept_json = kept_report(invocation, "report.json");
    page->command_line.saved_json = cu_or(kept_json, output->json_path);
    const struct {
        CuText path;
        CuRenderer *renderer;
    } artifacts[] = {
        {output->json_path, cu_render_json},
        {output->markdown_path, cu_render_markdown},
        {output->junit_path, cu_render_junit},
        {output->html_path, cu_render_html},
        {output->csv_path, cu_render_csv},
        {kept_json, cu_render_json},
        {kept_report(invocation, "report.html"), cu_render_html},
    };
    for (size_t i = 0; i < CU_LENGTH(artifacts); i++)
        if (artifacts[i].path.length &&
            !cu_draw(invocation->context, page, artifacts[i].renderer, artifacts[i].path.data))
            return false;
    return true;
}

bool cu_run_ci(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    const CuRenderSettings *settings = cu_settings(invocation, &cu_render_options);
    CuReport report;
    CuPage page;
    if (!cu_check_last_recording(invocation) ||
        !cu_make_report(invocation, cu_feed_captures, cu_baseline_create, &report) ||
        !cu_page_from_flags(invocation, &report, &page) || !write_artifacts(invocation, &page))
        return false;
    /* The job's log gets the table, unless another format was asked for there. */
    bool table =
        context->verbosity != CU_QUIET && (settings->output.data || !settings->format.data);
    return (!table || cu_draw(context, &page, cu_render_table, NULL)) &&
           (!(settings->output.data || settings->format.data) || publish(invocation, &page)) &&
           cu_report_to_github(context, &page) && cu_conclude(context, &report);
}

static bool inspect(CuInvocation *invocation) {
    CuRenderSettings *settings = cu_settings(invocation, &cu_render_options);
    CuReport report;
    if (invocation->operands.count != 1)
        return cu_fail(invocation->context, CU_EXIT_USAGE, "inspect takes one JSON report");
    settings->format = cu_or(settings->format, CU_TEXT("table"));
    CuText path = invocation->operands.items[0];
    CuPage page = {.report = &report, .margin_pct = settings->margin_pct};
    if (!cu_is(path, "-"))
        page.command_line.saved_json = path;
    return cu_check_render_settings(invocation) &&
           cu_load_report(invocation->context, invocation->arena, path.data, &report) &&
           publish(invocation, &page);
}

#define USUAL_FLAGS "config baseline against max-regression-pct budget format output by ignore idl"

const CuCommand cu_run_command = {
    .name = "run",
    .operands = "[FILE...]",
    .summary = "Report what each scenario costs, and check it against its limits and the baseline, "
               "if there is one.",
    .groups = {REPORTING_GROUPS, &cu_cluster_options},
    .usual = USUAL_FLAGS,
    .run = run,
};

const CuCommand cu_compare_command = {
    .name = "compare",
    .operands = "[FILE...]",
    .summary = "The same as run, but the baseline must exist.",
    .groups = {REPORTING_GROUPS},
    .usual = USUAL_FLAGS,
    .run = compare,
};

const CuCommand cu_ci_command = {
    .name = "ci",
    .operands = "[FILE...]",
    .summary = "The same as run, and write the config's reports and GitHub's summary. The default "
               "command.",
    .groups = {REPORTING_GROUPS, &cu_artifact_options},
    .usual = USUAL_FLAGS,
    .run = cu_run_ci,
};

const CuCommand cu_inspect_command = {
    .name = "inspect",
    .operands = "REPORT.json",
    .summary = "Draw a saved report again. It never fails a gate.",
    .groups = {&cu_render_options},
    .run = inspect,
};
