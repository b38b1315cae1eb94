#include "binary_csv.h"

#include "base/number.h"
#include "record/verdict.h"

#include <inttypes.h>

/* What does not apply to its kind stays absent, and is an empty cell. */
typedef struct Row {
    const char *kind;
    CuText program;
    CuText name;
    CuCount bytes, frame_bytes, estimated_cu, rent_lamports;
    CuText scenario, trace;
    CuCount self_units, inclusive_units, calls;
    const int64_t *delta_bytes;
    CuText status;
} Row;

static void add_figure(CuGrid *grid, CuCount figure) {
    if (figure.known)
        cu_grid_plain_count(grid, figure);
    else
        cu_grid_cell(grid, CU_TEXT(""));
}

static void add_row(CuGrid *grid, Row row) {
    cu_grid_cell(grid, cu_text(row.kind));
    cu_grid_cell(grid, row.program);
    cu_grid_cell(grid, row.name);
    add_figure(grid, row.bytes);
    if (row.delta_bytes)
        cu_grid_printf(grid, "%" PRId64, *row.delta_bytes);
    else
        cu_grid_cell(grid, CU_TEXT(""));
    add_figure(grid, row.frame_bytes);
    add_figure(grid, row.estimated_cu);
    add_figure(grid, row.rent_lamports);
    cu_grid_cell(grid, row.scenario);
    cu_grid_cell(grid, row.trace);
    add_figure(grid, row.self_units);
    add_figure(grid, row.inclusive_units);
    add_figure(grid, row.calls);
    cu_grid_cell(grid, row.status);
}

static void add_sizes(CuGrid *grid, const char *kind, CuText program, const CuSizes *sizes) {
    CU_EACH (const CuSize, size, *sizes)
        add_row(grid, (Row){kind, program, size->name, .bytes = cu_count(size->size)});
}

static void add_growths(CuGrid *grid, const char *kind, CuText program, const CuGrowths *growths) {
    CU_EACH (const CuGrowth, growth, *growths)
        add_row(grid, (Row){kind, program, growth->name, .bytes = growth->current_bytes,
                            .delta_bytes = &growth->delta_bytes});
}

static void add_program(CuGrid *grid, const CuProgram *program) {
    const CuSizeChange *change = program->baseline_comparison;
    add_row(grid, (Row){"program", program->name, program->name, .bytes = cu_count(program->size),
                        .frame_bytes = program->max_frame_bytes,
                        .rent_lamports = cu_count(program->rent_lamports),
                        .delta_bytes = change ? &change->delta_bytes : NULL,
                        .status = cu_text(program->status ? cu_status_word(program->status) : "")});
    add_sizes(grid, "section", program->name, &program->sections);
    add_sizes(grid, "crate", program->name, &program->crates);
    CU_EACH (const CuFunction, function, program->functions)
        add_row(grid,
                (Row){"function", program->name, function->name, .bytes = cu_count(function->size),
                      .frame_bytes = cu_count(function->frame_bytes),
                      .estimated_cu = cu_count(function->estimated_cu),
                      .status = cu_text(function->frame_is_lower_bound ? "lower_bound" : "")});
    if (change) {
        add_growths(grid, "section_change", program->name, &change->sections);
        add_growths(grid, "crate_change", program->name, &change->crates);
        add_growths(grid, "function_change", program->name, &change->functions);
    }
}

static void add_profile(CuGrid *grid, const CuProfile *profile) {
    Row row = {"profile",
               profile->program,
               profile->program_id,
               .scenario = profile->scenario,
               .trace = profile->trace,
               .inclusive_units = cu_count(profile->total_units)};
    row.status = cu_text(profile->total_basis == CU_BASIS_LOWER_BOUND ? "lower_bound" : "");
    row.calls = (CuCount){profile->calls, profile->calls > 0};
    add_row(grid, row);
    CU_EACH (const CuFunctionCost, function, profile->functions) {
        row.kind = function->syscall ? "syscall_cost" : "function_cost";
        row.name = function->name;
        row.self_units = cu_count(function->self_units);
        row.inclusive_units = cu_count(function->inclusive_units);
        row.calls = (CuCount){function->calls, function->calls > 0};
        row.status = cu_text(
            cu_texts_contain(&profile->unpriced_syscalls, function->name) ? "lower_bound" : "");
        add_row(grid, row);
    }
}

void cu_render_binaries_csv(const CuPage *page) {
    CuGrid grid =
        cu_grid_of_names(page->arena, "kind", "program", "name", "bytes", "delta_bytes",
                         "frame_bytes", "estimated_cu", "rent_lamports", "scenario", "trace",
                         "self_units", "inclusive_units", "calls", "status", NULL);
    CU_EACH (const CuProgram, program, page->report->programs)
        add_program(&grid, program);
    CU_EACH (const CuProfile, profile, page->report->profiles)
        add_profile(&grid, profile);
    CuDocument document = cu_document_on(page, &cu_csv_writer);
    cu_table(&document, &grid);
}
