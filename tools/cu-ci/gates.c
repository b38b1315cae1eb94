#include "commands.h"
#include "github.h"
#include "record/stream.h"
#include "session.h"

#define REPORTING_GROUPS                                                                           \
    CU_JUDGING_GROUPS, &cu_binary_options, &cu_render_options, &cu_history_options

bool cu_gate(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *baseline) {
    CuReport report;
    CuPage page;
    return cu_make_report(invocation, feed, baseline, &report) &&
           cu_open_page(invocation, &report, &page) && cu_publish(invocation, &page) &&
           cu_conclude(invocation->context, &report);
}

/* Ctrl-C ends a live input, and the report so far is still written. */
static bool run(CuInvocation *invocation) {
    cu_catch_interrupt();
    return cu_gate(invocation, cu_feed_captures, cu_baseline_create);
}

static bool compare(CuInvocation *invocation) {
    cu_catch_interrupt();
    return cu_gate(invocation, cu_feed_captures, cu_baseline_create_required);
}

static bool write_artifacts(CuContext *context, const CuOutputConfig *output, const CuPage *page) {
    const struct {
        CuText path;
        CuRenderer *renderer;
    } artifacts[] = {
        {output->json_path, cu_render_json},   {output->markdown_path, cu_render_markdown},
        {output->junit_path, cu_render_junit}, {output->html_path, cu_render_html},
        {output->csv_path, cu_render_csv},
    };
    for (size_t i = 0; i < CU_LENGTH(artifacts); i++)
        if (artifacts[i].path.length &&
            !cu_draw(context, page, artifacts[i].renderer, artifacts[i].path.data))
            return false;
    return true;
}

bool cu_run_ci(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    const CuRenderSettings *settings = cu_settings(invocation, &cu_render_options);
    CuReport report;
    CuPage page;
    if (!cu_make_report(invocation, cu_feed_captures, cu_baseline_create, &report) ||
        !cu_open_page(invocation, &report, &page) ||
        !write_artifacts(context, &cu_config(invocation)->output, &page))
        return false;
    /* The job's log gets the table, unless another format was asked for there. */
    bool table =
        context->verbosity != CU_QUIET && (settings->output.data || !settings->format.data);
    return (!table || cu_draw(context, &page, cu_render_table, NULL)) &&
           (!(settings->output.data || settings->format.data) || cu_publish(invocation, &page)) &&
           cu_report_to_github(context, &page) && cu_conclude(context, &report);
}

static bool inspect(CuInvocation *invocation) {
    CuRenderSettings *settings = cu_settings(invocation, &cu_render_options);
    CuReport report;
    CuPage page;
    if (invocation->operands.count != 1)
        return cu_fail(invocation->context, CU_EXIT_USAGE, "inspect takes one JSON report");
    settings->format = cu_or(settings->format, CU_TEXT("table"));
    return cu_check_render_settings(invocation) &&
           cu_load_report(invocation->context, invocation->arena,
                          invocation->operands.items[0].data, &report) &&
           cu_open_page(invocation, &report, &page) && cu_publish(invocation, &page);
}

const CuCommand cu_run_command = {"run",
                                  "[FILE...]",
                                  "Report what each scenario costs, and hold it to its limits and "
                                  "to the baseline if there is one.",
                                  {REPORTING_GROUPS},
                                  .run = run};
const CuCommand cu_compare_command = {"compare",
                                      "[FILE...]",
                                      "The same, and the baseline must exist.",
                                      {REPORTING_GROUPS},
                                      .run = compare};
const CuCommand cu_ci_command = {
    "ci",
    "[FILE...]",
    "The same as run, and write the config's reports and GitHub's summary. The default command.",
    {REPORTING_GROUPS},
    .run = cu_run_ci};
const CuCommand cu_inspect_command = {"inspect",
                                      "REPORT.json",
                                      "Draw a saved report again. It never fails a gate.",
                                      {&cu_render_options},
                                      .run = inspect};
