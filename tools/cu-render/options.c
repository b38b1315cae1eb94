#include "record/config.h"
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
    CU_OPTION("history", "FILE", CuHistorySettings, path,
              "Add the run's figures to this file, for `cu-ci trend` and the HTML report."),
};
const CuOptionGroup cu_history_options =
    CU_OPTION_GROUP("History (cu-render)", CuHistorySettings, history_options);
