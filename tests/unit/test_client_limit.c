#include "base/memory.h"
#include "base/number.h"
#include "model/client_limit.h"
#include "model/demand.h"
#include "model/search_room.h"
#include "model/solana.h"
#include "unit.h"

#include <math.h>

#define VAULT "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"

static CuFrame frame_of(const char *program, uint64_t own) {
    return (CuFrame){.program_id = cu_text(program), .self_units = cu_count(own)};
}

static CuDemand demand_of(CuFrame frame, uint64_t total, const CuProfileFinder *finder) {
    CuTransaction transaction = {.instructions = {&frame, 1, 1}, .total_cu = cu_count(total)};
    CuSurvey survey;
    cu_begin_survey(&survey, &transaction, finder);
    cu_survey_instruction(&survey, &frame);
    return cu_end_survey(&survey);
}

/* 16 + sqrt(256 + 64 T), rounded up, is 36 for two tries, 38 for three and 42 for six. */
TEST(cpi_fees_are_no_tries) {
    CuFrame callees[] = {frame_of(CU_TOKEN_PROGRAM, 6000), frame_of(CU_UPGRADEABLE_LOADER, 2370)};
    CuFrame caller = frame_of(VAULT, 2 * 946 + 3 * 1500);
    caller.children = (CuFrames){callees, 2, 2};
    assert_int_equal(demand_of(caller, 14762, NULL).search_cu, 38 * 1500);
    caller.self_units.value--;
    assert_int_equal(demand_of(caller, 14761, NULL).search_cu, 36 * 1500);
    callees[0] = frame_of(CU_ASSOCIATED_TOKEN_PROGRAM, 6000);
    assert_int_equal(demand_of(caller, 14761, NULL).search_cu, 42 * 1500);
}

TEST(all_of_a_cut_log_may_be_tries) {
    CuFrame cut = {.program_id = cu_text(VAULT), .damage = CU_DAMAGE_TRUNCATED};
    assert_int_equal(demand_of(cut, 9000, NULL).search_cu, 42 * 1500);
}

TEST(searches_past_counting_get_the_worst_case) {
    CuSearch search = {.count = UINT64_MAX, .try_cu = 1};
    CuFrame call = frame_of(VAULT, 9000);
    call.annotation = &(CuAnnotation){.luck = cu_count(3000), .searches = {&search, 1, 1}};
    CuDemand demand = demand_of(call, 9000, NULL);
    assert_int_equal(demand.base_cu.value, 9000);
    assert_int_equal(demand.search_cu, 42 * 1500);
}

static const CuProfile *the_one_profile(void *profile, const CuFrame *call) {
    (void)call;
    return profile;
}

TEST(a_trace_shows_the_heap_where_no_message_does) {
    CuFrame call = frame_of(VAULT, 100);
    call.annotation = &(CuAnnotation){.profile = CU_TEXT("id")};
    CuProfile profile = {.peak_heap_bytes = cu_count(32768)};
    CuProfileFinder finder = {the_one_profile, &profile};
    assert_int_equal(demand_of(call, 100, &finder).heap_bytes, 0);
    profile.peak_heap_bytes.value++;
    assert_int_equal(demand_of(call, 100, &finder).heap_bytes, 33 * 1024);
}

TEST(a_limit_stops_at_the_ceiling) {
    assert_false(cu_client_limit((CuDemand){.base_cu = cu_count(1000000)}, false, 50).capped);
    assert_true(cu_client_limit((CuDemand){.base_cu = cu_count(1390000)}, false, 0).capped);
    assert_int_equal(cu_worst_case_limit(UINT64_MAX), 1400000);
}

/* The negative binomial distribution. */
static double chance_of_tries(uint64_t searches, uint64_t tries) {
    double n = (double)searches;
    double t = (double)tries;
    return searches ? exp(lgamma(t) - lgamma(n) - lgamma(t - n + 1) - t * log(2)) : !tries;
}

static double chance_of_rejecting_over(uint64_t searches, uint64_t bumps) {
    double chance = 1;
    for (uint64_t rejected = 0; rejected <= bumps; rejected++)
        chance -= chance_of_tries(searches, searches + rejected);
    return chance;
}

/* Addresses that are each searched for equally often, at one price. */
typedef struct Addresses {
    uint64_t count, repeats, price;
} Addresses;

static double risk_with_traces(Addresses a, Addresses b) {
    uint64_t prices[CU_MAX_COUNTED_SEARCHES];
    size_t count = 0;
    for (; count < a.count * a.repeats + b.count * b.repeats; count++)
        prices[count] = count < a.count * a.repeats ? a.price : b.price;
    uint64_t room = cu_room_for_searches(prices, count, CU_USUAL_REPEATS);
    uint64_t most = room / (a.repeats * a.price);
    double risk = chance_of_rejecting_over(a.count, most);
    for (uint64_t rejected = 0; rejected <= most; rejected++)
        risk += chance_of_tries(a.count, a.count + rejected) *
                chance_of_rejecting_over(b.count, (room - rejected * a.repeats * a.price) /
                                                      (b.repeats * b.price));
    return risk;
}

static const uint64_t address_counts[] = {1, 2, 3, 5, 20, 40};

TEST(counted_searches_run_out_less_than_once_in_30000) {
    for (size_t i = 0; i < CU_LENGTH(address_counts); i++)
        for (uint64_t hashed = 0; hashed <= 20; hashed++)
            for (uint64_t repeats = 1; repeats <= 3; repeats++) {
                double risk = risk_with_traces((Addresses){address_counts[i], repeats, 1500},
                                               (Addresses){hashed, repeats, 337});
                assert_true(risk < (repeats < 3 ? 1.0 / 30000 : 1.0 / 1000));
                /* No more is left than the odds call for. */
                assert_true(repeats != 2 || risk > 1.0 / 90000);
            }
}

/* In the worst case all of the cost is tries, and the tests saw only one draw of them. */
static double risk_with_a_log(Addresses all) {
    uint64_t round = all.repeats * all.price;
    double risk = 0;
    for (uint64_t seen = all.count; seen < 4 * all.count + 60; seen++) {
        uint64_t covered = seen + cu_room_for_unknown_work(seen * round, CU_USUAL_REPEATS) / round;
        risk += chance_of_tries(all.count, seen) *
                chance_of_rejecting_over(all.count, covered - all.count);
    }
    return risk;
}

TEST(a_plain_log_keeps_those_odds_for_both_kinds) {
    static const uint64_t prices[] = {CU_CHEAPEST_TRY, 322, 365, 700, 1500};
    for (size_t i = 0; i < CU_LENGTH(address_counts); i++)
        for (size_t kind = 0; kind < CU_LENGTH(prices); kind++)
            for (uint64_t repeats = 1; repeats <= 3; repeats++)
                assert_true(risk_with_a_log((Addresses){address_counts[i], repeats, prices[kind]}) <
                            (repeats < 3 ? 1.0 / 30000 : 1.0 / 1000));
    assert_true(risk_with_a_log((Addresses){5, 3, 1500}) > 1.0 / 30000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpi_fees_are_no_tries),
        cmocka_unit_test(all_of_a_cut_log_may_be_tries),
        cmocka_unit_test(searches_past_counting_get_the_worst_case),
        cmocka_unit_test(a_trace_shows_the_heap_where_no_message_does),
        cmocka_unit_test(a_limit_stops_at_the_ceiling),
        cmocka_unit_test(counted_searches_run_out_less_than_once_in_30000),
        cmocka_unit_test(a_plain_log_keeps_those_odds_for_both_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
