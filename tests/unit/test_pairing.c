/* Histograms, and the pairing of samples. */
#include "unit.h"

#include "base/number.h"
#include "model/histogram.h"
#include "model/noise.h"
#include "model/pairing.h"

#include <inttypes.h>
#include <stdlib.h>

/* Costs in order. `COST/SHAPE` gives a shape, and `COSTxN` a count. */
static CuCostSets sets_of(CuArena *arena, const char *costs) {
    CuCostSets cost_sets = {0};
    for (CuText rest = cu_text(costs); rest.length;) {
        CuText word = cu_take_word(&rest);
        CuCostSet cost_set = {.count = 1};
        assert_true(cu_take_count(&word, &cost_set.cu));
        assert_true(!cu_take(&word, "/") || cu_take_count(&word, &cost_set.shape));
        assert_true(!cu_take(&word, "x") || cu_take_count(&word, &cost_set.count));
        *CU_APPEND(arena, cost_sets) = cost_set;
    }
    return cost_sets;
}

/* The pairs that changed, with `~` before a guess, and then the doubts after `?`. */
static void assert_pairing(CuArena *arena, const CuPairing *pairing, const char *wanted) {
    CuText found = CU_TEXT("");
    CU_EACH (const CuCostPair, pair, pairing->pairs)
        if (pair->change)
            found = cu_format(arena, "%s%s%" PRIu64 "%+" PRId64 " ", found.data,
                              pair->guessed ? "~" : "", pair->before.cu, pair->change);
    CU_EACH (const CuDoubt, doubt, pairing->doubts)
        found = cu_format(arena, "%s?%" PRIu64 "%+" PRId64 " ", found.data, doubt->harsh.before.cu,
                          doubt->harsh.change);
    assert_text(cu_trim(found), wanted);
}

typedef void Rule(CuArena *, CuCostSets, CuCostSets, bool, CuPairing *);

static void check(Rule *rule, bool noisy, const char *before, const char *after,
                  const char *wanted) {
    CuArena arena = {0};
    CuPairing pairing = {0};
    rule(&arena, sets_of(&arena, before), sets_of(&arena, after), noisy, &pairing);
    assert_pairing(&arena, &pairing, wanted);
    cu_arena_free(&arena);
}

#define IN_TEST(...) check(cu_pair_within_test, false, __VA_ARGS__)
#define IN_TEST_WITH_OTHER_KEYS(...) check(cu_pair_within_test, true, __VA_ARGS__)
#define NAMELESS(...) check(cu_pair_without_names, false, __VA_ARGS__)
#define NOISY(...) check(cu_pair_without_names, true, __VA_ARGS__)

TEST(in_a_test_equal_costs_cancel_in_any_order) {
    IN_TEST("1000 2000 3000", "3000 1000 2000", "");
}

TEST(in_a_test_the_rest_pair_by_order) {
    IN_TEST("10000 12000", "13000 11500", "10000+3000 12000-500");
}

TEST(in_a_test_small_changes_pair_whatever_their_order) {
    IN_TEST("10000 20000", "20009 10006", "10000+6 20000+9");
}

TEST(in_a_test_an_even_rise_is_not_overstated) {
    IN_TEST("1000 1400 1800", "1400 1800 2200", "1000+400 1400+400 1800+400");
}

TEST(in_a_test_repeats_that_split_pair_by_rank) {
    IN_TEST("1000x2 5000", "1100 5300 1200", "1000+100 1000+200 5000+300");
}

TEST(in_a_test_an_added_call_pairs_with_nothing) {
    IN_TEST("1000", "9000 1006", "1000+6");
}

TEST(in_a_test_shapes_stay_apart) {
    IN_TEST("1000/1 2000/2", "2000/1 1000/2", "1000+1000 2000-1000");
}

TEST(in_a_test_a_call_with_a_new_shape_still_pairs) {
    IN_TEST("1000/1 700/2", "3000/3 700/2", "1000+2000");
}

