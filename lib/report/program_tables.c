#include "program_tables.h"

#include "base/number.h"
#include "binary_blocks.h"
#include "model/sizes.h"
#include "record/verdict.h"

enum { ROWS = 20, BRIEF_ROWS = 5, NAME_COLUMNS = 48 };

CuText cu_largest_frame(CuArena *arena, const CuProgram *program) {
    if (!program->max_frame_bytes.known)
        return CU_TEXT("n/a");
    return cu_format(arena, "%s%s", program->max_frame_is_lower_bound ? "at least " : "",
                     cu_grouped(program->max_frame_bytes.value).text);
}

static CuText describe_change(CuArena *arena, const CuSizeChange *change) {
    if (!change)
        return CU_TEXT("n/a");
    return cu_format(arena, "%s (%s)", cu_signed(change->delta_bytes).text,
                     change->delta_pct.known ? cu_signed_percent(change->delta_pct.value).text
                                             : "n/a");
}

void cu_add_program_rows(CuDocument *document, const CuPrograms *programs) {
    CuGrid grid = cu_grid_of_names(document->arena, "Program", "Bytes", "Change", "Rent (SOL)",
                                   "Lamports/byte", "Largest frame", NULL);
    cu_grid_column(&grid, "Status", CU_LEFT);
    CU_EACH (const CuProgram, program, *programs) {
        cu_grid_cell(&grid, program->name);
        cu_grid_count(&grid, cu_count(program->size));
        cu_grid_cell(&grid, describe_change(document->arena, program->baseline_comparison));
        cu_grid_printf(&grid, "%s", cu_sol(program->rent_lamports).text);
        cu_grid_count(&grid, cu_count(program->lamports_per_byte));
        cu_grid_cell(&grid, cu_largest_frame(document->arena, program));
        cu_grid_coloured(&grid, cu_text(program->status ? cu_status_word(program->status) : "n/a"),
                         cu_status_colour(program->status));
    }
    cu_table(document, &grid);
}

static void add_results(CuDocument *document, const CuProgram *program, CuStatus least) {
    CU_EACH (const CuPolicyResult, result, program->policy_results) {
        CuText text = cu_format(document->arena, "%.*s: %.*s", CU_SHOW(program->name),
                                CU_SHOW(result->message));
        if (result->status >= least)
            cu_finding(document,
                       (CuFinding){cu_status_word(result->status), cu_status_colour(result->status),
                                   text, result->remediation});
    }
}

/* When they do not all fit, those that changed least either way are left out. */
static void add_growth(CuDocument *document, const CuProgram *program, const char *heading,
                       const CuGrowths *growths, size_t rows) {
    size_t grown = 0;
    size_t shrunk = 0;
    while (grown + shrunk < cu_min(growths->count, rows)) {
        int64_t top = growths->items[grown].delta_bytes;
        int64_t bottom = growths->items[growths->count - 1 - shrunk].delta_bytes;
        if (cu_magnitude(top) >= cu_magnitude(bottom))
            grown++;
        else
            shrunk++;
    }
    CuGrid grid =
        cu_grid_of_names(document->arena, heading, "Before", "After", "Bytes", "SOL", NULL);
    for (size_t i = 0; i < growths->count; i++) {
        const CuGrowth *growth = &growths->items[i];
        if (i >= grown && i < growths->count - shrunk)
            continue;
        uint64_t lamports =
            cu_multiply(cu_magnitude(growth->delta_bytes), program->lamports_per_byte);
        cu_grid_cell(&grid, cu_fit_function(document, growth->name, NAME_COLUMNS));
        cu_grid_count(&grid, growth->baseline_bytes);
        cu_grid_count(&grid, growth->current_bytes);
        cu_grid_change(&grid, growth->delta_bytes);
        cu_grid_printf(&grid, "%c%s", growth->delta_bytes > 0 ? '+' : '-', cu_sol(lamports).text);
    }
    cu_add_cut_table(document, &grid, growths->count);
}

