#include "client_limit.h"

#include "base/number.h"
#include "demand.h"
#include "search_room.h"
#include "solana.h"

#include <math.h>

uint64_t cu_add_margin(uint64_t units, double margin_pct) {
    const double rounding_error = 1e-9;
    return cu_min(cu_round(ceil((double)units * (100 + margin_pct) / 100 - rounding_error)),
                  CU_MAX_COMPUTE_LIMIT);
}

/*
 * Comparing and formatting keys takes a few CU more for some keys than for others. That gets 1%,
 * of which up to half gives way if it keeps a transaction with no search within 5% of its cost.
 */
static uint64_t headroom_of(CuDemand demand, uint64_t budget) {
    uint64_t base = demand.base_cu.value;
    uint64_t for_keys = cu_add(base, 99) / 100;
    uint64_t within_5_pct = cu_subtract(base / 20, budget);
    if (!demand.search_cu && 2 * within_5_pct >= for_keys)
        for_keys = cu_min(for_keys, within_5_pct);
    return cu_add(demand.search_cu, for_keys);
}

CuClientLimit cu_client_limit(CuDemand demand, bool is_version_1, double margin_pct) {
    enum { LIMIT_AND_PRICE = 2 };
    CuClientLimit limit = {.heap_cost = cu_multiply(demand.calls, cu_heap_cost(demand.heap_bytes))};
    /* That instruction is optional, and not worth more than all the transaction's own work. */
    limit.sets_data_size =
        !is_version_1 && demand.data_bytes && demand.base_cu.value >= CU_BUDGET_INSTRUCTION_COST;
    uint64_t advised = 0;
    if (!is_version_1)
        advised =
            LIMIT_AND_PRICE + (limit.sets_data_size ? 1U : 0U) + (demand.heap_bytes ? 1U : 0U);
    limit.budget = cu_multiply(cu_max(advised, demand.budget_calls), CU_BUDGET_INSTRUCTION_COST);
    limit.headroom = headroom_of(demand, limit.budget);
    uint64_t needed =
        cu_add(cu_add(demand.base_cu.value, limit.heap_cost), cu_add(limit.budget, limit.headroom));
    limit.total = cu_add_margin(needed, margin_pct);
    limit.capped = needed > CU_MAX_COMPUTE_LIMIT;
    return limit;
}

uint64_t cu_instruction_limit(CuDemand demand, double margin_pct) {
    return cu_add_margin(cu_add(demand.base_cu.value, headroom_of(demand, 0)), margin_pct);
}

uint64_t cu_worst_case_limit(uint64_t cost) {
    CuDemand demand = {.base_cu = cu_count(cost),
                       .search_cu = cu_room_for_unknown_work(cost, CU_USUAL_REPEATS)};
    return cu_client_limit(demand, false, 0).total;
}
