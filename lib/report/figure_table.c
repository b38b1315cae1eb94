#include "figure_table.h"

#include "io/output.h"
#include "record/verdict.h"

#include <unistd.h>

const char *const cu_table_format_names[] = {"table", "markdown", "csv", "json", NULL};

static void add_blocks(CuDocument *document, const CuFigureTable *table) {
    CuArena *arena = document->arena;
    cu_table(document, &table->grid);
    CU_EACH (const CuVerdict, verdict, table->verdicts) {
        CuStatus status = verdict->exit == CU_EXIT_POLICY ? CU_STATUS_FAIL : CU_STATUS_UNKNOWN;
        cu_item(document,
                cu_format(arena, "%s: %.*s", cu_status_word(status), CU_SHOW(verdict->reason)));
    }
    CU_EACH (const CuText, remark, table->remarks)
        cu_item(document, *remark);
    if (table->provenance.count)
        cu_heading(document, CU_TEXT("Provenance"));
    CU_EACH (const CuPair, pair, table->provenance)
        cu_item(document, cu_format(arena, "%.*s: %.*s", CU_SHOW(pair->key), CU_SHOW(pair->value)));
}

bool cu_print_figure_table(CuContext *context, const CuFigureTable *table, CuTableFormat format) {
    static const CuDocumentWriter *const writers[] = {
        [CU_TABLE_UNSET] = &cu_terminal_writer,
        [CU_TABLE_TERMINAL] = &cu_terminal_writer,
        [CU_TABLE_MARKDOWN] = &cu_markdown_writer,
        [CU_TABLE_CSV] = &cu_csv_writer,
    };
    CuBuffer out = {0};
    if (format == CU_TABLE_JSON) {
        cu_encode_document(&out, table->schema, table->record);
        CU_EACH (const CuVerdict, verdict, table->verdicts)
            cu_note(context, CU_NOTE, "%.*s", CU_SHOW(verdict->reason));
    } else {
        CuDocument document = {.writer = writers[format],
                               .arena = table->grid.arena,
                               .out = &out,
                               .colour = cu_wants_colour(STDOUT_FILENO)};
        add_blocks(&document, table);
        CU_EACH (const CuText, aside, document.asides)
            cu_note(context, CU_NOTE, "%.*s", CU_SHOW(*aside));
    }
    bool written = cu_write_stdout(context, cu_buffer_text(&out));
    cu_buffer_free(&out);
    context->exit = cu_fold_verdicts(context->exit, &table->verdicts);
    return written;
}
