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

/* Absent when the log does not show some frame's own cost. */
static CuCount most_tries_in(const CuFrames *frames) {
    uint64_t tries = 0;
    CU_EACH (const CuFrame, frame, *frames) {
        CuCount beneath = most_tries_in(&frame->children);
        if (!beneath.known || frame->damage || (can_search(frame) && !frame->self_units.known))
            return (CuCount){0};
        tries = cu_add(tries, beneath.value);
        uint64_t work = cu_subtract(frame->self_units.value, frame->children.count * LEAST_CPI_FEE);
        if (can_search(frame))
            tries = cu_add(tries, work / CU_PDA_TRY_COST);
    }
    return cu_count(tries);
}

uint64_t cu_most_search_tries(const CuTransaction *transaction) {
    CuCount tries = most_tries_in(&transaction->instructions);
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
