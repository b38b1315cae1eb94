#include "blocked.h"

#include "model/solana.h"

/* Without its message, a transaction is taken to have had more than Compute Budget instructions. */
bool cu_is_blocked(const CuTransaction *transaction) {
    const CuFrames *frames = &transaction->instructions;
    return transaction->status == CU_OUTCOME_FAILED && !transaction->unseen &&
           (transaction->unrun_instructions || !frames->count ||
            cu_is(frames->items[frames->count - 1].program_id, CU_COMPUTE_BUDGET_PROGRAM));
}

/* A failure that no row shows says more. */
static bool comes_first(const CuBlockedTest *test, const CuBlockedTest *other) {
    if (test->in_row != other->in_row)
        return other->in_row;
    return cu_compare(test->error, other->error) < 0;
}

void cu_add_blocked_test(CuArena *arena, CuBlockedTable *table, const CuBlockedTest *test) {
    CuBlockedTest *known = cu_map_get(&table->by_test, test->name);
    if (known && !comes_first(test, known))
        return;
    if (!known) {
        known = CU_NEW(arena, CuBlockedTest);
        known->name = cu_copy(arena, test->name);
        cu_map_put(&table->by_test, known->name, known);
    }
    known->error = cu_copy(arena, test->error);
    known->in_row = test->in_row;
}

CuBlockedTests cu_list_blocked_tests(CuArena *arena, const CuBlockedTable *table) {
    CuBlockedTests tests = {0};
    for (size_t i = 0; i < table->by_test.capacity; i++)
        if (table->by_test.slots[i].value)
            *CU_APPEND(arena, tests) = *(const CuBlockedTest *)table->by_test.slots[i].value;
    CU_SORT(tests, cu_order_by_name);
    return tests;
}