TEST(in_a_test_other_keys_excuse_whole_steps) {
    IN_TEST_WITH_OTHER_KEYS("10000x9", "13000x9", "");
    IN_TEST_WITH_OTHER_KEYS("10000", "8506", "10000+6");
}

TEST(in_a_test_other_keys_excuse_nothing_else) {
    IN_TEST_WITH_OTHER_KEYS("10000", "13700", "10000+3700");
    IN_TEST_WITH_OTHER_KEYS("10000", "70000", "10000+60000");
}

TEST(added_or_removed_tests_change_nothing) {
    NAMELESS("1000x2 3000", "3000 1000x2 9900", "");
    NAMELESS("1000x2 3000", "1000", "");
}

TEST(one_common_shift_cancels) {
    NAMELESS("1000 2000 3000", "1400 2400 3400 9000", "1000+400 2000+400 3000+400");
}

TEST(a_small_shift_needs_no_second_pair) {
    NAMELESS("1000 5000", "5006", "5000+6");
}

TEST(a_large_shift_of_one_sample_is_a_doubt) {
    NAMELESS("10000", "9000 30000", "~10000-1000 ?10000+20000");
}

TEST(as_many_leftovers_pair_by_rank) {
    NAMELESS("10000 10300 10750", "10300 10750 11200", "10000+1200");
}

TEST(a_fall_to_under_half_is_no_reading) {
    NAMELESS("30000", "100 36000", "~30000+6000 ?30000+6000");
}

TEST(a_removed_test_may_hide_a_rise) {
    NAMELESS("10000 15000", "14000", "~15000-1000 ?10000+4000");
}

TEST(a_move_between_known_shapes_is_only_a_doubt) {
    NAMELESS("100/1 5000/1 200/2", "100/1 200/2 9000/2", "?5000+4000");
}

TEST(a_new_shape_pairs_with_the_one_that_went) {
    NAMELESS("5000/1", "9000/2", "5000+4000");
}

TEST(an_equal_remainder_is_the_same_code) {
    NOISY("10000 13000 20200", "11500x2 24700", "");
}

TEST(a_small_remainder_is_a_small_change) {
    NOISY("10000", "14530", "10000+30");
}

TEST(any_other_remainder_counts_what_was_seen) {
    NOISY("8681x4", "9986x4", "8681+1305");
}

TEST(lucky_keys_do_not_turn_a_rise_into_a_fall) {
    NOISY("13000", "10200", "13000+200");
}

TEST(a_real_fall_is_not_read_as_its_remainder) {
    NOISY("9646x4", "8681x4", "9646-965");
}

TEST(steps_beyond_chance_count) {
    NOISY("10000", "40000", "10000+30000");
    NOISY("10000x50", "16000x50", "10000+6000");
}

TEST(a_chance_remainder_does_not_pair_unlike_samples) {
    NOISY("27106 34632", "31098 39064", "27106+3992 34632+4432");
}

TEST(a_remainder_is_within_half_a_step) {
    assert_int_equal(cu_step_remainder(3750), 750);
    assert_int_equal(cu_step_remainder(3751), -749);
    assert_int_equal(cu_step_remainder(-1506), -6);
    assert_int_equal(cu_nearest_with_remainder(4100, 200), 4700);
}

/* 1,100 costs that are 290 apart; each from the `first` on costs `more`. */
static CuHistogram many_costs(uint64_t first, uint64_t end, uint64_t more) {
    CuHistogram histogram = {0};
    for (uint64_t i = 0; i < 1100; i++)
        cu_histogram_add(&histogram, 1023 + 290 * i + (i >= first && i < end ? more : 0));
    return histogram;
}

static void check_coarse(uint64_t first, uint64_t end, uint64_t more, const char *wanted) {
    CuArena arena = {0};
    CuHistogram before = many_costs(0, 0, 0);
    CuHistogram after = many_costs(first, end, more);
    CuPairing pairing = {0};
    cu_pair_histograms(&arena, &before, &after, false, &pairing);
    assert_pairing(&arena, &pairing, wanted);
    free(before.buckets.items);
    free(after.buckets.items);
    cu_arena_free(&arena);
}

