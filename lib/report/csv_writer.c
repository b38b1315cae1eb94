/* RFC 4180, which has room for a table and nothing else. */
#include "base/escape.h"
#include "writer.h"

static void write_text(CuDocument *document, CuBlock block, CuText text) {
    if (block == CU_BLOCK_PARAGRAPH || block == CU_BLOCK_ITEM)
        *CU_APPEND(document->arena, document->asides) = cu_copy(document->arena, text);
}

static void write_finding(CuDocument *document, const CuFinding *finding) {
    cu_add_text(document->arena, &document->asides, "%s %.*s", finding->word,
                CU_SHOW(finding->text));
}

static void write_table(CuDocument *document, const CuGrid *grid) {
    size_t count = grid->columns.count;
    for (size_t i = 0; count && i < grid->cells.count; i++) {
        cu_put_csv(document->out, grid->cells.items[i].text);
        cu_putc(document->out, (i + 1) % count ? ',' : '\n');
    }
}

static void write_command(CuDocument *document, CuText lead, CuText command) {
    cu_add_text(document->arena, &document->asides, "%.*s %.*s", CU_SHOW(lead), CU_SHOW(command));
}

const CuDocumentWriter cu_csv_writer = {write_text, write_finding, write_table, write_command};
