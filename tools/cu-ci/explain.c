/* `cu-ci explain`: picks the scenario, which cu-render then draws. */
#include "commands.h"
#include "gates.h"
#include "report/names.h"
#include "session.h"

typedef enum Format { AS_DEFAULT, AS_TABLE, AS_MARKDOWN, AS_JSON } Format;
static const char *const format_names[] = {"table", "markdown", "json", NULL};

typedef struct ExplainSettings {
    Format format;
    CuText output;
    CuReal margin_pct;
    CuCount unit_price;
} ExplainSettings;

static const CuOption options[] = {
    CU_CHOICE("format", "FORMAT", ExplainSettings, format, format_names,
              "The form of the explanation; table unless set."),
    CU_OPTION("output", "PATH", ExplainSettings, output, "Write the explanation there."),
    CU_OPTION("margin-pct", "PCT", ExplainSettings, margin_pct,
              "The margin in the compute limit to request; 10 unless set."),
    CU_OPTION("unit-price", "MICRO_LAMPORTS", ExplainSettings, unit_price,
              "The price for each CU, to work out the priority fee."),
};
static const CuOptionGroup explain_options =
    CU_OPTION_GROUP("Explaining", ExplainSettings, options);

static bool select_subject(CuInvocation *invocation, CuText wanted, CuPage *page) {
    CuTexts names = {0};
    CU_EACH (const CuScenario, scenario, page->report->scenarios)
        *CU_APPEND(invocation->arena, names) = scenario->name;
    size_t index = 0;
    if (!cu_select_name(invocation->context, invocation->arena, &names, wanted, &index))
        return false;
    page->subject = &page->report->scenarios.items[index];
    return true;
}

static bool explain(CuInvocation *invocation) {
    static CuRenderer *const renderers[] = {[AS_DEFAULT] = cu_render_explanation,
                                            [AS_TABLE] = cu_render_explanation,
                                            [AS_MARKDOWN] = cu_render_explanation_markdown,
                                            [AS_JSON] = cu_render_explanation_json};
    const ExplainSettings *settings = cu_settings(invocation, &explain_options);
    CuTexts *operands = &invocation->operands;
    if (!operands->count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "name the scenario to explain; `cu-ci run` lists them");
    CuText wanted = operands->items[0];
    *operands = (CuTexts){operands->items + 1, operands->count - 1, 0};
    CuReport report;
    CuPage page;
    if (!cu_make_report(invocation, cu_feed_captures, cu_baseline_create, &report) ||
        !cu_page_from_flags(invocation, &report, &page) ||
        !select_subject(invocation, wanted, &page))
        return false;
    page.margin_pct = settings->margin_pct;
    page.unit_price = settings->unit_price;
    return cu_draw(invocation->context, &page, renderers[settings->format], settings->output.data);
}

const CuCommand cu_explain_command = {
    .name = "explain",
    .operands = "SCENARIO [FILE...]",
    .summary = "Show where one scenario's CU go, and what changed. The end of its name is enough. "
               "It never fails a gate.",
    .groups = {CU_JUDGING_GROUPS, &cu_binary_options, &explain_options},
    .run = explain,
};
