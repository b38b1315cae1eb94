/* The prices of syscalls and the use of the heap. The figures are those of Agave's execution
 * budget. */
#include "unit.h"

#include "cu-trace/heap.h"
#include "cu-trace/prices.h"

#define HEAP CU_HEAP_START

static const CuImage no_image;

static int start(void **state) {
    CuShadow *shadow = *state = test_calloc(1, sizeof(CuShadow));
    shadow->image = &no_image;
    return 0;
}

static int end(void **state) {
    cu_shadow_free(*state);
    test_free(*state);
    return 0;
}

static CuPrice price_of(CuShadow *shadow, const char *name, CuSyscallUse use) {
    for (size_t i = 0; i < cu_syscall_count; i++)
        if (cu_is(cu_syscalls[i].name, name))
            use.syscall = &cu_syscalls[i];
    assert_non_null(use.syscall);
    return cu_follow_syscall(shadow, &use);
}

#define CALL(name, ...) price_of(*state, name, (CuSyscallUse){.r = {0, __VA_ARGS__}})

static void assert_exact(CuPrice price, uint64_t units) {
    assert_int_equal(price.units, units);
    assert_false(price.inexact);
}

static void write_words(CuShadow *shadow, uint64_t address, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        cu_shadow_write(shadow, address + 8 * i, 8, words[i]);
}

static void a_log_costs_its_length_or_100(void **state) {
    assert_exact(CALL("sol_log_", HEAP, 99), 100);
    assert_exact(CALL("sol_log_", HEAP, 101), 101);
}

static void logged_data_costs_by_the_field(void **state) {
    write_words(*state, HEAP, (uint64_t[]){0, 5, 0, 40}, 4);
    assert_exact(CALL("sol_log_data", HEAP, 2), 100 + 2 * 100 + 5 + 40);
}

static void a_hash_costs_half_of_each_slice_or_10(void **state) {
    write_words(*state, HEAP, (uint64_t[]){0, 4, 0, 65}, 4);
    assert_exact(CALL("sol_sha256", HEAP, 2, HEAP + 64), 85 + 10 + 32);
}

static void a_length_that_was_never_seen_is_a_lower_bound(void **state) {
    CuPrice price = CALL("sol_keccak256", HEAP, 1, HEAP + 64);
    assert_int_equal(price.units, 85 + 10);
    assert_true(price.inexact);
}

static void a_copy_costs_a_250th_or_10(void **state) {
    assert_exact(CALL("sol_memcpy_", HEAP, HEAP + 8192, 2749), 10);
    assert_exact(CALL("sol_memcpy_", HEAP, HEAP + 8192, 2750), 11);
}

static void a_length_survives_a_copy(void **state) {
    write_words(*state, HEAP, (uint64_t[]){0, 1000}, 2);
    CALL("sol_memmove_", HEAP + 504, HEAP, 16);
    assert_exact(CALL("sol_sha256", HEAP + 504, 1, HEAP + 64), 85 + 500);
}

static void a_result_overwrites_a_length(void **state) {
    write_words(*state, HEAP, (uint64_t[]){0, 32}, 2);
    assert_exact(CALL("sol_sha256", HEAP, 1, HEAP), 85 + 16);
    assert_true(CALL("sol_sha256", HEAP, 1, HEAP).inexact);
}

static void return_data_costs_a_250th_more(void **state) {
    assert_exact(CALL("sol_set_return_data", HEAP, 1024), 100 + 4);
}

static void poseidon_costs_by_the_square(void **state) {
    assert_exact(CALL("sol_poseidon", 0, 0, HEAP, 3, HEAP + 64), 61 * 3 * 3 + 542);
}

static void an_unknown_curve_is_a_lower_bound(void **state) {
    assert_exact(CALL("sol_curve_validate_point", 1, HEAP), 169);
    assert_true(CALL("sol_curve_validate_point", 99, HEAP).inexact);
}

static void a_cpi_costs_its_data(void **state) {
    write_words(*state, HEAP, (uint64_t[]){HEAP + 64, HEAP + 128, 0, HEAP + 256, 1000}, 5);
    assert_exact(CALL("sol_invoke_signed_c", HEAP, HEAP + 512, 0), 946 + 4);
    CuSyscallUse legacy = {.r = {0, HEAP, HEAP + 512}, .legacy_cpi_price = true};
    assert_exact(price_of(*state, "sol_invoke_signed_c", legacy), 1000 + 4);
}

static void a_heap_that_grows_down_counts_what_was_never_written(void **state) {
    (void)state;
    CuHeapUse heap = {0};
    cu_note_store(&heap, HEAP, 8, HEAP + 32768 - 64);
    cu_note_write(&heap, HEAP + 32768 - 64, 8);
    cu_note_store(&heap, HEAP, 8, HEAP + 32768 - 64 - 20000);
    assert_int_equal(cu_peak_heap(&heap), 20064);
}

static void a_heap_that_grows_up_ends_at_its_cursor(void **state) {
    (void)state;
    CuHeapUse heap = {0};
    cu_note_store(&heap, HEAP, 8, HEAP + 8 + 20000);
    cu_note_write(&heap, HEAP + 8, 100);
    assert_int_equal(cu_peak_heap(&heap), 20008);
}

static void a_heap_with_no_cursor_is_the_span_that_was_written(void **state) {
    (void)state;
    CuHeapUse heap = {0};
    cu_note_store(&heap, HEAP, 8, 7);
    cu_note_store(&heap, HEAP + 500, 4, 7);
    cu_note_store(&heap, HEAP - 8, 8, 7);
    assert_int_equal(cu_peak_heap(&heap), 504);
}

#define WITH_STATE(name) cmocka_unit_test_setup_teardown(name, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_STATE(a_log_costs_its_length_or_100),
        WITH_STATE(logged_data_costs_by_the_field),
        WITH_STATE(a_hash_costs_half_of_each_slice_or_10),
        WITH_STATE(a_length_that_was_never_seen_is_a_lower_bound),
        WITH_STATE(a_copy_costs_a_250th_or_10),
        WITH_STATE(a_length_survives_a_copy),
        WITH_STATE(a_result_overwrites_a_length),
        WITH_STATE(return_data_costs_a_250th_more),
        WITH_STATE(poseidon_costs_by_the_square),
        WITH_STATE(an_unknown_curve_is_a_lower_bound),
        WITH_STATE(a_cpi_costs_its_data),
        WITH_STATE(a_heap_that_grows_down_counts_what_was_never_written),
        WITH_STATE(a_heap_that_grows_up_ends_at_its_cursor),
        WITH_STATE(a_heap_with_no_cursor_is_the_span_that_was_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
