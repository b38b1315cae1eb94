/* Limits, blame and confidence, through the stages that work them out. */
#include "gate.h"

#include "model/names.h"
#include "model/policy.h"
#include "model/provenance.h"
#include "model/stretches.h"
#include "record/verdict.h"

#include <inttypes.h>

static const Run none;
static const CuPolicy usual;

static void assert_result(const CuScenario *scenario, const char *id, CuStatus status,
                          const char *message) {
    const CuPolicyResult *result = cu_find_result(&scenario->policy_results, id);
    assert_non_null(result);
    assert_int_equal(result->status, status);
    assert_text(result->message, message);
}

static void assert_rows(CuBlames rows, const char *wanted) {
    CuText found = CU_TEXT("");
    CU_EACH (const CuBlame, row, rows)
        found =
            cu_listed(&arena, found,
                      cu_format(&arena, "%+" PRId64 " %.*s", row->delta_units, CU_SHOW(row->path)));
    assert_text(found, wanted);
}

TEST(a_budget_passes_at_its_figure_and_fails_one_over) {
    CuPolicy policy = {.budget = cu_count(1000)};
    judge(none, RUN({.first = 1000}), policy, CU_EXIT_OK);
    assert_result(judge(none, RUN({.first = 5}, {.first = 1001}), policy, CU_EXIT_POLICY),
                  "absolute_max_cu", CU_STATUS_FAIL, "1,001 CU is 1 over the budget of 1,000");
}

TEST(nearness_warns_from_its_share) {
    CuPolicy policy = {.budget = cu_count(1000), .warn_at_budget_pct = cu_real(90)};
    assert_int_equal(judge(none, RUN({.first = 899}), policy, CU_EXIT_OK)->status, CU_STATUS_PASS);
    assert_int_equal(judge(none, RUN({.first = 900}), policy, CU_EXIT_OK)->status, CU_STATUS_WARN);
}

TEST(a_margin_warns_below_its_share) {
    CuPolicy policy = {.budget = cu_count(1000), .min_margin_pct = cu_real(10)};
    assert_int_equal(judge(none, RUN({.first = 900}), policy, CU_EXIT_OK)->status, CU_STATUS_PASS);
    assert_int_equal(judge(none, RUN({.first = 901}), policy, CU_EXIT_OK)->status, CU_STATUS_WARN);
}

TEST(cpis_are_counted_in_any_sample) {
    judge(none, RUN({.first = 900}, {.first = 5, .called = 5}),
          (CuPolicy){.max_cpi_count = cu_count(0)}, CU_EXIT_POLICY);
}

TEST(a_statistic_replaces_the_maximum) {
    CuPolicy policy = {.budget = cu_count(200), .statistic = CU_STATISTIC_MEDIAN};
    judge(none, RUN({.first = 100}, {.first = 200}, {.first = 9000}), policy, CU_EXIT_OK);
}

TEST(each_limit_that_can_fail_is_a_gate) {
    assert_true(cu_has_absolute_gate(&(CuPolicy){.budget = cu_count(0)}));
    assert_true(cu_has_absolute_gate(&(CuPolicy){.max_cpi_count = cu_count(0)}));
    assert_true(cu_has_absolute_gate(&(CuPolicy){.max_cpi_depth = cu_count(0)}));
    assert_true(cu_has_absolute_gate(&(CuPolicy){.max_heap_bytes = cu_count(0)}));
    assert_false(cu_has_absolute_gate(&(CuPolicy){.max_unattributed_pct = cu_real(0)}));
    assert_false(
        cu_has_absolute_gate(&(CuPolicy){.budget = cu_count(0), .fail_on_budget = {false, true}}));
}

TEST(a_lower_bound_can_fail_and_cannot_pass) {
    CuPolicy policy = {.budget = cu_count(1000)};
    judge(none, RUN({.first = 10, .is_cut = true}), policy, CU_EXIT_UNMEASURED);
    judge(none, RUN({.first = 1001, .is_cut = true}), policy, CU_EXIT_POLICY);
}

TEST(a_gate_that_is_off_still_reports) {
    CuPolicy policy = {.budget = cu_count(1), .fail_on_budget = {false, true}};
    assert_int_equal(judge(none, RUN({.first = 2}), policy, CU_EXIT_OK)->status, CU_STATUS_FAIL);
}

TEST(five_percent_is_the_usual_limit) {
    judge(RUN({.first = 10000}), RUN({.first = 10500}), usual, CU_EXIT_OK);
    assert_result(judge(RUN({.first = 10000}), RUN({.first = 10600}), usual, CU_EXIT_POLICY),
                  "max_regression_pct", CU_STATUS_FAIL,
                  "10,000 to 10,600 CU is +600 (+6.0%); the limit is 5%");
}

TEST(a_limit_in_units_replaces_it) {
    CuPolicy policy = {.max_regression_units = cu_count(900)};
    judge(RUN({.first = 1000}), RUN({.first = 1900}), policy, CU_EXIT_OK);
    judge(RUN({.first = 1000}), RUN({.first = 1901}), policy, CU_EXIT_POLICY);
}

