#include "document.h"

static void write_text(CuDocument *document, CuBlock block, CuText text) {
    document->writer->text(document, block, text);
    document->last = block;
}

void cu_title(CuDocument *document, CuText text) {
    document->in_section = false;
    write_text(document, CU_BLOCK_TITLE, text);
}

void cu_heading(CuDocument *document, CuText text) {
    document->in_section = false;
    write_text(document, CU_BLOCK_HEADING, text);
    document->in_section = true;
}

void cu_end_section(CuDocument *document) {
    document->in_section = false;
    document->last = CU_BLOCK_END_OF_SECTION;
}

void cu_paragraph(CuDocument *document, CuText text) {
    write_text(document, CU_BLOCK_PARAGRAPH, text);
}

void cu_say(CuDocument *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CuText text = cu_vformat(document->arena, format, arguments);
    va_end(arguments);
    cu_paragraph(document, text);
}

void cu_item(CuDocument *document, CuText text) {
    write_text(document, CU_BLOCK_ITEM, text);
}

void cu_items(CuDocument *document, CuTexts texts) {
    CU_EACH (const CuText, text, texts)
        cu_item(document, *text);
}

void cu_finding(CuDocument *document, CuFinding finding) {
    document->writer->finding(document, &finding);
    document->last = CU_BLOCK_FINDING;
}

void cu_table(CuDocument *document, const CuGrid *grid) {
    if (!grid->columns.count || (!cu_grid_rows(grid) && document->writer != &cu_csv_writer))
        return;
    document->writer->table(document, grid);
    document->last = CU_BLOCK_TABLE;
}

void cu_command(CuDocument *document, CuText lead, CuText command) {
    document->writer->command(document, lead, command);
    document->last = CU_BLOCK_COMMAND;
}

void cu_open_fold(CuDocument *document, CuText summary) {
    document->in_section = false;
    write_text(document, CU_BLOCK_FOLD, summary);
    document->folds++;
}

void cu_close_fold(CuDocument *document) {
    write_text(document, CU_BLOCK_END_OF_FOLD, CU_TEXT(""));
    document->in_section = false;
    document->folds--;
}

CuColour cu_status_colour(CuStatus status) {
    static const CuColour colours[] = {
        [CU_STATUS_NONE] = CU_PLAIN,      [CU_STATUS_PASS] = CU_GREEN, [CU_STATUS_WARN] = CU_YELLOW,
        [CU_STATUS_UNKNOWN] = CU_MAGENTA, [CU_STATUS_FAIL] = CU_RED,
    };
    return colours[status];
}

CuColour cu_severity_colour(CuSeverity severity) {
    if (severity == CU_SEVERITY_ERROR)
        return CU_RED;
    return severity == CU_SEVERITY_WARNING ? CU_YELLOW : CU_DIM;
}
