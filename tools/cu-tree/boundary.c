#include "boundary.h"

#include "base/number.h"

enum { MAX_HEAP_COST = 56, ROUND_LIMIT = 1000 };

/* What each instruction adds to the limit of a transaction that sets none (SIMD-0170). */
enum { DEFAULT_LIMIT = 200000, DEFAULT_BUILTIN_LIMIT = 3000 };

static inline bool is_compute_budget(const CuFrame *frame) {
    return cu_is(frame->program_id, CU_COMPUTE_BUDGET_PROGRAM);
}

CuLink cu_link_to(const CuFrame *instructions, size_t index) {
    CuLink link = {.first_builtin = index};
    uint64_t between = 0;
    bool exact = true;
    for (; link.first_builtin && !cu_has_consumed_line(&instructions[link.first_builtin - 1]);
         link.first_builtin--) {
        between = cu_add(between, instructions[link.first_builtin - 1].units_consumed.value);
        exact &= instructions[link.first_builtin - 1].basis == CU_BASIS_DERIVED;
    }
    if (!(link.has_previous = link.first_builtin > 0))
        return link;
    const CuFrame *previous = &instructions[link.first_builtin - 1];
    int64_t spent =
        cu_change(instructions[index].remaining.value,
                  cu_subtract(previous->remaining.value, previous->units_consumed.value));
    int64_t extra = spent < 0 ? -1 : cu_change(between, (uint64_t)spent);
    link.builtins_are_free = spent == 0 && between > 0;
    if (exact && extra > 0 && extra <= MAX_HEAP_COST && extra % CU_HEAP_PAGE_COST == 0)
        link.heap_cost = (uint64_t)extra;
    link.holds = extra == 0 || link.builtins_are_free || link.heap_cost || (!exact && extra > 0);
    return link;
}

size_t cu_find_boundary(const CuFrames *instructions) {
    const CuFrame *frames = instructions->items;
    size_t last = instructions->count - 1;
    CuLink link = cu_link_to(frames, last);
    if (!link.has_previous || link.holds)
        return 0;
    /*
     * The builtins between may be of either side. Compute Budget instructions mostly lead, and
     * limits are mostly round.
     */
    size_t budget = last;
    while (budget > link.first_builtin && !is_compute_budget(&frames[budget - 1]))
        budget--;
    bool has_budget = budget > link.first_builtin;
    uint64_t limit = frames[last].remaining.value;
    for (size_t start = last; start >= link.first_builtin; start--) {
        if ((!has_budget || start < budget) && limit % ROUND_LIMIT == 0)
            return start;
        limit += frames[start - 1].units_consumed.value;
    }
    while (budget > link.first_builtin && is_compute_budget(&frames[budget - 1]))
        budget--;
    return has_budget ? budget : last;
}

/* Whether the limit is the default for just these instructions, which so belong together. */
static bool is_default_limit(const CuFrames *instructions, uint64_t limit) {
    uint64_t today = 0;
    uint64_t formerly = 0;
    CU_EACH (const CuFrame, frame, *instructions) {
        today += cu_has_consumed_line(frame) ? DEFAULT_LIMIT : DEFAULT_BUILTIN_LIMIT;
        formerly += DEFAULT_LIMIT;
        if (is_compute_budget(frame))
            formerly += CU_MAX_COMPUTE_LIMIT; /* with these, the old default is not known */
    }
    return limit < CU_MAX_COMPUTE_LIMIT && (limit == today || limit == formerly);
}

/* What the builtins before the first metered instruction cost, unless a round limit has them. */
static uint64_t uncertain_start(const CuTransaction *transaction) {
    uint64_t limit = transaction->requested_limit.value;
    if (limit % ROUND_LIMIT == 0)
        return 0;
    uint64_t units = 0;
    bool has_rival = transaction->boundary_inferred;
    CU_EACH (const CuFrame, frame, transaction->instructions) {
        if (cu_has_consumed_line(frame))
            break;
        units += frame->units_consumed.value;
        has_rival |= (limit - units) % ROUND_LIMIT == 0;
    }
    return has_rival ? units : 0;
}

/* No later figure tells whether the builtins after the last metered instruction ran with it. */
static uint64_t uncertain_end(const CuTransaction *transaction) {
    const CuFrames *instructions = &transaction->instructions;
    uint64_t units = 0;
    for (size_t i = instructions->count;
         i > 1 && !cu_has_consumed_line(&instructions->items[i - 1]); i--)
        units = cu_add(units, instructions->items[i - 1].units_consumed.value);
    return units && !is_default_limit(instructions, transaction->requested_limit.value) ? units : 0;
}

void cu_doubt_edges(CuTransaction *transaction) {
    transaction->uncertain_cu = uncertain_start(transaction);
    if (transaction->uncertain_cu)
        transaction->requested_limit = (CuCount){0};
    if (transaction->boundary_inferred || transaction->uncertain_cu)
        transaction->uncertain_cu = cu_add(transaction->uncertain_cu, uncertain_end(transaction));
}