static void add_sizes(CuDocument *document, const CuProgram *program, const char *heading,
                      const CuSizes *sizes, size_t rows) {
    CuGrid grid = cu_grid_of_names(document->arena, heading, "Bytes", "Share", "SOL", NULL);
    for (size_t i = 0; i < cu_min(sizes->count, rows); i++) {
        uint64_t size = sizes->items[i].size;
        cu_grid_cell(&grid, sizes->items[i].name);
        cu_grid_count(&grid, cu_count(size));
        cu_grid_share(&grid, size, program->size);
        cu_grid_printf(&grid, "%s", cu_sol(cu_multiply(size, program->lamports_per_byte)).text);
    }
    cu_add_cut_table(document, &grid, sizes->count);
}

static void add_functions(CuDocument *document, const CuProgram *program, size_t rows) {
    CuGrid grid = cu_grid_of_names(document->arena, "Function", "Bytes", "Share", "Frame",
                                   "CU (estimate)", "Syscalls", NULL);
    for (size_t i = 0; i < cu_min(program->functions.count, rows); i++) {
        const CuFunction *function = &program->functions.items[i];
        cu_grid_cell(&grid, cu_fit_function(document, function->name, NAME_COLUMNS));
        cu_grid_count(&grid, cu_count(function->size));
        cu_grid_share(&grid, function->size, program->size);
        cu_grid_printf(&grid, "%s%s", function->frame_is_lower_bound ? ">=" : "",
                       cu_grouped(function->frame_bytes).text);
        cu_grid_printf(&grid, "~%s", cu_grouped(function->estimated_cu).text);
        cu_grid_printf(&grid, "%zu", function->syscalls.count);
    }
    cu_add_cut_table(document, &grid, program->functions.count);
    if (program->functions.count)
        cu_paragraph(document, CU_TEXT("The estimate counts each instruction once, whatever the "
                                       "loops and branches. cu-trace measures."));
}

void cu_add_program_growth(CuDocument *document, const CuProgram *program, size_t rows) {
    const CuSizeChange *change = program->baseline_comparison;
    add_growth(document, program, "Section", &change->sections, rows);
    add_growth(document, program, "Crate", &change->crates, rows);
    add_growth(document, program, "Function", &change->functions, rows);
}

void cu_add_program_parts(CuDocument *document, const CuProgram *program, size_t rows,
                          size_t constants) {
    add_sizes(document, program, "Section", &program->sections, rows);
    add_sizes(document, program, "Crate", &program->crates, rows);
    add_functions(document, program, rows);
    add_sizes(document, program, "Read-only data", &program->constants, constants);
}

void cu_add_program(CuDocument *document, const CuProgram *program) {
    cu_heading(document,
               cu_format(document->arena, "%.*s: %s bytes, %s SOL of rent at %s lamports a byte",
                         CU_SHOW(program->name), cu_grouped(program->size).text,
                         cu_sol(program->rent_lamports).text,
                         cu_grouped(program->lamports_per_byte).text));
    cu_say(document, "sBPF v%s, %s instructions in %s function%s, largest frame %s bytes",
           cu_grouped(program->sbpf_version).text, cu_grouped(program->instruction_count).text,
           cu_grouped(program->functions.count).text, cu_plural(program->functions.count),
           cu_largest_frame(document->arena, program).data);
    const CuSizeChange *change = program->baseline_comparison;
    if (change) {
        cu_say(document, "It was %s bytes: a change of %s, or %s SOL.",
               cu_grouped(change->baseline_size).text,
               describe_change(document->arena, change).data,
               cu_signed_sol(change->delta_lamports).text);
        cu_add_program_growth(document, program, ROWS);
    } else {
        cu_add_program_parts(document, program, ROWS, BRIEF_ROWS);
        cu_add_advice(document, &program->diagnostics);
    }
    add_results(document, program, CU_STATUS_NONE);
    cu_end_section(document);
}

void cu_add_program_findings(CuDocument *document, const CuProgram *program) {
    add_results(document, program, CU_STATUS_WARN);
}

void cu_add_program_problems(CuDocument *document, const CuProgram *program) {
    cu_add_program_findings(document, program);
    if (program->status == CU_STATUS_FAIL && program->baseline_comparison)
        add_growth(document, program, "Function", &program->baseline_comparison->functions,
                   BRIEF_ROWS);
}
