/* Blame by source line, and the short names that it is shown under. */
#include "unit.h"

#include "cu-baseline/code_blame.h"
#include "model/function_costs.h"
#include "report/profile_names.h"

#define LINE(function, number, text, units)                                                        \
    { CU_LITERAL("a.rs"), number, CU_LITERAL(function), units, CU_LITERAL(text) }
#define BLAME(before, after) blame(*state, before, CU_LENGTH(before), after, CU_LENGTH(after))

static int start(void **state) {
    *state = test_calloc(1, sizeof(CuArena));
    return 0;
}

static int end(void **state) {
    cu_arena_free(*state);
    test_free(*state);
    return 0;
}

static CuProfile profile_of(CuArena *arena, CuLineCost *lines, size_t count) {
    CuProfile profile = {.source_lines = {lines, count, count}};
    for (size_t i = 0; i < count; i++)
        profile.total_units += lines[i].units;
    *CU_APPEND(arena, profile.stacks) = (CuStackCost){CU_TEXT("entrypoint"), profile.total_units};
    return profile;
}

static CuCodeChange *blame(CuArena *arena, CuLineCost *before, size_t before_count,
                           CuLineCost *after, size_t after_count) {
    CuProfile old = profile_of(arena, before, before_count);
    CuProfile now = profile_of(arena, after, after_count);
    CuKeptProfile kept = {.functions = cu_costs_by_function(arena, &old),
                          .lines = cu_keep_lines(arena, &old)};
    CuComparison comparison = {0};
    cu_blame_code(arena, &(CuKeptProfiles){&kept, 1, 1}, &(CuProfiles){&now, 1, 1}, &comparison);
    return comparison.code;
}

static void assert_one_row(const CuCodeChange *change, uint64_t line, int64_t delta) {
    assert_int_equal(change->lines.count, 1);
    assert_int_equal(change->lines.items[0].line, line);
    assert_int_equal(change->lines.items[0].delta_units, delta);
}

static void a_new_line_is_blamed_and_those_that_it_moved_are_not(void **state) {
    CuLineCost before[] = {LINE("f", 1, "a();", 10), LINE("f", 2, "b();", 500)};
    CuLineCost after[] = {LINE("f", 1, "a();", 10), LINE("f", 2, "c();", 7),
                          LINE("f", 3, "b();", 500)};
    assert_one_row(BLAME(before, after), 2, 7);
}

static void an_edited_line_is_blamed_for_its_change(void **state) {
    CuLineCost before[] = {LINE("f", 1, "for i in 0..10 {", 100)};
    CuLineCost after[] = {LINE("f", 4, "for i in 0..12 {", 120)};
    assert_one_row(BLAME(before, after), 4, 20);
}

static void a_renamed_function_is_no_change(void **state) {
    CuLineCost before[] = {LINE("f", 1, "a();", 100), LINE("f", 2, "b();", 5)};
    CuLineCost after[] = {LINE("g", 1, "a();", 100), LINE("g", 2, "b();", 8)};
    CuCodeChange *change = BLAME(before, after);
    assert_one_row(change, 2, 3);
    assert_int_equal(change->functions.count, 1);
}

static void lines_with_one_text_are_told_apart(void **state) {
    CuLineCost before[] = {LINE("f", 1, "a();", 10), LINE("f", 2, "a();", 20)};
    CuLineCost after[] = {LINE("f", 6, "a();", 25), LINE("f", 5, "a();", 10)};
    assert_one_row(BLAME(before, after), 6, 5);
}

static void lines_that_are_gone_have_no_place(void **state) {
    CuLineCost before[] = {LINE("f", 1, "a();", 10), LINE("f", 2, "b();", 20),
                           LINE("f", 3, "c();", 30)};
    CuLineCost after[] = {LINE("f", 1, "a();", 10)};
    assert_one_row(BLAME(before, after), 0, -50);
}

static void assert_reads(CuText text, const char *expected) {
    assert_int_equal(text.length, strlen(expected));
    assert_memory_equal(text.data, expected, text.length);
}

static void a_trait_method_keeps_its_type(void **state) {
    CuText name =
        CU_TEXT("<amm::state::pool::Pool as anchor_lang::AccountDeserialize>::try_deserialize");
    assert_reads(cu_short_function(*state, name, 50),
                 "<Pool as AccountDeserialize>::try_deserialize");
    assert_reads(cu_short_function(*state, name, 30), "Pool::try_deserialize");
}

static void a_function_keeps_its_crate(void **state) {
    CuText name = CU_TEXT("amm::instructions::swap::exact_in::Swap::run::<amm::Curve>");
    assert_reads(cu_short_function(*state, name, 24), "amm::...::Swap::run");
}

static void a_path_keeps_its_crate(void **state) {
    CuText path = CU_TEXT("/home/u/.cargo/registry/src/index/borsh-1.5.1/src/de/hint.rs");
    assert_reads(cu_short_path(*state, path, 30), "borsh-1.5.1/src/de/hint.rs");
    assert_reads(cu_short_path(*state, path, 24), "borsh-1.5.1/.../hint.rs");
}

#define WITH_STATE(name) cmocka_unit_test_setup_teardown(name, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_STATE(a_new_line_is_blamed_and_those_that_it_moved_are_not),
        WITH_STATE(an_edited_line_is_blamed_for_its_change),
        WITH_STATE(a_renamed_function_is_no_change),
        WITH_STATE(lines_with_one_text_are_told_apart),
        WITH_STATE(lines_that_are_gone_have_no_place),
        WITH_STATE(a_trait_method_keeps_its_type),
        WITH_STATE(a_function_keeps_its_crate),
        WITH_STATE(a_path_keeps_its_crate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
