/* Nesting lines into frames: in order, with lines lost, and mixed by parallel tests. */
#include "capture.h"

TEST(calls_nest_and_own_costs_are_what_is_left) {
    const CuTransaction *found = read_capture(INVOKE("A", 1) INVOKE("B", 2) BUILTIN(SYSTEM, 3)
                                                  ENDS("B", 400, 900) ENDS("A", 1000, 2000),
                                              1);
    const CuFrame *top = found->instructions.items;
    assert_count(top->self_units, 1000 - 400);
    assert_count(top->children.items->self_units, 400 - 150);
    assert_int_equal(found->cpi_count, 2);
    assert_int_equal(found->cpi_depth, 2);
}

TEST(a_message_goes_to_the_innermost_frame) {
    const CuFrame *top = read_capture(INVOKE("A", 1) LOG("a") INVOKE("B", 2) LOG("b")
                                          ENDS("B", 1, 9) LOG("c") ENDS("A", 5, 10),
                                      1)
                             ->instructions.items;
    assert_int_equal(top->logs.count, 2);
    assert_int_equal(top->children.items->log_index, 1);
    assert_text(top->children.items->logs.items[0], "Program log: b");
}

TEST(a_program_may_call_itself) {
    const CuFrame *top =
        read_capture(INVOKE("A", 1) INVOKE("A", 2) ENDS("A", 100, 800) ENDS("A", 500, 1000), 1)
            ->instructions.items;
    assert_count(top->units_consumed, 500);
    assert_count(top->children.items->units_consumed, 100);
}

TEST(the_innermost_cause_is_the_error) {
    assert_text(read_capture(INVOKE("A", 1) INVOKE("B", 2) CONSUMED("B", 1, 9) FAILED("B", "inner")
                                 CONSUMED("A", 5, 10) FAILED("A", "outer"),
                             1)
                    ->error,
                "inner");
}

TEST(a_late_failure_takes_back_a_success) {
    const CuTransaction *found = read_capture(CALL("A", 5, 1000) CU_LATE_FAILURE "X: no\n", 1);
    assert_int_equal(found->instructions.items->status, CU_OUTCOME_FAILED);
}

TEST(a_frame_that_never_ends_costs_at_least_its_calls) {
    const CuTransaction *found = read_capture(INVOKE("A", 1) INVOKE("B", 2) ENDS("B", 400, 900), 1);
    assert_total(found, 400, CU_BASIS_LOWER_BOUND);
    assert_int_equal(found->instructions.items->damage, CU_DAMAGE_INCOMPLETE);
}

TEST(a_lost_invoke_still_holds_the_call_before) {
    const CuFrame *top =
        read_capture(ENDS("B", 400, 900) ENDS("A", 1000, 2000), 1)->instructions.items;
    assert_text(top->program_id, "A");
    assert_text(top->children.items->program_id, "B");
    assert_int_equal(top->damage, CU_DAMAGE_INCOMPLETE);
}

TEST(nothing_is_paired_after_log_truncated) {
    const CuTransaction *found = read_capture(INVOKE("A", 1) "Log truncated\n" ENDS("A", 5, 10), 1);
    assert_int_equal(found->unseen, CU_DAMAGE_TRUNCATED);
    assert_false(found->instructions.items->units_consumed.known);
}

TEST(children_cannot_cost_more_than_their_caller) {
    assert_int_equal(read_capture(INVOKE("A", 1) BUILTIN(SYSTEM, 2) ENDS("A", 149, 1000), 1)
                         ->instructions.items->damage,
                     CU_DAMAGE_INCONSISTENT);
}

TEST(mixed_lines_of_two_programs_keep_their_figures) {
    const CuTransaction *found =
        read_capture(INVOKE("A", 1) INVOKE("B", 1) ENDS("A", 5, 1000) ENDS("B", 7, 1000), 2);
    assert_count(found[0].instructions.items->units_consumed, 5);
    assert_count(found[1].instructions.items->units_consumed, 7);
    assert_int_equal(found[0].instructions.items->damage, CU_DAMAGE_NONE);
    assert_int_equal(found[0].total_basis, CU_BASIS_LOWER_BOUND);
}

TEST(twins_of_one_name_keep_it) {
    const CuTransaction *found =
        read_capture(INVOKE("A", 1) INVOKE("A", 1) LOG("Instruction: X") LOG("Instruction: X")
                         ENDS("A", 5, 1000) ENDS("A", 7, 1000),
                     2);
    assert_text(found[1].instructions.items->instruction, "X");
    assert_int_equal(found[1].instructions.items->damage, CU_DAMAGE_NONE);
}

TEST(twins_of_two_names_lose_both) {
    const CuTransaction *found =
        read_capture(INVOKE("A", 1) LOG("Instruction: X") INVOKE("A", 1) LOG("Instruction: Y")
                         ENDS("A", 5, 1000) ENDS("A", 7, 1000),
                     2);
    for (size_t i = 0; i < 2; i++) {
        assert_text(found[i].instructions.items->instruction, "");
        assert_int_equal(found[i].instructions.items->damage, CU_DAMAGE_INTERLEAVED);
    }
}

TEST(a_call_that_either_could_have_made_marks_both) {
    const CuTransaction *found = read_capture(INVOKE("A", 1) INVOKE("B", 1) BUILTIN(SYSTEM, 2)
                                                  ENDS("A", 500, 1000) ENDS("B", 700, 1000),
                                              2);
    assert_int_equal(found[0].instructions.items->damage, CU_DAMAGE_INTERLEAVED);
    assert_int_equal(found[1].instructions.items->damage, CU_DAMAGE_INTERLEAVED);
}

TEST(a_log_that_begins_again_is_cut_and_not_mixed) {
    const CuTransaction *found = read_capture(INVOKE("A", 1) CALL("B", 7, 1000), 2);
    assert_int_equal(found[0].instructions.items->damage, CU_DAMAGE_INCOMPLETE);
    assert_total(&found[1], 7, CU_BASIS_DERIVED);
}

TEST(a_native_programs_doubled_lines_are_not_two_tests) {
    const CuTransaction *found =
        read_capture(BUILTIN(SYSTEM, 1) INVOKE("A", 1) INVOKE("A", 1) SUCCESS("A") SUCCESS("A"), 2);
    assert_int_equal(found[0].warnings.count, 0);
    assert_int_equal(found[1].instructions.items->damage, CU_DAMAGE_NOT_MEASURED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_nest_and_own_costs_are_what_is_left),
        cmocka_unit_test(a_message_goes_to_the_innermost_frame),
        cmocka_unit_test(a_program_may_call_itself),
        cmocka_unit_test(the_innermost_cause_is_the_error),
        cmocka_unit_test(a_late_failure_takes_back_a_success),
        cmocka_unit_test(a_frame_that_never_ends_costs_at_least_its_calls),
        cmocka_unit_test(a_lost_invoke_still_holds_the_call_before),
        cmocka_unit_test(nothing_is_paired_after_log_truncated),
        cmocka_unit_test(children_cannot_cost_more_than_their_caller),
        cmocka_unit_test(mixed_lines_of_two_programs_keep_their_figures),
        cmocka_unit_test(twins_of_one_name_keep_it),
        cmocka_unit_test(twins_of_two_names_lose_both),
        cmocka_unit_test(a_call_that_either_could_have_made_marks_both),
        cmocka_unit_test(a_log_that_begins_again_is_cut_and_not_mixed),
        cmocka_unit_test(a_native_programs_doubled_lines_are_not_two_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
