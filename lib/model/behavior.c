#include "behavior.h"

#include "base/figures.h"
#include "base/number.h"
#include "record/records.h"
#include "record/verdict.h"

static int order_counts(uint64_t a, uint64_t b) {
    return a < b ? -1 : a > b;
}

/* An account is known by its place in the instruction, since each test has its own addresses. */
static int order_groups(const CuBehavior *a, const CuBehavior *b) {
    const int orders[] = {
        cu_compare(a->instruction, b->instruction),
        order_counts(a->account_index.known, b->account_index.known),
        order_counts(a->account_index.value, b->account_index.value),
        order_counts(a->kind, b->kind),
        cu_compare(a->field, b->field),
        a->kind == CU_BEHAVIOR_OUTCOME ? cu_compare(a->after, b->after) : 0,
        order_counts(a->allowed, b->allowed),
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
        CuBehavior *group = &groups->items[low];
        memmove(group + 1, group, (groups->count - 1 - low) * sizeof *group);
        *group = *behavior;
        group->transactions = 0;
        cu_own(arena, &cu_behavior_shape, group);
    }
    groups->items[low].transactions += cu_max(behavior->transactions, 1);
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
