/* The JSON report, which schemas/report.schema.json describes. */
#include "formats.h"
#include "record/records.h"

/* The scenarios are most of it, so they are written one at a time into a gap in the rest. */
void cu_render_json(const CuPage *page) {
    CuReport rest = *page->report;
    CuBuffer outline = {0};
    rest.scenarios.count = 0;
    cu_encode_document(&outline, &cu_report_schema, &rest);
    CuText opening = CU_TEXT("\n  \"scenarios\": [");
    CuText whole = cu_buffer_text(&outline);
    CuText head = cu_span(whole.data, cu_find(whole, opening) + opening.length);
    cu_put(page->out, head);
    CU_EACH (const CuScenario, scenario, page->report->scenarios) {
        cu_puts(page->out, scenario == page->report->scenarios.items ? "\n    " : ",\n    ");
        cu_encode_indented(page->out, &cu_scenario_schema, scenario, 2);
        if (page->drain)
            page->drain(page);
    }
    cu_puts(page->out, page->report->scenarios.count ? "\n  " : "");
    cu_put(page->out, cu_after(whole, head.length));
    cu_buffer_free(&outline);
}
