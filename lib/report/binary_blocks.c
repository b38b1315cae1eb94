#include "binary_blocks.h"

void cu_add_cut_table(CuDocument *document, const CuGrid *grid, size_t total) {
    cu_table(document, grid);
    if (total > cu_grid_rows(grid))
        cu_say(document, "and %s more, which --format json lists",
               cu_grouped(total - cu_grid_rows(grid)).text);
}

void cu_add_advice(CuDocument *document, const CuDiagnostics *diagnostics) {
    static const CuFinding kinds[] = {
        [CU_SEVERITY_NONE] = {.word = "note:", .colour = CU_DIM},
        [CU_SEVERITY_INFO] = {.word = "note:", .colour = CU_DIM},
        [CU_SEVERITY_WARNING] = {.word = "warning:", .colour = CU_YELLOW},
        [CU_SEVERITY_ERROR] = {.word = "error:", .colour = CU_RED},
    };
    for (int severity = CU_SEVERITY_ERROR; severity >= CU_SEVERITY_NONE; severity--)
        CU_EACH (const CuDiagnostic, diagnostic, *diagnostics) {
            if ((int)diagnostic->severity != severity)
                continue;
            CuFinding finding = kinds[severity];
            finding.text = cu_format(document->arena, "%.*s: %.*s", CU_SHOW(diagnostic->title),
                                     CU_SHOW(diagnostic->evidence));
            finding.advice = diagnostic->recommendation;
            cu_finding(document, finding);
        }
}
