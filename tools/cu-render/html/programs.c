/* Programs from cu-elf. */
#include "html.h"

#include "base/number.h"
#include "model/sizes.h"
#include "report/program_tables.h"

#include <inttypes.h>

static void add_rent(CuGrid *grid, const CuProgram *program) {
    cu_grid_printf(grid, "%s SOL", cu_sol(program->rent_lamports).text);
}

static void put_facts(CuDocument *document, const CuProgram *program) {
    const CuSizeChange *change = program->baseline_comparison;
    CuGrid facts = {.arena = document->arena};
    cu_grid_cell(&facts, CU_TEXT("Bytes"));
    cu_grid_count(&facts, cu_count(program->size));
    if (change) {
        cu_grid_printf(&facts, "From %s", cu_grouped(change->baseline_size).text);
        cu_grid_change_with_percent(&facts, change->delta_bytes, change->delta_pct);
    }
    cu_grid_printf(&facts, "Rent at %s lamports a byte",
                   cu_grouped(program->lamports_per_byte).text);
    add_rent(&facts, program);
    cu_grid_cell(&facts, CU_TEXT("Instructions"));
    cu_grid_count(&facts, cu_count(program->instruction_count));
    cu_grid_cell(&facts, CU_TEXT("Largest frame"));
    cu_grid_cell(&facts, cu_largest_frame(document->arena, program));
    cu_grid_cell(&facts, CU_TEXT("sBPF"));
    cu_grid_printf(&facts, "v%" PRIu64, program->sbpf_version);
    cu_html_facts(document, &facts);
}

static void draw_panel(CuDocument *document, const void *subject) {
    const CuProgram *program = subject;
    const CuSizeChange *change = program->baseline_comparison;
    put_facts(document, program);
    cu_add_program_findings(document, program);
    cu_html_heading(document, "Size map", CU_TEXT("in bytes"));
    CuFlameGraph map = cu_program_flames(document->arena, program);
    cu_html_flames(document, &map);
    cu_html_advice(document, &program->diagnostics);
    if (change && change->sections.count + change->functions.count) {
        cu_html_open_part(document, "What changed", (CuText){0});
        cu_add_program_growth(document, program, CU_MOST_PART_ROWS);
        cu_html_close_part(document);
    }
    cu_html_open_part(document, "What it holds", (CuText){0});
    cu_add_program_parts(document, program, CU_MOST_PART_ROWS, CU_MOST_PART_ROWS);
    cu_html_close_part(document);
}

static void fill_row(CuGrid *row, const void *subject) {
    const CuProgram *program = subject;
    const CuSizeChange *change = program->baseline_comparison;
    cu_grid_status(row, program->status);
    cu_grid_count(row, cu_count(program->size));
    if (change)
        cu_grid_change_with_percent(row, change->delta_bytes, change->delta_pct);
    else
        cu_grid_absent(row, "n/a");
    add_rent(row, program);
    cu_detail_last_cell(row)->remark =
        cu_format(row->arena, "at %s/byte", cu_grouped(program->lamports_per_byte).text);
}

static void list_keywords(CuKeywords *keywords, const void *subject) {
    const CuProgram *program = subject;
    cu_add_keyword(keywords, program->file);
    CU_EACH (const CuSize, section, program->sections)
        cu_add_keyword(keywords, section->name);
    CU_EACH (const CuSize, crate, program->crates)
        cu_add_keyword(keywords, crate->name);
    CU_EACH (const CuFunction, function, program->functions)
        cu_add_keyword(keywords, function->name);
}

void cu_html_programs(const CuPage *page) {
    CuBrowser browser = {.title = "Programs",
                         .kind = "program",
                         .headings = cu_grid_of_names(page->arena, "Program", "Status", "Bytes",
                                                      "Change", "Rent", NULL),
                         .fill_row = fill_row,
                         .list_keywords = list_keywords,
                         .draw_panel = draw_panel};
    for (int status = CU_STATUS_FAIL; status >= CU_STATUS_NONE; status--)
        CU_EACH (const CuProgram, program, page->report->programs)
            if ((int)program->status == status)
                *CU_APPEND(page->arena, browser.entries) = (CuBrowserEntry){
                    .name = program->name, .status = program->status, .subject = program};
    cu_html_browser(page, &browser);
}