TEST(the_edge_of_a_bucket_is_no_cost) {
    check_coarse(0, 1100, 1, "1023+1 319733+1");
    check_coarse(0, 500, 1, "1023+1");
}

/* 3,923 lies in the bucket that ends at 4,095, and 53,923 in the one that begins at 53,760. */
TEST(one_rise_among_very_many_costs_is_a_doubt) {
    check_coarse(10, 11, 50000, "?4095+49665");
}

TEST(a_coarse_histogram_merges_like_the_whole) {
    uint64_t seed = 3;
    CuHistogram whole = {0};
    CuHistogram parts[2] = {0};
    uint64_t sum = 0;
    for (size_t i = 0; i < 9000; i++) {
        uint64_t cu = next_random(&seed) % (i % 2 ? 900 : 1400000);
        cu_histogram_add(&whole, cu);
        cu_histogram_add(&parts[i % 2], cu);
        sum += cu;
    }
    cu_histogram_merge(&parts[1], &parts[0]);
    assert_true(cu_histogram_is_valid(&whole) && whole.sum == sum && whole.count == 9000);
    assert_int_equal(whole.dropped_bits, 11); /* 1,400,000 is 684 buckets of 2,048 */
    assert_int_equal(parts[1].buckets.count, whole.buckets.count);
    assert_memory_equal(parts[1].buckets.items, whole.buckets.items,
                        whole.buckets.count * sizeof(CuBucket));
    free(whole.buckets.items);
    free(parts[0].buckets.items);
    free(parts[1].buckets.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_test_equal_costs_cancel_in_any_order),
        cmocka_unit_test(in_a_test_the_rest_pair_by_order),
        cmocka_unit_test(in_a_test_small_changes_pair_whatever_their_order),
        cmocka_unit_test(in_a_test_an_even_rise_is_not_overstated),
        cmocka_unit_test(in_a_test_repeats_that_split_pair_by_rank),
        cmocka_unit_test(in_a_test_an_added_call_pairs_with_nothing),
        cmocka_unit_test(in_a_test_shapes_stay_apart),
        cmocka_unit_test(in_a_test_a_call_with_a_new_shape_still_pairs),
        cmocka_unit_test(in_a_test_other_keys_excuse_whole_steps),
        cmocka_unit_test(in_a_test_other_keys_excuse_nothing_else),
        cmocka_unit_test(added_or_removed_tests_change_nothing),
        cmocka_unit_test(one_common_shift_cancels),
        cmocka_unit_test(a_small_shift_needs_no_second_pair),
        cmocka_unit_test(a_large_shift_of_one_sample_is_a_doubt),
        cmocka_unit_test(as_many_leftovers_pair_by_rank),
        cmocka_unit_test(a_fall_to_under_half_is_no_reading),
        cmocka_unit_test(a_removed_test_may_hide_a_rise),
        cmocka_unit_test(a_move_between_known_shapes_is_only_a_doubt),
        cmocka_unit_test(a_new_shape_pairs_with_the_one_that_went),
        cmocka_unit_test(an_equal_remainder_is_the_same_code),
        cmocka_unit_test(a_small_remainder_is_a_small_change),
        cmocka_unit_test(any_other_remainder_counts_what_was_seen),
        cmocka_unit_test(lucky_keys_do_not_turn_a_rise_into_a_fall),
        cmocka_unit_test(a_real_fall_is_not_read_as_its_remainder),
        cmocka_unit_test(steps_beyond_chance_count),
        cmocka_unit_test(a_chance_remainder_does_not_pair_unlike_samples),
        cmocka_unit_test(a_remainder_is_within_half_a_step),
        cmocka_unit_test(the_edge_of_a_bucket_is_no_cost),
        cmocka_unit_test(one_rise_among_very_many_costs_is_a_doubt),
        cmocka_unit_test(a_coarse_histogram_merges_like_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
