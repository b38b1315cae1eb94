#include "binary.h"

#include "io/output.h"
#include "profile_tables.h"
#include "program_tables.h"

#include <unistd.h>

static bool needs_attention(const CuProgram *program) {
    const CuSizeChange *change = program->baseline_comparison;
    return program->status > CU_STATUS_PASS || (change && change->delta_bytes);
}

void cu_add_binary_changes(CuDocument *document, const CuReport *report) {
    CuPrograms changed = {0};
    CU_EACH (const CuProgram, program, report->programs)
        if (needs_attention(program))
            *CU_APPEND(document->arena, changed) = *program;
    cu_add_program_rows(document, &changed);
    CU_EACH (const CuProgram, program, changed)
        cu_add_program_problems(document, program);
    cu_add_profile_warnings(document, &report->profiles);
}

void cu_add_binary_overview(CuDocument *document, const CuReport *report) {
    CuPrograms steady = {0};
    CU_EACH (const CuProgram, program, report->programs)
        if (!needs_attention(program))
            *CU_APPEND(document->arena, steady) = *program;
    cu_add_program_rows(document, &steady);
    if (report->profiles.count)
        cu_say(document, "`cu-ci explain SCENARIO` shows the functions and lines that cost most.");
}

void cu_add_binaries(CuDocument *document, const CuReport *report) {
    if (report->scenarios.count) {
        cu_add_binary_changes(document, report);
        cu_add_binary_overview(document, report);
        return;
    }
    if (report->programs.count > 1)
        cu_add_program_rows(document, &report->programs);
    CU_EACH (const CuProgram, program, report->programs)
        cu_add_program(document, program);
    cu_add_profiles(document, &report->profiles);
}

bool cu_print_binaries(CuContext *context, CuArena *arena, const CuReport *report) {
    CuBuffer out = {0};
    CuDocument document = {.writer = &cu_terminal_writer,
                           .arena = arena,
                           .out = &out,
                           .colour = cu_wants_colour(STDOUT_FILENO)};
    cu_add_binaries(&document, report);
    bool ok = cu_write_stdout(context, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return ok;
}
