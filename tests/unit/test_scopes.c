/* Markers and readings. A marker costs 100 CU, and a reading 101. */
#include "capture.h"

#define BEGIN(name) LOG("CU_PROFILER_BEGIN name=" name)
#define END(name) LOG("CU_PROFILER_END name=" name)
#define MARKED(lines) read_capture(INVOKE("A", 1) lines ENDS("A", 9000, 10000), 1)

TEST(a_scope_is_its_readings_less_one_reading) {
    const CuScope *scope = MARKED(BEGIN("a") READING(9000) READING(7000) END("a"))->scopes.items;
    assert_count(scope->bracketed_cu, 2000);
    assert_count(scope->units_estimated, 2000 - 101);
    assert_int_equal(scope->confidence, CU_LEVEL_HIGH);
}

TEST(an_outer_scope_does_not_pay_for_inner_markers) {
    const CuScope *scopes = MARKED(BEGIN("a") READING(9000) BEGIN("b") READING(8000) READING(7000)
                                       END("b") READING(6000) END("a"))
                                ->scopes.items;
    assert_count(scopes[0].units_estimated, 3000 - 3 * 101 - 2 * 100);
    assert_text(scopes[1].parent, "a");
}

TEST(readings_may_stand_before_their_markers) {
    assert_count(
        MARKED(READING(9000) BEGIN("a") READING(7000) END("a"))->scopes.items->bracketed_cu, 2000);
}

TEST(a_marker_may_carry_its_own_figure) {
    const CuScope *scope = MARKED(BEGIN("a cu=9000") END("a cu=8000"))->scopes.items;
    assert_count(scope->bracketed_cu, 1000);
    assert_int_equal(scope->confidence, CU_LEVEL_MEDIUM);
}

TEST(a_scope_counts_the_calls_inside_it) {
    const CuScope *scope = MARKED(BUILTIN(SYSTEM, 2) BEGIN("a") READING(8000) BUILTIN(SYSTEM, 2)
                                      READING(6000) END("a"))
                               ->scopes.items;
    assert_int_equal(scope->first_call, 1);
    assert_int_equal(scope->calls, 1);
}

TEST(a_scope_with_no_end_has_no_figure) {
    const CuTransaction *found = MARKED(BEGIN("a") READING(9000));
    assert_false(found->scopes.items->bracketed_cu.known);
    assert_true(found->instructions.items->unbalanced);
}

TEST(readings_that_rise_give_no_figure) {
    assert_false(
        MARKED(BEGIN("a") READING(7000) READING(9000) END("a"))->scopes.items->bracketed_cu.known);
}

TEST(compute_fn_is_a_marker_and_a_printed_struct_is_not) {
    const CuTransaction *found =
        MARKED(LOG("Pool {") LOG("a {") READING(9000) READING(8500) LOG(" } // a"));
    assert_int_equal(found->scopes.count, 1);
    assert_count(found->scopes.items->bracketed_cu, 500);
}

TEST(bare_readings_bound_a_segment) {
    const CuScope *scope = MARKED(READING(9000) LOG("hashing") READING(8000))->scopes.items;
    assert_true(scope->segment);
    assert_text(scope->name, "hashing");
}

TEST(a_point_is_what_its_frame_has_spent) {
    assert_count(MARKED(LOG("CU_PROFILER_POINT name=p") READING(8000))->points.items->units_so_far,
                 10000 - 8000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scope_is_its_readings_less_one_reading),
        cmocka_unit_test(an_outer_scope_does_not_pay_for_inner_markers),
        cmocka_unit_test(readings_may_stand_before_their_markers),
        cmocka_unit_test(a_marker_may_carry_its_own_figure),
        cmocka_unit_test(a_scope_counts_the_calls_inside_it),
        cmocka_unit_test(a_scope_with_no_end_has_no_figure),
        cmocka_unit_test(readings_that_rise_give_no_figure),
        cmocka_unit_test(compute_fn_is_a_marker_and_a_printed_struct_is_not),
        cmocka_unit_test(bare_readings_bound_a_segment),
        cmocka_unit_test(a_point_is_what_its_frame_has_spent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