TEST(the_own_limit_passes_over_a_callee) {
    CuPolicy policy = {.max_self_regression_pct = cu_real(5)};
    judge(RUN({.first = 1000, .called = 500}), RUN({.first = 1000, .called = 5000}), policy,
          CU_EXIT_OK);
    judge(RUN({.first = 1000, .called = 500}), RUN({.first = 1100, .called = 400}), policy,
          CU_EXIT_POLICY);
}

TEST(the_pair_shown_is_the_furthest_over_its_limit) {
    const CuScenario *found = judge(
        RUN({.first = 1000, .test = "a"}, {.first = 50000, .test = "b"}),
        RUN({.first = 1200, .test = "a"}, {.first = 55000, .test = "b"}), usual, CU_EXIT_POLICY);
    assert_text(found->baseline_comparison->test, "a");
    assert_true(found->tests.items[0].over_limit && found->tests.items[1].over_limit);
}

TEST(an_improvement_needs_that_nothing_rose) {
    Run before = RUN({.first = 1000, .test = "a"}, {.first = 9000, .test = "b"});
    Run fell = RUN({.first = 500, .test = "a"}, {.first = 9000, .test = "b"});
    Run mixed = RUN({.first = 500, .test = "a"}, {.first = 9001, .test = "b"});
    assert_true(judge(before, fell, usual, CU_EXIT_OK)->baseline_comparison->improved);
    assert_false(judge(before, mixed, usual, CU_EXIT_OK)->baseline_comparison->improved);
}

TEST(a_call_that_now_fails_is_a_regression) {
    const CuScenario *found =
        judge(RUN({.first = 9, .test = "a"}, {.first = 9, .test = "b"}),
              RUN({.first = 9, .test = "a"}, {.first = 9, .test = "b", .fails = true}), usual,
              CU_EXIT_POLICY);
    assert_result(found, "outcome_regression", CU_STATUS_FAIL,
                  "a call that succeeded in `b` now fails there");
}

TEST(blame_splits_a_change_between_caller_and_callee) {
    const CuComparison *found = judge(RUN({.first = 1000, .called = 500}),
                                      RUN({.first = 900, .called = 800}), usual, CU_EXIT_POLICY)
                                    ->baseline_comparison;
    assert_rows(found->blame, "+300 vault::Swap > oracle::Price, -100 vault::Swap");
    assert_int_equal((int)found->own_delta_units.value, -100);
}

TEST(blame_names_the_stretch) {
    const CuComparison *found =
        judge(RUN({.first = 1000, .called = 500, .last = 70, .test = "a"}),
              RUN({.first = 1000, .called = 500, .last = 470, .test = "a"}), usual, CU_EXIT_POLICY)
            ->baseline_comparison;
    assert_rows(found->stretches, "+400 after oracle::Price");
}

TEST(a_new_cpi_is_blamed) {
    const CuComparison *found =
        judge(RUN({.first = 1000}), RUN({.first = 1000, .called = 800}), usual, CU_EXIT_POLICY)
            ->baseline_comparison;
    assert_rows(found->blame, "+800 vault::Swap > oracle::Price");
    assert_false(found->blame.items[0].baseline_units.known);
}

TEST(blame_leaves_out_whole_steps_of_noise) {
    const CuComparison *found =
        judge(RUN({.first = 9000, .called = 2000, .test = "a", .accounts = "1"}),
              RUN({.first = 9006, .called = 5000, .test = "a", .accounts = "2"}),
              (CuPolicy){.tolerate_pda_noise = {true, true}}, CU_EXIT_OK)
            ->baseline_comparison;
    assert_rows(found->blame, "+6 vault::Swap");
    assert_int_equal(found->current_units, 14006);
    assert_int_equal(found->noise_units, 3000);
}

TEST(stretches_add_up_and_say_when_they_span_a_builtin) {
    CuFrame calls[] = {frame_of(ORACLE, "oracle", "Price", 500, 500, 9000),
                       frame_of("1", "system", NULL, 150, 150, 0),
                       frame_of(ORACLE, "oracle", "Price", 500, 500, 6000)};
    calls[1].remaining.known = false;
    CuFrame frame = frame_of(VAULT, "vault", "Swap", 3400, 4550, 10000);
    frame.children = (CuFrames){calls, 3, 3};
    CuStretches found = cu_find_stretches(&arena, &frame);
    assert_int_equal(found.count, 3);
    assert_int_equal(found.items[0].units, 10000 - 9000);
    assert_int_equal(found.items[1].units, 9000 - 500 - 150 - 6000);
    assert_int_equal(found.items[2].units, 6000 - 500 - (10000 - 4550));
    assert_text(found.items[1].name,
                "between oracle::Price and oracle::Price #2 (and around its call to system)");
}

TEST(figures_that_contradict_each_other_give_no_stretches) {
    CuFrame call = frame_of(ORACLE, "oracle", "Price", 500, 500, 10001);
    CuFrame frame = frame_of(VAULT, "vault", "Swap", 100, 600, 10000);
    frame.children = (CuFrames){&call, 1, 1};
    assert_int_equal(cu_find_stretches(&arena, &frame).count, 0);
}

