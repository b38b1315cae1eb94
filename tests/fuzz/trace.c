/*
 * Any bytes as the registers of a trace. They run against a program with every kind of step that a
 * replay follows: the slot of each step is wrapped round to fit it.
 * Seeds: traces
 */
#include "fuzz.h"

#include "cu-trace/stepper.h"

#include <stdlib.h>

enum { MAX_SLOTS = 128, CODE_OFFSET = sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr) };

typedef struct File {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    uint64_t code[MAX_SLOTS];
} File;

static size_t write_program(File *file) {
    static const uint64_t steps[] = {
        0x1279, 0x1271, 0x217b, 0x2163, 0x70000017a, /* loads and stores through r1 */
        0x1085, 0x8d,   0x95,   0x85,                /* a call, callx, exit, an unknown syscall */
    };
    size_t count = CU_LENGTH(steps);
    memcpy(file->code, steps, sizeof steps);
    for (size_t i = 0; i < cu_syscall_count; i++)
        file->code[count++] = CU_OP_CALL | (uint64_t)cu_syscall_hash(cu_syscalls[i].name) << 32;
    file->header = (Elf64_Ehdr){.e_ident = ELFMAG "\2\1\1",
                                .e_type = ET_DYN,
                                .e_machine = 247,
                                .e_entry = CU_REGION_BYTES,
                                .e_phoff = sizeof(Elf64_Ehdr),
                                .e_flags = 3,
                                .e_phnum = 1};
    file->segment =
        (Elf64_Phdr){PT_LOAD, PF_X, CODE_OFFSET, CU_REGION_BYTES, .p_filesz = count * 8};
    return count;
}

static void check_sums(CuExecution *execution) {
    CuProfile profile = {0};
    cu_summarise_calls(&execution->calls, &profile);
    uint64_t by_function = 0;
    uint64_t by_stack = 0;
    CU_EACH (const CuFunctionCost, function, profile.functions) {
        by_function += function->self_units;
        if (function->inclusive_units > profile.total_units)
            abort();
    }
    CU_EACH (const CuStackCost, stack, profile.stacks)
        by_stack += stack->units;
    if (by_function != execution->calls.units || by_stack != by_function)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    File file = {.code = {0}};
    size_t slots = write_program(&file);
    CuImage image;
    if (!cu_open_image(&(CuContext){0}, &image, "fuzz.so", (char *)&file, sizeof file))
        abort();
    cu_find_routines(&image);
    CuExecution execution = {0};
    CuStepper *stepper = cu_start_stepper(&image, size % 2, &execution);
    for (size_t at = 0; at + CU_STEP_BYTES <= size; at += CU_STEP_BYTES) {
        uint64_t step[CU_STEP_BYTES / 8];
        memcpy(step, data + at, sizeof step);
        uint64_t slot = step[11] %= slots;
        if (cu_take_steps(stepper, (const char *)step, (const char *)&file.code[slot], 1))
            break;
    }
    cu_end_stepper(stepper);
    check_sums(&execution);
    cu_free_execution(&execution);
    cu_close_image(&image);
    return 0;
}
