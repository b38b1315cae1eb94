#include "binary_sheet.h"

#include "base/number.h"
#include "model/sizes.h"
#include "record/verdict.h"

enum { ROWS = 20, BRIEF_ROWS = 5 };

static CuColour colour_of(CuStatus status) {
    static const CuColour colours[] = {CU_PLAIN, CU_GREEN, CU_YELLOW, CU_MAGENTA, CU_RED};
    return colours[status];
}

static CuText describe_change(CuArena *arena, const CuSizeChange *change) {
    if (!change)
        return CU_TEXT("n/a");
    return cu_format(arena, "%s (%s)", cu_signed(change->delta_bytes).text,
                     change->delta_pct.known ? cu_signed_percent(change->delta_pct.value).text
                                             : "n/a");
}

static void draw_overview(const CuBinarySheet *sheet) {
    CuGrid grid = {.arena = sheet->arena};
    cu_grid_column(&grid, "Program", CU_LEFT);
    cu_grid_column(&grid, "Bytes", CU_RIGHT);
    cu_grid_column(&grid, "Change", CU_RIGHT);
    cu_grid_column(&grid, "Rent (SOL)", CU_RIGHT);
    cu_grid_column(&grid, "Largest frame", CU_RIGHT);
    cu_grid_column(&grid, "Status", CU_LEFT);
    CU_EACH (const CuProgram, program, sheet->page->report->programs) {
        cu_grid_cell(&grid, program->name);
        cu_grid_printf(&grid, "%s", cu_grouped(program->size).text);
        cu_grid_cell(&grid, describe_change(sheet->arena, program->baseline_comparison));
        cu_grid_printf(&grid, "%s", cu_sol(program->rent_lamports).text);
        cu_grid_printf(&grid, "%s", cu_grouped_or_absent(program->max_frame_bytes).text);
        cu_grid_coloured(&grid, cu_text(program->status ? cu_status_word(program->status) : "n/a"),
                         colour_of(program->status));
    }
    cu_sheet_table(sheet, &grid, 0);
}

static void draw_results(const CuBinarySheet *sheet, const CuProgram *program) {
    CU_EACH (const CuPolicyResult, result, program->policy_results)
        if (!sheet->brief || result->status != CU_STATUS_PASS)
            cu_sheet_finding(sheet, cu_status_word(result->status), colour_of(result->status),
                             cu_format(sheet->arena, "%.*s: %.*s", CU_SHOW(program->name),
                                       CU_SHOW(result->message)),
                             result->remediation);
}

/* When they do not all fit, those that changed least either way are left out. */
static void draw_growth(const CuBinarySheet *sheet, const CuProgram *program, const char *heading,
                        const CuGrowths *growths) {
    size_t grown = 0;
    size_t shrunk = 0;
    while (grown + shrunk < cu_min(growths->count, sheet->brief ? BRIEF_ROWS : ROWS)) {
        int64_t top = growths->items[grown].delta_bytes;
        int64_t bottom = growths->items[growths->count - 1 - shrunk].delta_bytes;
        ++*(cu_magnitude(top) >= cu_magnitude(bottom) ? &grown : &shrunk);
    }
    CuGrid grid = {.arena = sheet->arena};
    cu_grid_column(&grid, heading, CU_LEFT);
    cu_grid_column(&grid, "Before", CU_RIGHT);
    cu_grid_column(&grid, "After", CU_RIGHT);
    cu_grid_column(&grid, "Bytes", CU_RIGHT);
    cu_grid_column(&grid, "SOL", CU_RIGHT);
    for (size_t i = 0; i < growths->count; i++) {
        const CuGrowth *growth = &growths->items[i];
        if (i >= grown && i < growths->count - shrunk)
            continue;
        uint64_t lamports =
            cu_multiply(cu_magnitude(growth->delta_bytes), program->lamports_per_byte);
        cu_grid_cell(&grid, growth->name);
        cu_grid_printf(&grid, "%s", cu_grouped_or_absent(growth->baseline_bytes).text);
        cu_grid_printf(&grid, "%s", cu_grouped_or_absent(growth->current_bytes).text);
        cu_grid_coloured(&grid, cu_text(cu_signed(growth->delta_bytes).text),
                         growth->delta_bytes > 0 ? CU_RED : CU_GREEN);
        cu_grid_printf(&grid, "%c%s", growth->delta_bytes > 0 ? '+' : '-', cu_sol(lamports).text);
    }
    cu_sheet_table(sheet, &grid, growths->count - grown - shrunk);
}

static void draw_sizes(const CuBinarySheet *sheet, const CuProgram *program, const char *heading,
                       const CuSizes *sizes, size_t rows) {
    CuGrid grid = {.arena = sheet->arena};
    cu_grid_column(&grid, heading, CU_LEFT);
    cu_grid_column(&grid, "Bytes", CU_RIGHT);
    cu_grid_column(&grid, "Share", CU_RIGHT);
    cu_grid_column(&grid, "SOL", CU_RIGHT);
    for (size_t i = 0; i < cu_min(sizes->count, rows); i++) {
        uint64_t size = sizes->items[i].size;
        cu_grid_cell(&grid, sizes->items[i].name);
        cu_grid_printf(&grid, "%s", cu_grouped(size).text);
        cu_sheet_share(&grid, size, program->size);
        cu_grid_printf(&grid, "%s", cu_sol(cu_multiply(size, program->lamports_per_byte)).text);
    }
    cu_sheet_table(sheet, &grid, cu_subtract(sizes->count, rows));
}

