/*
 * Any bytes as a program, through all that cu-elf does with one.
 * Seeds: sbf
 */
#include "fuzz.h"

#include "base/utf8.h"
#include "cu-budget/program_limits.h"
#include "cu-elf/measure.h"
#include "model/program_change.h"
#include "record/records.h"
#include "report/binary.h"

#include <stdlib.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static void check_sums(const CuImage *image, const CuProgram *program) {
    uint64_t file = 0;
    uint64_t code = 0;
    CU_EACH (const CuSize, section, program->sections)
        file += section->size;
    CU_EACH (const CuFunction, function, program->functions)
        code += function->size;
    require(file == image->bytes.length && code == image->text->size);
}

static void describe(CuImage *image) {
    CuArena arena = {0};
    CuBuffer out = {0};
    cu_find_routines(image);
    CuProgram program = cu_measure_program(&arena, image, 6960);
    check_sums(image, &program);
    cu_advise_on_program(&arena, image, &program);
    cu_hold_program(&arena, &(CuPolicy){.max_size_bytes = {1, true}}, &program);
    CuProgramEntry entry = cu_program_entry(&arena, &program);
    require(cu_size_change(&arena, &entry, &program)->functions.count == 0);
    cu_encode(&out, &cu_program_schema, &program);
    CuReport report = {.programs = {&program, 1, 1}};
    cu_add_binaries(&(CuDocument){.writer = &cu_terminal_writer, .arena = &arena, .out = &out},
                    &report);
    require(cu_utf8_valid_length(cu_buffer_text(&out)) == out.length);
    cu_buffer_free(&out);
    cu_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = memcpy(cu_allocate(size + 1, 1), data, size);
    CuContext context = {0};
    CuImage image;
    if (!cu_open_image(&context, &image, "fuzz.so", bytes, size))
        require(context.exit == CU_EXIT_DATA);
    else if (image.slot_count)
        describe(&image);
    cu_close_image(&image);
    free(bytes);
    return 0;
}