TEST(exact_figures_have_high_confidence_however_they_spread) {
    assert_int_equal(
        judge(none, RUN({.first = 5}, {.first = 90000}), usual, CU_EXIT_OK)->confidence->level,
        CU_LEVEL_HIGH);
}

TEST(a_lower_bound_has_low_confidence) {
    const CuConfidence *found =
        judge(none, RUN({.first = 5, .is_cut = true}), usual, CU_EXIT_OK)->confidence;
    assert_int_equal(found->level, CU_LEVEL_LOW);
    assert_text(found->reasons.items[0], "1 sample with no exact figure");
}

TEST(low_confidence_fails_only_when_asked_to) {
    judge(none, RUN({.first = 5, .is_cut = true}),
          (CuPolicy){.fail_on_low_confidence = {true, true}}, CU_EXIT_CONFIDENCE);
}

TEST(two_readings_have_low_confidence) {
    const CuScenario *found = judge(RUN({.first = 10000}), RUN({.first = 9000}, {.first = 30000}),
                                    usual, CU_EXIT_UNMEASURED);
    assert_true(found->baseline_comparison->ambiguous);
    assert_int_equal(found->confidence->level, CU_LEVEL_LOW);
}

TEST(a_coarse_histogram_has_medium_confidence) {
    enum { COUNT = 1025 };
    Sent *calls = cu_arena_array(&arena, COUNT, sizeof *calls);
    for (size_t i = 0; i < COUNT; i++)
        calls[i].first = i + 1;
    assert_int_equal(judge(none, (Run){calls, COUNT}, usual, CU_EXIT_OK)->confidence->level,
                     CU_LEVEL_MEDIUM);
}

TEST(names_match_whatever_their_case_and_underscores) {
    assert_true(cu_equal_loosely(CU_TEXT("take_offer"), CU_TEXT("TakeOffer")));
    assert_false(cu_equal_loosely(CU_TEXT("take_offer"), CU_TEXT("TakeOffer2")));
}

TEST(a_former_name_ends_at_a_word) {
    CuTexts names = cu_former_instructions(&arena, CU_TEXT("Vault_Op::Open v3"), CU_TEXT("0x07"));
    assert_text(cu_list_texts(&arena, &names),
                "Vault_Op::Open v3, Vault_Op::Open, Vault_Op, 0x07, ");
}

TEST(runtimes_add_up_and_other_provenance_is_replaced) {
    const CuPair said[] = {{CU_LITERAL("runtime"), CU_LITERAL("b 2")},
                           {CU_LITERAL("seed"), CU_LITERAL("1")},
                           {CU_LITERAL("runtime"), CU_LITERAL("a 1, b 2")},
                           {CU_LITERAL("seed"), CU_LITERAL("2")}};
    CuPairs provenance = {0};
    for (size_t i = 0; i < CU_LENGTH(said); i++)
        cu_provenance_add(&arena, &provenance, &said[i]);
    assert_text(cu_pairs_get(&provenance, CU_TEXT("runtime")), "a 1, b 2");
    assert_text(cu_pairs_get(&provenance, CU_TEXT("seed")), "2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_budget_passes_at_its_figure_and_fails_one_over),
        cmocka_unit_test(nearness_warns_from_its_share),
        cmocka_unit_test(a_margin_warns_below_its_share),
        cmocka_unit_test(cpis_are_counted_in_any_sample),
        cmocka_unit_test(a_statistic_replaces_the_maximum),
        cmocka_unit_test(each_limit_that_can_fail_is_a_gate),
        cmocka_unit_test(a_lower_bound_can_fail_and_cannot_pass),
        cmocka_unit_test(a_gate_that_is_off_still_reports),
        cmocka_unit_test(five_percent_is_the_usual_limit),
        cmocka_unit_test(a_limit_in_units_replaces_it),
        cmocka_unit_test(the_own_limit_passes_over_a_callee),
        cmocka_unit_test(the_pair_shown_is_the_furthest_over_its_limit),
        cmocka_unit_test(an_improvement_needs_that_nothing_rose),
        cmocka_unit_test(a_call_that_now_fails_is_a_regression),
        cmocka_unit_test(blame_splits_a_change_between_caller_and_callee),
        cmocka_unit_test(blame_names_the_stretch),
        cmocka_unit_test(a_new_cpi_is_blamed),
        cmocka_unit_test(blame_leaves_out_whole_steps_of_noise),
        cmocka_unit_test(stretches_add_up_and_say_when_they_span_a_builtin),
        cmocka_unit_test(figures_that_contradict_each_other_give_no_stretches),
        cmocka_unit_test(exact_figures_have_high_confidence_however_they_spread),
        cmocka_unit_test(a_lower_bound_has_low_confidence),
        cmocka_unit_test(low_confidence_fails_only_when_asked_to),
        cmocka_unit_test(two_readings_have_low_confidence),
        cmocka_unit_test(a_coarse_histogram_has_medium_confidence),
        cmocka_unit_test(names_match_whatever_their_case_and_underscores),
        cmocka_unit_test(a_former_name_ends_at_a_word),
        cmocka_unit_test(runtimes_add_up_and_other_provenance_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
