/* Programs from cu-elf. */
#include "html.h"

#include "base/number.h"
#include "model/sizes.h"
#include "report/program_tables.h"

#include <inttypes.h>

static void put_part(CuDocument *document, const char *title, size_t count, const CuGrid *grid) {
    cu_html_table_part(document, title, cu_say_rows_shown(document->arena, count), grid);
}

static void put_sizes(CuDocument *document, const char *title, const CuSizes *sizes,
                      uint64_t whole) {
    CuGrid grid = cu_grid_of_names(document->arena, "Name", "Bytes", NULL);
    for (size_t i = 0; i < cu_min(sizes->count, CU_MOST_PART_ROWS); i++) {
        cu_grid_cell(&grid, sizes->items[i].name);
        cu_grid_bar(&grid, cu_count(sizes->items[i].size), CU_BASIS_NONE, whole);
    }
    put_part(document, title, sizes->count, &grid);
}

static void put_growths(CuDocument *document, const char *title, const CuGrowths *growths) {
    CuGrid grid = cu_grid_of_names(document->arena, "Name", "Before", "Now", "Bytes", NULL);
    for (size_t i = 0; i < cu_min(growths->count, CU_MOST_PART_ROWS); i++) {
        const CuGrowth *growth = &growths->items[i];
        cu_grid_cell(&grid, growth->name);
        cu_grid_units(&grid, growth->baseline_bytes, CU_BASIS_NONE);
        cu_grid_units(&grid, growth->current_bytes, CU_BASIS_NONE);
        cu_grid_change(&grid, growth->delta_bytes);
    }
    put_part(document, title, growths->count, &grid);
}

static void put_functions(CuDocument *document, const CuFunctions *functions) {
    CuGrid grid = cu_grid_of_names(document->arena, "Name", "Bytes", "Frame", "Estimated CU", NULL);
    for (size_t i = 0; i < cu_min(functions->count, CU_MOST_PART_ROWS); i++) {
        const CuFunction *function = &functions->items[i];
        cu_grid_cell(&grid, function->name);
        cu_grid_count(&grid, cu_count(function->size));
        cu_grid_units(&grid, cu_count(function->frame_bytes),
                      function->frame_is_lower_bound ? CU_BASIS_LOWER_BOUND : CU_BASIS_NONE);
        cu_grid_count(&grid, cu_count(function->estimated_cu));
    }
    put_part(document, "Largest functions", functions->count, &grid);
}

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
    cu_puts(document->out, "<div class=\"parts\">\n");
    if (change) {
        put_growths(document, "Functions that changed", &change->functions);
        put_growths(document, "Crates that changed", &change->crates);
        put_growths(document, "Sections that changed", &change->sections);
    }
    put_functions(document, &program->functions);
    put_sizes(document, "Sections", &program->sections, program->size);
    put_sizes(document, "Crates", &program->crates, program->size);
    put_sizes(document, "Largest constants", &program->constants, program->size);
    cu_puts(document->out, "</div>\n");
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
