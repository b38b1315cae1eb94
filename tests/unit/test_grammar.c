/* The runtime's lines, as agave's stable_log.rs writes them, and the lines that only look so. */
#include "unit.h"

#include "cu-parse/colour.h"
#include "cu-parse/remnants.h"
#include "cu-parse/usual_line.h"

static CuLineEvent parsed(const char *text, CuRecordType type) {
    CuLogLine line;
    assert_true(cu_parse_log_line(cu_text(text), &line));
    assert_int_equal(line.type, type);
    return line.event;
}

static void assert_no_line(const char *text) {
    CuLogLine line;
    assert_null(cu_find_log_line(cu_text(text), &line));
}

TEST(an_invoke_has_its_program_and_depth) {
    CuLineEvent event = parsed("Program Abc invoke [3]", CU_RECORD_INVOKE);
    assert_text(event.program_id, "Abc");
    assert_int_equal(event.depth, 3);
}

TEST(a_consumed_line_has_both_figures) {
    CuLineEvent event =
        parsed("Program A consumed 1,200 of 200000 compute units", CU_RECORD_CONSUMED);
    assert_int_equal(event.units, 1200);
    assert_int_equal(event.remaining, 200000);
}

TEST(a_figure_past_64_bits_is_none) {
    assert_no_line("Program A consumed 18446744073709551616 of 1 compute units");
}

TEST(a_message_may_be_empty) {
    assert_text(parsed("Program log: ", CU_RECORD_LOG).text, "");
}

TEST(a_failure_keeps_its_cause) {
    assert_text(parsed("Program A failed: custom program error: 0x1", CU_RECORD_FAILED).text,
                "custom program error: 0x1");
}

TEST(data_returns_and_readings) {
    assert_text(parsed("Program data: AQ== Ag==", CU_RECORD_DATA).text, "AQ== Ag==");
    assert_text(parsed("Program return: A AQ==", CU_RECORD_RETURN).program_id, "A");
    assert_int_equal(parsed("Program consumption: 7 units remaining", CU_RECORD_READING).remaining,
                     7);
}

TEST(the_spellings_of_2020) {
    assert_int_equal(parsed("Call BPF program A", CU_RECORD_INVOKE).depth, 0);
    assert_int_equal(parsed("BPF program consumed 5 of 9 units", CU_RECORD_CONSUMED).units, 5);
    assert_text(parsed("BPF program A success", CU_RECORD_SUCCESS).program_id, "A");
}

TEST(the_leftmost_line_wins) {
    CuLogLine line;
    const char *text = "[x] Program log: Program A success";
    assert_ptr_equal(cu_find_log_line(cu_text(text), &line), text + 4);
    assert_int_equal(line.type, CU_RECORD_LOG);
}

TEST(a_line_must_end_its_text) {
    assert_no_line("Program A success and more");
    assert_no_line("Program A invoke [1]]");
}

TEST(the_explorers_success_names_no_program) {
    assert_no_line("> Program returned success");
}

/* Each line is spoilt at a random byte, or left whole. */
TEST(the_short_way_agrees_with_the_grammar) {
#define ID "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
    static const char *const lines[] = {"Program " ID " success\n", "Program " ID " invoke [2]\n",
                                        "Program " ID " consumed 105 of 1400000 compute units\n"};
    static const char bytes[] = " 0:,[]\nx\x80";
    uint64_t seed = 1;
    size_t taken = 0;
    for (size_t i = 0; i < 20000; i++) {
        char text[CU_USUAL_LINE_BYTES] = {0};
        memcpy(text, lines[i % 3], strlen(lines[i % 3]));
        text[next_random(&seed) % 100] = bytes[next_random(&seed) % (sizeof bytes - 1)];
        CuText last_id = cu_text(i % 2 ? ID : NULL);
        CuLogLine quick;
        CuLogLine full;
        const char *end = cu_parse_usual_line(text, &last_id, &quick);
        if (!end)
            continue;
        taken++;
        assert_ptr_equal(end, memchr(text, '\n', sizeof text));
        assert_true(cu_parse_log_line(cu_span(text, end), &full));
        assert_int_equal(quick.type, full.type);
        assert_true(cu_equal(quick.event.program_id, full.event.program_id));
        assert_int_equal(quick.event.depth, full.event.depth);
        assert_int_equal(quick.event.units, full.event.units);
        assert_int_equal(quick.event.remaining, full.event.remaining);
    }
    assert_in_range(taken, 5000, 15000);
}

TEST(colour_is_removed_in_both_spellings) {
    CuBuffer out = {0};
    bool painted = false;
    assert_text(cu_remove_colour(&out, CU_TEXT("\x1b[1;32ma^[[2mb^c\x1b[0m"), &painted), "ab^c");
    assert_true(painted);
    cu_buffer_free(&out);
}

TEST(a_joined_log_splits_at_runtime_lines_only) {
    CuText log = CU_TEXT("Program A invoke [1],Program log: 1, 2,Program A success.");
    assert_ptr_equal(cu_find_joined_log(log), log.data);
    assert_text(cu_take_joined_line(&log), "Program A invoke [1]");
    assert_text(cu_take_joined_line(&log), "Program log: 1, 2");
    assert_text(cu_take_joined_line(&log), "Program A success");
}

TEST(an_unread_line_is_told_from_prose_and_strings) {
    assert_true(cu_holds_unread_line(CU_TEXT("<b>Program A invoke [1]</b>")));
    assert_true(cu_holds_unread_line(CU_TEXT("Program 11111111111111111111111111111111 inv")));
    assert_false(cu_holds_unread_line(CU_TEXT("Program swap consumed 5 of 9 tries")));
    assert_false(cu_holds_unread_line(CU_TEXT("expect(\"Program A invoke [1]\")")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_invoke_has_its_program_and_depth),
        cmocka_unit_test(a_consumed_line_has_both_figures),
        cmocka_unit_test(a_figure_past_64_bits_is_none),
        cmocka_unit_test(a_message_may_be_empty),
        cmocka_unit_test(a_failure_keeps_its_cause),
        cmocka_unit_test(data_returns_and_readings),
        cmocka_unit_test(the_spellings_of_2020),
        cmocka_unit_test(the_leftmost_line_wins),
        cmocka_unit_test(a_line_must_end_its_text),
        cmocka_unit_test(the_explorers_success_names_no_program),
        cmocka_unit_test(the_short_way_agrees_with_the_grammar),
        cmocka_unit_test(colour_is_removed_in_both_spellings),
        cmocka_unit_test(a_joined_log_splits_at_runtime_lines_only),
        cmocka_unit_test(an_unread_line_is_told_from_prose_and_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
