#include "base/memory.h"
#include "base/number.h"
#include "model/client_limit.h"
#include "model/solana.h"
#include "unit.h"

#include <math.h>

#define VAULT "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"

static CuFrame frame_of(const char *program, uint64_t own) {
    return (CuFrame){.program_id = cu_text(program), .self_units = cu_count(own)};
}

static uint64_t tries_in(CuFrame frame, uint64_t total) {
    CuTransaction transaction = {.instructions = {&frame, 1, 1}, .total_cu = cu_count(total)};
    return cu_count_search_tries(&transaction, NULL);
}

TEST(cpi_fees_are_no_tries) {
    CuFrame callees[] = {frame_of(CU_TOKEN_PROGRAM, 6000), frame_of(CU_UPGRADEABLE_LOADER, 2370)};
    CuFrame caller = frame_of(VAULT, 2 * 946 + 3 * 1500);
    caller.children = (CuFrames){callees, 2, 2};
    assert_int_equal(tries_in(caller, 14762), 3);
    caller.self_units.value--;
    assert_int_equal(tries_in(caller, 14761), 2);
    callees[0] = frame_of(CU_ASSOCIATED_TOKEN_PROGRAM, 6000);
    assert_int_equal(tries_in(caller, 14761), 6);
}

TEST(all_of_a_cut_log_may_be_tries) {
    CuFrame cut = {.program_id = cu_text(VAULT), .damage = CU_DAMAGE_TRUNCATED};
    assert_int_equal(tries_in(cut, 30000), 20);
}

static const CuProfile *the_one_profile(void *profile, const CuTransaction *transaction,
                                        const CuFrame *call) {
    (void)transaction;
    (void)call;
    return profile;
}

TEST(a_profile_shows_the_tries_unless_it_may_hide_some) {
    CuFrame call = frame_of(VAULT, 30000);
    CuTransaction transaction = {.instructions = {&call, 1, 1}};
    CuFunctionCost function = {.name = CU_TEXT("sol_try_find_program_address"), .self_units = 4500};
    CuProfile profile = {.functions = {&function, 1, 1}};
    CuProfileFinder finder = {the_one_profile, &profile};
    assert_int_equal(cu_count_search_tries(&transaction, &finder), 3);
    function.name = CU_TEXT("sol_create_program_address");
    assert_int_equal(cu_count_search_tries(&transaction, &finder), 0);
    profile.total_basis = CU_BASIS_LOWER_BOUND;
    assert_int_equal(cu_count_search_tries(&transaction, &finder), 20);
    profile.total_basis = CU_BASIS_DERIVED;
    function.name = CU_TEXT("sol_curve_validate_point");
    assert_int_equal(cu_count_search_tries(&transaction, &finder), 20);
}

TEST(a_limit_adds_its_parts) {
    assert_int_equal(cu_client_limit(1000, 0, 0).total, 1000 + 300 + 10);
    /* 16 + sqrt(256 + 64 * 12) is 48. */
    assert_int_equal(cu_client_limit(20000, 12, 0).headroom, 48 * 1500 + 200);
    assert_int_equal(cu_client_limit(20000, 12, 10).total, 101750);
}

TEST(a_limit_stops_at_the_ceiling) {
    assert_false(cu_client_limit(1000000, 0, 50).capped);
    assert_true(cu_client_limit(1390000, 0, 0).capped);
    assert_int_equal(cu_client_limit(UINT64_MAX, UINT64_MAX, 0).total, 1400000);
}

/* The negative binomial distribution. */
static double chance_of_tries(double searches, double tries) {
    return exp(lgamma(tries) - lgamma(searches) - lgamma(tries - searches + 1) - tries * log(2));
}

/* In the worst case all of the cost is tries, and the tests saw only one draw of them. */
static double risk_of(uint64_t addresses, uint64_t repeats) {
    uint64_t most = 4 * addresses + 100;
    double risk = 0;
    for (uint64_t seen = addresses; seen < most; seen++) {
        uint64_t tries = seen * repeats;
        uint64_t covered = cu_client_limit(tries * 1500, tries, 0).total / 1500 / repeats;
        for (uint64_t needed = covered + 1; needed < most; needed++)
            risk += chance_of_tries((double)addresses, (double)seen) *
                    chance_of_tries((double)addresses, (double)needed);
    }
    return risk;
}

TEST(fresh_keys_run_out_less_than_once_in_30000) {
    static const uint64_t addresses[] = {1, 2, 5, 20, 100};
    for (size_t i = 0; i < CU_LENGTH(addresses); i++) {
        assert_true(risk_of(addresses[i], 1) < 1.0 / 30000);
        assert_true(risk_of(addresses[i], 2) < 1.0 / 30000);
        assert_true(risk_of(addresses[i], 3) < 1.0 / 1000);
        assert_true(risk_of(addresses[i], 3) > 1.0 / 30000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpi_fees_are_no_tries),
        cmocka_unit_test(all_of_a_cut_log_may_be_tries),
        cmocka_unit_test(a_profile_shows_the_tries_unless_it_may_hide_some),
        cmocka_unit_test(a_limit_adds_its_parts),
        cmocka_unit_test(a_limit_stops_at_the_ceiling),
        cmocka_unit_test(fresh_keys_run_out_less_than_once_in_30000),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
