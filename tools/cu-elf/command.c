#include "command.h"

#include "cli/symbol_options.h"
#include "measure.h"
#include "model/program_change.h"
#include "options.h"
#include "record/stream.h"
#include "report/binary.h"
#include "sbf/builds.h"

#include <unistd.h>

typedef struct Mode {
    bool diff;
} Mode;

static const CuOption mode_options[] = {
    CU_OPTION("diff", NULL, Mode, diff,
              "Take two files, and describe the second with what has grown since the first."),
};
static const CuOptionGroup mode_group = CU_OPTION_GROUP("Comparing", Mode, mode_options);

static CuProgram describe(CuArena *arena, const CuSizeSettings *settings, const CuBuild *build) {
    CuCount rate = settings->lamports_per_byte;
    CuProgram program =
        cu_measure_program(arena, &build->image, rate.known ? rate.value : CU_LAMPORTS_PER_BYTE);
    program.name = build->name;
    program.file = cu_repaired_copy(arena, cu_text(build->image.path));
    program.sha256 = cu_text(build->sha256.hex);
    cu_advise_on_program(arena, &build->image, &program);
    return program;
}

static bool describe_all(CuInvocation *invocation, CuBuilds *builds, CuPrograms *programs) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    const CuSizeSettings *settings = cu_settings(invocation, &cu_size_options);
    const CuSymbolSettings *symbols = cu_settings(invocation, &cu_symbol_options);
    bool diff = ((const Mode *)cu_settings(invocation, &mode_group))->diff;
    if (diff && invocation->operands.count != 2)
        return cu_fail(context, CU_EXIT_USAGE, "--diff takes two files: OLD.so NEW.so");
    if (!invocation->operands.count && isatty(STDIN_FILENO))
        return cu_fail(context, CU_EXIT_USAGE, "give a program, as in target/deploy/*.so");
    if (!invocation->operands.count)
        *CU_APPEND(arena, invocation->operands) = CU_TEXT("-");
    CuDiagnostics of_manifest = {0};
    if (!cu_open_builds(context, arena, &invocation->operands, &symbols->files, builds) ||
        (settings->manifest.data &&
         !cu_advise_on_manifest(context, arena, settings->manifest.data, &of_manifest)))
        return false;
    CU_EACH (CuBuild *, build, builds->programs) {
        CuProgram program = describe(arena, settings, *build);
        CU_EACH (const CuDiagnostic, diagnostic, of_manifest)
            *CU_APPEND(arena, program.diagnostics) = *diagnostic;
        if (diff && programs->count) {
            CuProgramEntry old = cu_program_entry(arena, &programs->items[--programs->count]);
            program.baseline_comparison = cu_size_change(arena, &old, &program);
        }
        *CU_APPEND(arena, *programs) = program;
    }
    return true;
}

static bool draw(CuInvocation *invocation, CuBuilds *builds) {
    CuReport report = {0};
    return describe_all(invocation, builds, &report.programs) &&
           cu_print_binaries(invocation->context, invocation->arena, &report);
}

static bool write_records(CuInvocation *invocation, CuBuilds *builds) {
    CuWriter writer;
    CuPrograms programs = {0};
    bool ok =
        cu_writer_open(&writer, invocation->context) && describe_all(invocation, builds, &programs);
    CU_EACH (CuProgram, program, programs)
        ok = ok && cu_push(&writer.stage, CU_RECORD_PROGRAM, program);
    return cu_writer_close(&writer);
}

static bool run(CuInvocation *invocation) {
    CuBuilds builds = {0};
    bool ok =
        isatty(STDOUT_FILENO) ? draw(invocation, &builds) : write_records(invocation, &builds);
    cu_close_builds(&builds);
    return ok;
}

const CuCommand cu_elf_program = {
    .name = "cu-elf",
    .operands = "[FILE.so...]",
    .summary = "Show what a program's bytes, rent and stack go to.",
    .groups = {&mode_group, &cu_size_options, &cu_symbol_options},
    .run = run,
    .writes_records = true,
};
