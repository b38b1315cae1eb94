/* Histograms, and the pairing of like samples. */
#include "unit.h"

#include "base/number.h"
#include "model/pairing.h"
#include "model/spread.h"

#include <inttypes.h>
#include <stdlib.h>

static CuSpread spread_of(const char *costs) {
    CuSpread spread = {0};
    uint64_t cu = 0;
    for (CuText rest = cu_text(costs); cu_parse_count(cu_take_word(&rest), &cu);)
        cu_spread_add(&spread, cu);
    return spread;
}

typedef CuCostPairs Pairing(CuArena *, const CuSpread *, const CuSpread *);

static void assert_pairs(Pairing *pair_up, const char *before, const char *after,
                         const char *wanted) {
    CuArena arena = {0};
    CuSpread old = spread_of(before);
    CuSpread new = spread_of(after);
    CuCostPairs pairs = pair_up(&arena, &old, &new);
    CuText found = CU_TEXT("");
    CU_EACH (const CuCostPair, pair, pairs)
        found =
            cu_format(&arena, "%s%" PRIu64 "%+" PRId64 " ", found.data, pair->before, pair->change);
    assert_text(cu_trim(found), wanted);
    free(old.histogram.items);
    free(new.histogram.items);
    cu_arena_free(&arena);
}

TEST(like_samples) {
    assert_pairs(cu_pair_like_samples, "10 10 30", "30 10 10 99", "");
    assert_pairs(cu_pair_like_samples, "10 10 30", "10 30 11", "10+1");
    assert_pairs(cu_pair_like_samples, "10 20 30", "20 30 40", "10+10 20+10 30+10");
    assert_pairs(cu_pair_like_samples, "10 20 30", "20 30 41", "10+31");
    assert_pairs(cu_pair_like_samples, "100", "60 150", "100+50");
    assert_pairs(cu_pair_like_samples, "60 150 900", "90 900", "60+30");
}

TEST(through_pda_noise) {
    assert_pairs(cu_pair_through_pda_noise, "10000", "13200", "10000+200");
    assert_pairs(cu_pair_through_pda_noise, "10000", "11400", "10000-100");
    assert_pairs(cu_pair_through_pda_noise, "10000", "40000", "10000+30000");
    /* The dearer of two tests rises, and the cheapest sample of all does not. */
    assert_pairs(cu_pair_through_pda_noise, "10000 50700", "10000 52400", "50700+200");
    assert_pairs(cu_pair_through_pda_noise, "1500 1700", "1700 1900", "1500+200 1700+200");
}

static CuSpread searches(uint64_t *seed, size_t samples, size_t pdas, uint64_t base) {
    CuSpread spread = {0};
    for (size_t i = 0; i < samples; i++) {
        uint64_t cu = base;
        for (size_t pda = 0; pda < pdas; pda++)
            cu += 1500 * (uint64_t)__builtin_ctzll(next_random(seed) >> 8 | (uint64_t)1 << 40);
        cu_spread_add(&spread, cu);
    }
    return spread;
}

/* In how many of 1,000 runs a rise of `rise` passes a limit of 100 CU. */
static size_t failures(size_t samples, size_t pdas, uint64_t rise) {
    uint64_t seed = 0x9e3779b97f4a7c15 + samples * 8 + pdas;
    size_t failed = 0;
    CuArena arena = {0};
    for (size_t run = 0; run < 1000; run++) {
        CuSpread old = searches(&seed, samples, pdas, 10000);
        CuSpread new = searches(&seed, samples, pdas, 10000 + rise);
        CuCostPairs pairs = cu_pair_through_pda_noise(&arena, &old, &new);
        failed += pairs.count && pairs.items[0].change > 100;
        free(old.histogram.items);
        free(new.histogram.items);
        cu_arena_reset(&arena);
    }
    cu_arena_free(&arena);
    return failed;
}

TEST(pda_noise_seldom_fails_and_hides_no_small_or_large_rise) {
    static const size_t counts[] = {1, 2, 5, 50};
    for (size_t pdas = 1; pdas <= 4; pdas += 3) {
        for (size_t i = 0; i < CU_LENGTH(counts); i++)
            assert_in_range(failures(counts[i], pdas, 0), 0, 9);
        assert_int_equal(failures(1, pdas, 200), 1000);
        assert_in_range(failures(50, pdas, 6000), 995, 1000);
    }
}

TEST(a_coarse_histogram_merges_like_the_whole) {
    uint64_t seed = 3;
    CuSpread whole = {0};
    CuSpread parts[2] = {0};
    uint64_t sum = 0;
    for (size_t i = 0; i < 9000; i++) {
        uint64_t cu = next_random(&seed) % (i % 2 ? 900 : 1400000);
        cu_spread_add(&whole, cu);
        cu_spread_add(&parts[i % 2], cu);
        sum += cu;
    }
    cu_spread_merge(&parts[1], &parts[0]);
    assert_true(cu_spread_is_valid(&whole) && whole.sum == sum && whole.count == 9000);
    assert_int_equal(whole.dropped_bits, 11); /* 1,400,000 is 684 buckets of 2,048 */
    assert_int_equal(parts[1].histogram.count, whole.histogram.count);
    assert_memory_equal(parts[1].histogram.items, whole.histogram.items,
                        whole.histogram.count * sizeof(CuBucket));
    free(whole.histogram.items);
    free(parts[0].histogram.items);
    free(parts[1].histogram.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_samples),
        cmocka_unit_test(through_pda_noise),
        cmocka_unit_test(pda_noise_seldom_fails_and_hides_no_small_or_large_rise),
        cmocka_unit_test(a_coarse_histogram_merges_like_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
