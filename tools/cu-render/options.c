#include "render.h"

static const CuOption render_options[] = {
    {"format", "FORMAT", "The form of the report; table unless set.",
     offsetof(CuRenderSettings, format), CU_KIND_TEXT, cu_format_names},
    CU_OPTION("output", "PATH", CuRenderSettings, output,
              "Write the report there, whole or not at all."),
    CU_OPTION("margin-pct", "PCT", CuRenderSettings, margin_pct,
              "Add this much to each figure of --format limits."),
};
const CuOptionGroup cu_render_options =
    CU_OPTION_GROUP("The report (cu-render)", CuRenderSettings, render_options);

static const CuOption history_options[] = {
    CU_OPTION("history", "FILE", CuRenderSettings, history,
              "Add the run's figures to this file, for `cu-ci trend` and the HTML report."),
};
const CuOptionGroup cu_history_options =
    CU_OPTION_GROUP("History (cu-render)", CuRenderSettings, history_options);

CuRenderSettings cu_render_settings_from_flags(const CuInvocation *invocation) {
    const CuRenderSettings *report = cu_settings(invocation, &cu_render_options);
    const CuRenderSettings *history = cu_settings(invocation, &cu_history_options);
    CuRenderSettings settings = report ? *report : (CuRenderSettings){0};
    if (history)
        settings.history = history->history;
    return settings;
}

bool cu_check_render_settings(CuInvocation *invocation) {
    CuRenderSettings settings = cu_render_settings_from_flags(invocation);
    return !settings.format.data ||
           cu_choose_renderer(invocation->context, settings.format, settings.output);
}
