#include "function_costs.h"

#include "base/number.h"

typedef struct Join {
    CuArena *arena;
    const CuProfiles *profiles;
    CuText scenario;
    const CuProfile *first;
    CuCosts costs;
} Join;

static void sum_by_path(CuCosts *costs) {
    CU_SORT(*costs, cu_order_by_name);
    size_t kept = 0;
    CU_EACH (const CuCost, cost, *costs) {
        CuCost *last = kept ? &costs->items[kept - 1] : NULL;
        if (last && cu_equal(last->path, cost->path))
            last->units = cu_add(last->units, cost->units);
        else
            costs->items[kept++] = *cost;
    }
    costs->count = kept;
}

/* Removes and returns the last name of a stack. */
static CuText pop(CuText *stack) {
    size_t start = stack->length;
    while (start && stack->data[start - 1] != ';')
        start--;
    CuText name = cu_after(*stack, start);
    stack->length = start ? start - 1 : 0;
    return name;
}

/* A syscall goes by its caller, since that is the code to look at when it grows. */
static CuCosts costs_of(CuArena *arena, const CuProfile *profile) {
    CuTexts syscalls = {0};
    CU_EACH (const CuFunctionCost, function, profile->functions)
        if (function->syscall)
            *CU_APPEND(arena, syscalls) = function->name;
    CuCosts costs = {0};
    CU_EACH (const CuStackCost, stack, profile->stacks) {
        CuText callers = stack->stack;
        CuText name = pop(&callers);
        if (cu_texts_contain(&syscalls, name))
            name = cu_join(arena, cu_join(arena, pop(&callers), CU_TEXT(" > ")), name);
        *CU_APPEND(arena, costs) = (CuCost){name, stack->units};
    }
    sum_by_path(&costs);
    return costs;
}

static bool agree(const CuCosts *a, const CuCosts *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->items[i].units != b->items[i].units || !cu_equal(a->items[i].path, b->items[i].path))
            return false;
    return a->count == b->count;
}

/* 0 for a profile that is not of this frame. */
static int fitness(const Join *join, const CuProfile *profile, const CuFrame *frame) {
    if (!cu_equal(profile->program_id, frame->program_id) || !frame->self_units.known ||
        profile->total_units != frame->self_units.value)
        return 0;
    return !profile->scenario.length ? 1 : cu_equal(profile->scenario, join->scenario) ? 2 : 0;
}

static bool add_frame(Join *join, const CuFrame *frame) {
    bool traced = false;
    int best = 0;
    CU_EACH (const CuProfile, profile, *join->profiles) {
        traced |= cu_equal(profile->program_id, frame->program_id);
        best = fitness(join, profile, frame) > best ? fitness(join, profile, frame) : best;
    }
    const CuProfile *chosen = NULL;
    CuCosts costs = {0};
    CU_EACH (const CuProfile, profile, *join->profiles) {
        if (!best || fitness(join, profile, frame) != best)
            continue;
        CuCosts these = costs_of(join->arena, profile);
        if (chosen && !agree(&costs, &these))
            return false;
        chosen = profile;
        costs = these;
    }
    if (!chosen)
        return !traced;
    join->first = join->first ? join->first : chosen;
    CU_EACH (CuCost, cost, costs) {
        if (!cu_equal(chosen->program, join->first->program))
            cost->path =
                cu_format(join->arena, "%.*s: %.*s", CU_SHOW(chosen->program), CU_SHOW(cost->path));
        *CU_APPEND(join->arena, join->costs) = *cost;
    }
    return true;
}

static bool add_frames(Join *join, const CuFrames *frames) {
    CU_EACH (const CuFrame, frame, *frames)
        if (!add_frame(join, frame) || !add_frames(join, &frame->children))
            return false;
    return true;
}

CuCosts cu_function_costs(CuArena *arena, const CuProfiles *profiles, CuText scenario,
                          const CuTransaction *sample) {
    Join join = {.arena = arena, .profiles = profiles, .scenario = scenario};
    if (!profiles->count || !add_frames(&join, &sample->instructions))
        return (CuCosts){0};
    sum_by_path(&join.costs);
    return join.costs;
}
