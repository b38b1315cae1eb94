/* Stack frames, of programs assembled here. Each expected size is the offsets' own arithmetic. */
#include "unit.h"

#include "cu-elf/stack_frames.h"

enum { MAX_SLOTS = 32 };

#define STEP(opcode, target, source, offset, immediate)                                            \
    ((uint64_t)(opcode) | (uint64_t)(target) << 8 | (uint64_t)(source) << 12 |                     \
     (uint64_t)(uint16_t)(offset) << 16 | (uint64_t)(uint32_t)(immediate) << 32)
#define LOAD(offset) STEP(0x79, 1, 10, offset, 0)
#define LOAD_BYTE(offset) STEP(0x71, 1, 10, offset, 0)
#define STORE(offset) STEP(0x7b, 10, 1, offset, 0)
#define COPY_R10 STEP(CU_OP_MOVE, 1, 10, 0, 0)
#define ADD(offset) STEP(CU_OP_ADD, 1, 0, 0, offset)
#define ADDRESS(offset) COPY_R10, ADD(offset)
#define EXIT STEP(CU_OP_EXIT, 0, 0, 0, 0)

typedef struct File {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    uint64_t code[MAX_SLOTS];
} File;

/* The frame of the first function. */
static CuFrameSize measure(unsigned version, const uint64_t *code, size_t bytes) {
    File file = {
        .header = {.e_ident = ELFMAG "\2\1\1",
                   .e_type = ET_DYN,
                   .e_machine = 247,
                   .e_entry = CU_REGION_BYTES,
                   .e_phoff = sizeof(Elf64_Ehdr),
                   .e_flags = version,
                   .e_phnum = 1},
        .segment = {PT_LOAD, PF_X, offsetof(File, code), CU_REGION_BYTES, .p_filesz = bytes}};
    memcpy(file.code, code, bytes);
    CuImage image;
    assert_true(cu_open_image(&(CuContext){0}, &image, "test.so", (char *)&file, sizeof file));
    cu_find_routines(&image);
    CuFrameSize frame =
        cu_measure_frame(&image, &image.routines.items[0], cu_frames_grow_upward(&image));
    cu_close_image(&image);
    return frame;
}

enum { EXACTLY, AT_LEAST };

#define FRAME_TEST(name, version, certainty, expected, ...)                                        \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        const uint64_t code[] = {__VA_ARGS__, EXIT};                                               \
        CuFrameSize frame = measure(version, code, sizeof code);                                   \
        assert_int_equal(frame.bytes, expected);                                                   \
        assert_int_equal(frame.is_lower_bound, certainty);                                         \
    }

FRAME_TEST(no_use_of_the_stack, 0, EXACTLY, 0, ADD(-64))
FRAME_TEST(the_deepest_access, 0, EXACTLY, 72, STORE(-8), LOAD(-72), STORE(-16))
FRAME_TEST(an_array_by_its_address, 0, EXACTLY, 256, ADDRESS(-256))
FRAME_TEST(a_copy_that_was_overwritten, 0, EXACTLY, 0, COPY_R10, STEP(0xb7, 1, 0, 0, 5), ADD(-256))
FRAME_TEST(arguments_at_the_far_end, 0, EXACTLY, 16, STORE(-16), STORE(-4096), STORE(-4088))
FRAME_TEST(an_overflow_downward, 0, EXACTLY, 4104, STORE(-8), STORE(-4104))
FRAME_TEST(a_dynamic_frame, 1, EXACTLY, 8192, STEP(CU_OP_ADD, 10, 0, 0, -8192), STORE(8))
FRAME_TEST(the_opcodes_of_v2, 2, EXACTLY, 40, STEP(0x9c, 1, 10, -40, 0))
FRAME_TEST(v3_from_stock_llvm, 3, EXACTLY, 264, STORE(-8), ADDRESS(-264))
FRAME_TEST(v3_from_stock_llvm_that_overflows, 3, EXACTLY, 5000, ADDRESS(-5000))
FRAME_TEST(upward_spills, 3, EXACTLY, 16, STORE(-4096), STORE(-4088), LOAD(-4088))
FRAME_TEST(upward_to_the_last_byte, 3, EXACTLY, 97, LOAD(-4096), LOAD_BYTE(-4000))
FRAME_TEST(upward_with_its_first_slots_unused, 3, EXACTLY, 520, STORE(-3712), LOAD(-3584))
FRAME_TEST(upward_array_of_unknown_size, 3, AT_LEAST, 9, STORE(-4096), ADDRESS(-4088))
FRAME_TEST(upward_array_before_a_spill, 3, AT_LEAST, 264, ADDRESS(-4096), STORE(-3840))
FRAME_TEST(upward_arguments, 3, EXACTLY, 8, LOAD(-4096), STORE(0), STORE(8), STORE(16))
FRAME_TEST(upward_overflow_past_a_gap, 3, EXACTLY, 4144, LOAD(-4096), STORE(0), STORE(40))
FRAME_TEST(upward_overflow_that_is_read, 3, EXACTLY, 4104, LOAD(-4096), STORE(0), LOAD(0))
FRAME_TEST(other_functions_tell_the_direction, 3, EXACTLY, 3104, LOAD(-1000), EXIT, LOAD(-4096),
           EXIT, LOAD(-4088))

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_use_of_the_stack),
        cmocka_unit_test(the_deepest_access),
        cmocka_unit_test(an_array_by_its_address),
        cmocka_unit_test(a_copy_that_was_overwritten),
        cmocka_unit_test(arguments_at_the_far_end),
        cmocka_unit_test(an_overflow_downward),
        cmocka_unit_test(a_dynamic_frame),
        cmocka_unit_test(the_opcodes_of_v2),
        cmocka_unit_test(v3_from_stock_llvm),
        cmocka_unit_test(v3_from_stock_llvm_that_overflows),
        cmocka_unit_test(upward_spills),
        cmocka_unit_test(upward_to_the_last_byte),
        cmocka_unit_test(upward_with_its_first_slots_unused),
        cmocka_unit_test(upward_array_of_unknown_size),
        cmocka_unit_test(upward_array_before_a_spill),
        cmocka_unit_test(upward_arguments),
        cmocka_unit_test(upward_overflow_past_a_gap),
        cmocka_unit_test(upward_overflow_that_is_read),
        cmocka_unit_test(other_functions_tell_the_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