static void draw_functions(const CuBinarySheet *sheet, const CuProgram *program) {
    CuGrid grid = {.arena = sheet->arena};
    cu_grid_column(&grid, "Function", CU_LEFT);
    cu_grid_column(&grid, "Bytes", CU_RIGHT);
    cu_grid_column(&grid, "Share", CU_RIGHT);
    cu_grid_column(&grid, "Frame", CU_RIGHT);
    cu_grid_column(&grid, "CU (estimate)", CU_RIGHT);
    cu_grid_column(&grid, "Syscalls", CU_RIGHT);
    for (size_t i = 0; i < cu_min(program->functions.count, ROWS); i++) {
        const CuFunction *function = &program->functions.items[i];
        cu_grid_cell(&grid, function->name);
        cu_grid_printf(&grid, "%s", cu_grouped(function->size).text);
        cu_sheet_share(&grid, function->size, program->size);
        cu_grid_printf(&grid, "%s", cu_grouped(function->frame_bytes).text);
        cu_grid_printf(&grid, "~%s", cu_grouped(function->estimated_cu).text);
        cu_grid_printf(&grid, "%zu", function->syscalls.count);
    }
    cu_sheet_table(sheet, &grid, cu_subtract(program->functions.count, ROWS));
    if (program->functions.count)
        cu_sheet_paragraph(sheet, CU_TEXT("The estimate counts each instruction once, whatever the "
                                          "loops and branches. cu-trace measures."));
}

static void draw_diagnostics(const CuBinarySheet *sheet, const CuProgram *program) {
    static const char *const words[] = {"note:", "note:", "warning:", "error:"};
    static const CuColour colours[] = {CU_DIM, CU_DIM, CU_YELLOW, CU_RED};
    for (int severity = CU_SEVERITY_ERROR; severity >= 0; severity--)
        CU_EACH (const CuDiagnostic, diagnostic, program->diagnostics)
            if ((int)diagnostic->severity == severity)
                cu_sheet_finding(sheet, words[severity], colours[severity],
                                 cu_format(sheet->arena, "%.*s: %.*s", CU_SHOW(diagnostic->title),
                                           CU_SHOW(diagnostic->evidence)),
                                 diagnostic->recommendation);
}

static void draw_change(const CuBinarySheet *sheet, const CuProgram *program) {
    const CuSizeChange *change = program->baseline_comparison;
    cu_sheet_paragraph(sheet, cu_format(sheet->arena, "It was %s bytes: a change of %s, or %s SOL.",
                                        cu_grouped(change->baseline_size).text,
                                        describe_change(sheet->arena, change).data,
                                        cu_signed_sol(change->delta_lamports).text));
    draw_growth(sheet, program, "Section", &change->sections);
    draw_growth(sheet, program, "Crate", &change->crates);
    draw_growth(sheet, program, "Function", &change->functions);
}

static void draw_in_full(const CuBinarySheet *sheet, const CuProgram *program) {
    cu_sheet_heading(sheet, cu_format(sheet->arena, "%.*s: %s bytes, %s SOL of rent",
                                      CU_SHOW(program->name), cu_grouped(program->size).text,
                                      cu_sol(program->rent_lamports).text));
    cu_sheet_paragraph(
        sheet,
        cu_format(
            sheet->arena, "sBPF v%s, %s instructions in %s function%s, largest frame %s bytes",
            cu_grouped(program->sbpf_version).text, cu_grouped(program->instruction_count).text,
            cu_grouped(program->functions.count).text, cu_plural(program->functions.count),
            cu_grouped_or_absent(program->max_frame_bytes).text));
    if (program->baseline_comparison) {
        draw_change(sheet, program);
    } else {
        draw_sizes(sheet, program, "Section", &program->sections, ROWS);
        draw_sizes(sheet, program, "Crate", &program->crates, ROWS);
        draw_functions(sheet, program);
        draw_sizes(sheet, program, "Read-only data", &program->constants, BRIEF_ROWS);
        draw_diagnostics(sheet, program);
    }
    draw_results(sheet, program);
}

void cu_draw_programs(const CuBinarySheet *sheet) {
    const CuPrograms *programs = &sheet->page->report->programs;
    if (sheet->brief || programs->count > 1)
        draw_overview(sheet);
    CU_EACH (const CuProgram, program, *programs) {
        if (!sheet->brief) {
            draw_in_full(sheet, program);
            continue;
        }
        draw_results(sheet, program);
        if (program->status == CU_STATUS_FAIL && program->baseline_comparison)
            draw_growth(sheet, program, "Function", &program->baseline_comparison->functions);
    }
}
