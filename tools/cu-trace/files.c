#include "files.h"

#include "base/number.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "sbf/names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { STEPS_AT_ONCE = 1024, MAX_LABEL_BYTES = 4096 };

static bool fail_to_read(CuContext *context, CuText path) {
    return cu_fail(context, CU_EXIT_USAGE, "cannot read %s: %s", path.data, strerror(errno));
}

/* Folders 2 and 10 come in the order that they were run. */
static int shorter_first(const void *a, const void *b) {
    size_t left = ((const CuText *)a)->length;
    size_t right = ((const CuText *)b)->length;
    if (left != right)
        return cu_order(left, right);
    return cu_order_by_name(a, b);
}

static void add_entry(CuArena *arena, CuText path, CuTraceFolder *folder) {
    struct stat status;
    /* A link to a folder is not followed, so that the walk ends. */
    if (lstat(path.data, &status) == 0 && S_ISDIR(status.st_mode))
        *CU_APPEND(arena, folder->folders) = path;
    else if (cu_take_suffix(&path, ".regs"))
        *CU_APPEND(arena, folder->stems) = cu_copy(arena, path);
    else if (cu_ends(path, ".log"))
        *CU_APPEND(arena, folder->logs) = path;
}

bool cu_list_traces(CuContext *context, CuArena *arena, CuText path, CuTraceFolder *folder) {
    *folder = (CuTraceFolder){0};
    CuTexts names;
    if (!cu_list_folder(arena, path.data, &names)) {
        if (errno != ENOTDIR || !cu_ends(path, ".regs"))
            return fail_to_read(context, path);
        add_entry(arena, path, folder);
    }
    cu_take_suffix(&path, "/");
    CU_EACH (const CuText, name, names)
        if (!cu_starts(*name, "."))
            add_entry(arena, cu_format(arena, "%.*s/%s", CU_SHOW(path), name->data), folder);
    CU_SORT(folder->stems, cu_order_by_name);
    CU_SORT(folder->folders, shorter_first);
    return true;
}

bool cu_read_label(CuContext *context, CuArena *arena, CuText path, CuText *label) {
    CuText text = {0};
    if (!cu_file_exists(path.data))
        return true;
    if (!cu_read_text_file(context, arena, path.data, MAX_LABEL_BYTES, &text))
        return false;
    *label = cu_repaired_copy(arena, cu_take_until(&text, '\n'));
    return true;
}

typedef struct Chunk {
    char registers[STEPS_AT_ONCE * CU_STEP_BYTES];
    char instructions[STEPS_AT_ONCE * CU_SLOT_BYTES];
} Chunk;

static bool stream(CuContext *context, CuText stem, FILE *registers, FILE *instructions,
                   CuStepper *stepper, CuStepFault *fault) {
    Chunk *chunk = cu_allocate(1, sizeof *chunk);
    bool whole = true;
    bool empty = true;
    for (size_t steps = STEPS_AT_ONCE; whole && !*fault && steps == STEPS_AT_ONCE;) {
        size_t bytes = fread(chunk->registers, 1, sizeof chunk->registers, registers);
        steps = bytes / CU_STEP_BYTES;
        whole = bytes % CU_STEP_BYTES == 0 &&
                fread(chunk->instructions, 1, sizeof chunk->instructions, instructions) ==
                    steps * CU_SLOT_BYTES;
        empty &= steps == 0;
        if (whole)
            *fault = cu_take_steps(stepper, chunk->registers, chunk->instructions, steps);
    }
    free(chunk);
    if (ferror(registers) || ferror(instructions))
        return fail_to_read(context, stem);
    return (whole && !empty) ||
           cu_fail(context, CU_EXIT_DATA,
                   "%s.regs and .insns %s: the trace is cut short; record it again", stem.data,
                   whole ? "are empty" : "do not hold the same whole number of steps");
}

static FILE *open_part(CuContext *context, CuText stem, const char *extension) {
    CuArena arena = {0};
    CuText path = cu_join(&arena, stem, cu_text(extension));
    FILE *file = fopen(path.data, "rb");
    if (!file)
        fail_to_read(context, path);
    cu_arena_free(&arena);
    return file;
}

bool cu_read_steps(CuContext *context, CuText stem, CuStepper *stepper, CuStepFault *fault) {
    *fault = CU_STEP_OK;
    FILE *registers = open_part(context, stem, ".regs");
    if (!registers)
        return false;
    FILE *instructions = open_part(context, stem, ".insns");
    bool ok = instructions && stream(context, stem, registers, instructions, stepper, fault);
    if (instructions)
        fclose(instructions);
    fclose(registers);
    return ok;
}
