/* Each form in which a capture may hold a transaction, and the hints that lead to them. */
#include "capture.h"

#include "cu-parse/hints.h"
#include "cu-parse/text_reader.h"

#define LINES                                                                                      \
    "[\"Program A invoke [1]\", \"Program A consumed 900 of 1000 compute units\", "                \
    "\"Program A success\"]"
#define SIGNATURE "2222222222222222222222222222222222222222222222222222222222222222"
#define RECORD                                                                                     \
    "Transaction executed in slot 1:\n  Signature: " SIGNATURE "\n  Status: Ok\n"                  \
    "  Log Messages:\n" CALL("A", 900, 1000)

static bool has_hint(const char *line) {
    CuPairFilter filter = cu_pair_filter(cu_hint_pairs);
    CuText text = cu_text(line);
    return cu_scan_pairs(&filter, line, cu_end(text)) < cu_end(text) || cu_has_hint_at_edge(text);
}

TEST(every_form_of_line_has_a_hint) {
    size_t without_examples = 0;
    for (size_t i = 0; cu_form_examples(i); i++) {
        const char *const *example = cu_form_examples(i);
        if (!*example)
            without_examples++;
        for (; *example; example++)
            if (!has_hint(*example))
                fail_msg("`%s` would be skipped: add a hint for it to hints.h", *example);
    }
    assert_int_equal(without_examples, 1); /* the line after a success, which is always read */
}

TEST(a_validators_other_lines_have_none) {
    assert_false(
        has_hint("[2026-03-04T12:57:36Z INFO  solana_metrics::metrics] datapoint: bank slot=1i"));
}

TEST(a_reply_gives_its_total_and_status) {
    const CuTransaction *found = read_capture(
        "{\"result\":{\"meta\":{\"err\":null,\"computeUnitsConsumed\":950,\"logMessages\":" LINES
        "}}}",
        1);
    assert_total(found, 950, CU_BASIS_REPORTED);
    assert_int_equal(found->status, CU_OUTCOME_SUCCESS);
}

TEST(facts_may_follow_the_log) {
    const CuTransaction *found =
        read_capture("{\"logs\":" LINES ",\"unitsConsumed\":900,\"err\":\"AccountInUse\"}", 1);
    assert_total(found, 900, CU_BASIS_REPORTED);
    assert_text(found->error, "AccountInUse");
}

TEST(one_transactions_facts_do_not_reach_the_next) {
    const CuTransaction *found = read_capture(
        "[{\"cuTest\":\"a\",\"unitsConsumed\":950,\"logs\":" LINES "},{\"logs\":" LINES "}]", 2);
    assert_text(found[0].test, "a");
    assert_text(found[1].test, "");
    assert_total(&found[1], 900, CU_BASIS_DERIVED);
}

TEST(a_rust_dump) {
    assert_total(read_capture("Meta { logs: Some(" LINES "), units_consumed: Some(950) }\n", 1),
                 950, CU_BASIS_REPORTED);
}

TEST(a_total_in_each_languages_spelling) {
    assert_total(read_capture("{ logs: " LINES ", unitsConsumed: 950n }\n", 1), 950,
                 CU_BASIS_REPORTED);
    assert_total(read_capture("{ logs: " LINES ", unitsConsumed: '950' }\n", 1), 950,
                 CU_BASIS_REPORTED);
    assert_total(read_capture("{ logs: " LINES ", unitsConsumed: 1.4e+06 }\n", 1), 1400000,
                 CU_BASIS_REPORTED);
}

TEST(an_element_is_one_line_whatever_it_holds) {
    const CuTransaction *found = read_capture("[\"Program A invoke [1]\",\"Program log: "
                                              "x\\nProgram A success\",\"Program A failed: no\"]",
                                              1);
    assert_int_equal(found->status, CU_OUTCOME_FAILED);
    assert_int_equal(found->instructions.count, 1);
}

TEST(a_reply_with_no_logs_keeps_its_total) {
    const CuTransaction *found =
        read_capture("{\"meta\":{\"logMessages\":null,\"computeUnitsConsumed\":7}}", 1);
    assert_total(found, 7, CU_BASIS_REPORTED);
    assert_int_equal(found->unseen, CU_DAMAGE_NO_LOGS);
}

TEST(a_cut_reply_is_incomplete) {
    assert_int_equal(
        read_capture("{\"meta\":{\"logMessages\":[\"Program A invoke [1]\",\"Prog", 1)->unseen,
        CU_DAMAGE_INCOMPLETE);
}

TEST(a_signature_counts_once) {
    assert_text(read_capture(RECORD RECORD, 1)->signature, SIGNATURE);
}

TEST(an_errors_last_lines_do_not_repeat_its_whole_log) {
    assert_total(read_capture("Logs: \n" LINES "\n{ transactionLogs: " LINES " }\n", 1), 900,
                 CU_BASIS_DERIVED);
}

TEST(the_explorer_has_its_calls_restored) {
    const CuTransaction *found =
        read_capture("#1 Unknown Program (Abc) Instruction\n> Program invoked: System Program\n"
                     "  > Program returned success\n> Program consumed: 900 of 1000 compute units\n"
                     "> Program returned success\n",
                     1);
    assert_text(found->instructions.items->program_id, "Abc");
    assert_count(found->instructions.items->self_units, 900 - 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_line_has_a_hint),
        cmocka_unit_test(a_validators_other_lines_have_none),
        cmocka_unit_test(a_reply_gives_its_total_and_status),
        cmocka_unit_test(facts_may_follow_the_log),
        cmocka_unit_test(one_transactions_facts_do_not_reach_the_next),
        cmocka_unit_test(a_rust_dump),
        cmocka_unit_test(a_total_in_each_languages_spelling),
        cmocka_unit_test(an_element_is_one_line_whatever_it_holds),
        cmocka_unit_test(a_reply_with_no_logs_keeps_its_total),
        cmocka_unit_test(a_cut_reply_is_incomplete),
        cmocka_unit_test(a_signature_counts_once),
        cmocka_unit_test(an_errors_last_lines_do_not_repeat_its_whole_log),
        cmocka_unit_test(the_explorer_has_its_calls_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
