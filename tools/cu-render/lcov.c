/* The tracefile of lcov, as geninfo(1) describes it. */
#include "formats.h"

#include "model/line_coverage.h"

#include <inttypes.h>

/* The format has no escapes: a line end ends a path, and a comma also ends a function's name. */
static void put_field(CuBuffer *out, CuText text, bool is_name) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if ((unsigned char)c < ' ')
            c = '?';
        else if (c == ',' && is_name)
            c = ';';
        cu_putc(out, c);
    }
    cu_putc(out, '\n');
}

static void put_file(CuBuffer *out, const CuFileCoverage *file) {
    cu_puts(out, "TN:\nSF:");
    put_field(out, file->file, false);
    CU_EACH (const CuRunCount, function, file->functions) {
        cu_printf(out, "FN:%" PRIu64 ",", function->line);
        put_field(out, function->name, true);
    }
    CU_EACH (const CuRunCount, function, file->functions) {
        cu_printf(out, "FNDA:%" PRIu64 ",", function->runs);
        put_field(out, function->name, true);
    }
    cu_printf(out, "FNF:%zu\nFNH:%zu\n", file->functions.count, cu_count_run(&file->functions));
    CU_EACH (const CuRunCount, line, file->lines)
        cu_printf(out, "DA:%" PRIu64 ",%" PRIu64 "\n", line->line, line->runs);
    cu_printf(out, "LF:%zu\nLH:%zu\nend_of_record\n", file->lines.count,
              cu_count_run(&file->lines));
}

void cu_render_lcov(const CuPage *page) {
    CuFileCoverages files = cu_line_coverage(page->arena, &page->report->profiles);
    CU_EACH (const CuFileCoverage, file, files)
        put_file(page->out, file);
}
