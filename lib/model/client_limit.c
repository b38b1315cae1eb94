#include "client_limit.h"

#include "base/number.h"
#include "base/text.h"
#include "solana.h"

#include <math.h>

/* The fee since SIMD-0339. It was 1,000 before. */
enum { LEAST_CPI_FEE = 946 };

/* Comparing and formatting keys takes a few CU more for some keys than for others. */
enum { KEY_HEADROOM_PCT = 1 };

static bool can_search(const CuFrame *frame) {
    const CuKnownProgram *known = cu_known_program(frame->program_id);
    bool is_builtin = known && known->metering != CU_METERED;
    return !is_builtin && !cu_is(frame->program_id, CU_TOKEN_PROGRAM);
}

/* Absent when the profile may hide a search, as one that tests its own hashes on the curve does. */
static CuCount traced_tries(const CuProfile *profile) {
    if (!profile || profile->total_basis == CU_BASIS_LOWER_BOUND)
        return (CuCount){0};
    uint64_t units = profile->unattributed_units;
    CU_EACH (const CuFunctionCost, function, profile->functions) {
        if (cu_is(function->name, "sol_curve_validate_point"))
            return (CuCount){0};
        if (cu_is(function->name, "sol_try_find_program_address"))
            units = cu_add(units, function->self_units);
    }
    return cu_count(units / CU_PDA_TRY_COST);
}

static uint64_t own_tries(const CuTransaction *transaction, const CuFrame *call,
                          const CuProfileFinder *finder) {
    uint64_t work = cu_subtract(call->self_units.value, call->children.count * LEAST_CPI_FEE);
    if (work < CU_PDA_TRY_COST || !can_search(call))
        return 0;
    CuCount traced =
        traced_tries(finder ? finder->find(finder->profiles, transaction, call) : NULL);
    return traced.known ? traced.value : work / CU_PDA_TRY_COST;
}

/* Absent when the log does not show some call's own cost. */
static CuCount tries_in(const CuTransaction *transaction, const CuFrames *calls,
                        const CuProfileFinder *finder) {
    uint64_t tries = 0;
    CU_EACH (const CuFrame, call, *calls) {
        CuCount beneath = tries_in(transaction, &call->children, finder);
        if (!beneath.known || call->damage || (!call->self_units.known && can_search(call)))
            return (CuCount){0};
        tries = cu_add(cu_add(tries, beneath.value), own_tries(transaction, call, finder));
    }
    return cu_count(tries);
}

uint64_t cu_count_search_tries(const CuTransaction *transaction, const CuProfileFinder *finder) {
    CuCount tries = tries_in(transaction, &transaction->instructions, finder);
    if (tries.known && !transaction->unseen)
        return tries.value;
    return transaction->total_cu.value / CU_PDA_TRY_COST;
}

/*
 * A try is a fair coin, and a search ends at its first head. So the tries of two sets of keys
 * differ with a mean of 0, and a variance that is about their sum. It is common for two
 * instructions to search for one address, which doubles that variance. This gives the difference
 * that is four standard deviations: it solves more = 4 * sqrt(repeats * (tries + (tries + more))).
 */
static uint64_t further_tries(uint64_t tries) {
    double repeats = (double)cu_min(tries, 2);
    return cu_round(
        ceil(8 * repeats + sqrt(64 * repeats * repeats + 32 * repeats * (double)tries)));
}

uint64_t cu_add_margin(uint64_t units, double margin_pct) {
    const double rounding_error = 1e-9;
    return cu_min(cu_round(ceil((double)units * (100 + margin_pct) / 100 - rounding_error)),
                  CU_MAX_COMPUTE_LIMIT);
}

CuClientLimit cu_client_limit(uint64_t measured_cu, uint64_t tries, double margin_pct) {
    uint64_t for_searches = cu_multiply(further_tries(tries), CU_PDA_TRY_COST);
    uint64_t for_keys = cu_round(ceil((double)measured_cu * KEY_HEADROOM_PCT / 100));
    uint64_t headroom = cu_add(for_searches, for_keys);
    uint64_t needed = cu_add(cu_add(measured_cu, CU_CLIENT_BUDGET_INSTRUCTIONS_CU), headroom);
    return (CuClientLimit){.headroom = headroom,
                           .total = cu_add_margin(needed, margin_pct),
                           .capped = needed > CU_MAX_COMPUTE_LIMIT};
}

uint64_t cu_worst_case_limit(uint64_t cost) {
    return cu_client_limit(cost, cost / CU_PDA_TRY_COST, 0).total;
}
