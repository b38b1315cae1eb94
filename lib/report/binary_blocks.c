#include "binary_blocks.h"

#include "profile_names.h"

static size_t room_in(const CuDocument *document, size_t columns) {
    return document->writer == &cu_html_writer ? SIZE_MAX : columns;
}

CuText cu_fit_function(const CuDocument *document, CuText name, size_t columns) {
    return cu_short_function(document->arena, name, room_in(document, columns));
}

CuText cu_fit_place(const CuDocument *document, CuText file, uint64_t line, size_t columns) {
    return cu_place(document->arena,
                    cu_short_path(document->arena, file, room_in(document, columns)), line);
}

CuText cu_fit_source(const CuDocument *document, CuText source, size_t columns) {
    return cu_elide_end(document->arena, source, room_in(document, columns));
}

void cu_add_cut_table(CuDocument *document, const CuGrid *grid, size_t total) {
    cu_table(document, grid);
    if (total > cu_grid_rows(grid))
        cu_say(document, "and %s more, which --format json lists",
               cu_grouped(total - cu_grid_rows(grid)).text);
}

void cu_add_advice(CuDocument *document, const CuDiagnostics *diagnostics) {
    static const char *const words[] = {[CU_SEVERITY_NONE] = "note:",
                                        [CU_SEVERITY_INFO] = "note:",
                                        [CU_SEVERITY_WARNING] = "warning:",
                                        [CU_SEVERITY_ERROR] = "error:"};
    for (int severity = CU_SEVERITY_ERROR; severity >= CU_SEVERITY_NONE; severity--)
        CU_EACH (const CuDiagnostic, diagnostic, *diagnostics) {
            if ((int)diagnostic->severity != severity)
                continue;
            CuText text = cu_format(document->arena, "%.*s: %.*s", CU_SHOW(diagnostic->title),
                                    CU_SHOW(diagnostic->evidence));
            cu_finding(document,
                       (CuFinding){words[severity], cu_severity_colour(diagnostic->severity), text,
                                   diagnostic->recommendation});
        }
}
