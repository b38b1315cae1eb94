#include "sheet.h"

#include "base/escape.h"
#include "io/output.h"
#include "record/verdict.h"

#include <inttypes.h>
#include <unistd.h>

const char *const cu_sheet_format_names[] = {"table", "markdown", "csv", "json", NULL};

static CuTexts statements(const CuSheet *sheet) {
    CuArena *arena = sheet->grid.arena;
    CuTexts lines = {0};
    CU_EACH (const CuVerdict, verdict, sheet->verdicts)
        cu_add_remark(arena, &lines, "%s: %.*s",
                      verdict->exit == CU_EXIT_POLICY ? "FAIL" : "UNKNOWN",
                      CU_SHOW(verdict->reason));
    CU_EACH (const CuText, remark, sheet->remarks)
        *CU_APPEND(arena, lines) = *remark;
    return lines;
}

static CuTexts provenance_lines(const CuSheet *sheet) {
    CuTexts lines = {0};
    CU_EACH (const CuPair, item, sheet->provenance)
        cu_add_remark(sheet->grid.arena, &lines, "%.*s: %.*s", CU_SHOW(item->key),
                      CU_SHOW(item->value));
    return lines;
}

static void put_lines(CuBuffer *out, CuSheetFormat format, const char *heading, CuTexts lines) {
    bool markdown = format == CU_SHEET_MARKDOWN;
    if (!lines.count)
        return;
    cu_putc(out, '\n');
    if (heading)
        cu_printf(out, markdown ? "%s:\n\n" : "%s:\n", heading);
    CU_EACH (const CuText, line, lines) {
        if (markdown) {
            cu_puts(out, "- ");
            cu_put_markdown(out, *line);
            cu_putc(out, '\n');
        } else {
            cu_put_wrapped(out, heading ? 2 : 0, *line);
        }
    }
}

static void note_lines(CuContext *context, CuTexts lines) {
    CU_EACH (const CuText, line, lines)
        cu_note(context, CU_NOTE, "%.*s", CU_SHOW(*line));
}

bool cu_print_sheet(CuContext *context, const CuSheet *sheet, CuSheetFormat format) {
    CuBuffer out = {0};
    if (format == CU_SHEET_JSON) {
        cu_encode_document(&out, sheet->shape, sheet->document);
        CU_EACH (const CuVerdict, verdict, sheet->verdicts)
            cu_note(context, CU_NOTE, "%.*s", CU_SHOW(verdict->reason));
    } else if (format == CU_SHEET_CSV) {
        cu_grid_to_csv(&sheet->grid, &out);
        note_lines(context, statements(sheet));
        note_lines(context, provenance_lines(sheet));
    } else {
        if (format == CU_SHEET_MARKDOWN)
            cu_grid_to_markdown(&sheet->grid, &out);
        else
            cu_grid_to_text(&sheet->grid, &out, 0, cu_wants_colour(STDOUT_FILENO));
        put_lines(&out, format, NULL, statements(sheet));
        put_lines(&out, format, "Provenance", provenance_lines(sheet));
    }
    bool written = cu_write_stdout(context, cu_buffer_text(&out));
    cu_buffer_free(&out);
    context->exit = cu_fold_verdicts(context->exit, &sheet->verdicts);
    return written;
}
