/* What a transaction cost and where it ends, by the runtime's own arithmetic. */
#include "capture.h"

#define BUDGET CU_COMPUTE_BUDGET_PROGRAM
#define CHARGED(units)                                                                             \
    "Transaction executed in slot 1:\n  Compute Units Consumed: " #units "\n  Log Messages:\n"

TEST(builtins_add_their_fixed_cost) {
    const CuTransaction *found =
        read_capture(BUILTIN(BUDGET, 1) CALL("A", 900, 199850) BUILTIN(SYSTEM, 1), 1);
    assert_total(found, 150 + 900 + 150, CU_BASIS_DERIVED);
    assert_count(found->logged_cu, 900);
    assert_count(found->requested_limit, 150 + 199850);
}

TEST(an_unbroken_chain_is_one_transaction) {
    assert_total(read_capture(CALL("A", 900, 400000) BUILTIN(SYSTEM, 1) CALL("B", 70, 398950), 1),
                 900 + 150 + 70, CU_BASIS_DERIVED);
}

TEST(a_break_in_the_chain_ends_one) {
    const CuTransaction *found = read_capture(CALL("A", 900, 200000) CALL("A", 70, 200000), 2);
    assert_true(found[0].boundary_inferred && found[1].boundary_inferred);
}

TEST(a_builtin_goes_where_it_makes_the_limit_round) {
    const CuTransaction *found =
        read_capture(CALL("A", 900, 200000) BUILTIN(SYSTEM, 1) CALL("A", 70, 202850), 2);
    assert_total(&found[1], 150 + 70, CU_BASIS_DERIVED);
    assert_int_equal(found[1].uncertain_cu, 0);
}

TEST(a_trailing_builtin_may_be_a_transaction_of_its_own) {
    assert_int_equal(
        read_capture(CALL("A", 900, 200000) BUILTIN(SYSTEM, 1) CALL("A", 70, 200000), 2)
            ->uncertain_cu,
        150);
}

TEST(a_vote_is_a_transaction_by_itself) {
    const CuTransaction *found =
        read_capture(BUILTIN(SYSTEM, 1) BUILTIN(CU_VOTE_PROGRAM, 1) BUILTIN(SYSTEM, 1), 3);
    assert_total(&found[1], 2100, CU_BASIS_DERIVED);
}

TEST(a_failure_ends_a_transaction) {
    assert_int_equal(
        read_capture(INVOKE("A", 1) CONSUMED("A", 5, 1000) FAILED("A", "no") CALL("A", 7, 995), 2)
            ->status,
        CU_OUTCOME_FAILED);
}

TEST(a_larger_heap_is_charged_to_each_frame) {
    assert_total(read_capture(CALL("A", 900, 400000) CALL("A", 70, 399044), 1), 900 + 70 + 2 * 56,
                 CU_BASIS_DERIVED);
}

TEST(builtins_were_once_free) {
    assert_total(read_capture(CALL("A", 900, 600000) BUILTIN(SYSTEM, 1) CALL("A", 70, 599100), 1),
                 900 + 70, CU_BASIS_DERIVED);
}

TEST(a_vm_fault_leaves_a_lower_bound) {
    assert_total(
        read_capture(INVOKE("A", 1) CONSUMED("A", 15, 200000) FAILED("A", "Access violation"), 1),
        15, CU_BASIS_LOWER_BOUND);
}

TEST(a_reported_total_settles_a_vm_fault) {
    const CuTransaction *found =
        read_capture(CHARGED(200000) BUILTIN(BUDGET, 1) INVOKE("A", 1) CONSUMED("A", 15, 199850)
                         FAILED("A", "Access violation"),
                     1);
    assert_count(found->instructions.items[1].units_consumed, 200000 - 150);
}

TEST(a_builtin_that_runs_out_takes_what_was_left) {
    assert_total(read_capture(CALL("A", 852, 1000) INVOKE(SYSTEM, 1)
                                  FAILED(SYSTEM, "Computational budget exceeded"),
                              1),
                 852 + 148, CU_BASIS_DERIVED);
}

TEST(a_total_below_the_log_is_not_believed) {
    const CuTransaction *found = read_capture(CHARGED(300) CALL("A", 900, 200000), 1);
    assert_total(found, 900, CU_BASIS_DERIVED);
    assert_text(found->warnings.items->code, "envelope_too_low");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builtins_add_their_fixed_cost),
        cmocka_unit_test(an_unbroken_chain_is_one_transaction),
        cmocka_unit_test(a_break_in_the_chain_ends_one),
        cmocka_unit_test(a_builtin_goes_where_it_makes_the_limit_round),
        cmocka_unit_test(a_trailing_builtin_may_be_a_transaction_of_its_own),
        cmocka_unit_test(a_vote_is_a_transaction_by_itself),
        cmocka_unit_test(a_failure_ends_a_transaction),
        cmocka_unit_test(a_larger_heap_is_charged_to_each_frame),
        cmocka_unit_test(builtins_were_once_free),
        cmocka_unit_test(a_vm_fault_leaves_a_lower_bound),
        cmocka_unit_test(a_reported_total_settles_a_vm_fault),
        cmocka_unit_test(a_builtin_that_runs_out_takes_what_was_left),
        cmocka_unit_test(a_total_below_the_log_is_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
