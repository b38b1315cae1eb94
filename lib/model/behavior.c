#include "behavior.h"

#include "base/figures.h"
#include "base/number.h"
#include "record/records.h"
#include "record/verdict.h"

enum { NAMED_TESTS = 3 };

/* An account is known by its place in the instruction, since each test has its own addresses. */
static int order_groups(const CuBehavior *a, const CuBehavior *b) {
    const int orders[] = {
        cu_compare(a->instruction, b->instruction),
        cu_order(a->account_index.known, b->account_index.known),
        cu_order(a->account_index.value, b->account_index.value),
        cu_order(a->kind, b->kind),
        cu_compare(a->field, b->field),
        a->kind == CU_BEHAVIOR_OUTCOME ? cu_compare(a->after, b->after) : 0,
        cu_order(a->allowed, b->allowed),
    };
    for (size_t i = 0; i < CU_LENGTH(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

void cu_group_behavior(CuArena *arena, CuBehaviors *groups, const CuBehavior *behavior) {
    size_t low = 0;
    for (size_t high = groups->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (order_groups(&groups->items[middle], behavior) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == groups->count || order_groups(&groups->items[low], behavior) != 0) {
        CU_APPEND(arena, *groups);
        CuBehavior *added = &groups->items[low];
        memmove(added + 1, added, (groups->count - 1 - low) * sizeof *added);
        *added = *behavior;
        added->transactions = 0;
        cu_own(arena, &cu_behavior_schema, added);
    }
    CuBehavior *group = &groups->items[low];
    group->transactions += cu_max(behavior->transactions, 1);
    if (group->other_tests.count < NAMED_TESTS && !cu_equal(group->test, behavior->test) &&
        !cu_texts_contain(&group->other_tests, behavior->test))
        *CU_APPEND(arena, group->other_tests) = cu_copy(arena, behavior->test);
}

void cu_judge_behavior(CuArena *arena, const CuBehaviors *groups, CuVerdicts *verdicts) {
    uint64_t instructions = 0;
    const CuBehavior *last = NULL;
    CU_EACH (const CuBehavior, group, *groups) {
        if (group->allowed)
            continue;
        instructions += !last || !cu_equal(last->instruction, group->instruction);
        last = group;
    }
    if (instructions)
        cu_add_verdict(arena, verdicts, CU_EXIT_POLICY,
                       cu_format(arena,
                                 "the behaviour of %s instruction%s changed; if that is meant, "
                                 "pass --allow-behavior-change",
                                 cu_grouped(instructions).text, cu_plural(instructions)));
}
