/*
 * Pairing when nothing says which test a sample is of. For each call shape in turn:
 *
 * 1. Under noise, costs that may be one test's under other keys are joined.
 * 2. The samples that moved by one common shift are paired (pairing_shift.c).
 * 3. What is left on both sides is paired by rank, or becomes a doubt (pairing_leftovers.c).
 *
 * Samples that are left on one side only then go through 2 and 3 again, across shapes.
 */
#include "base/number.h"
#include "noise.h"
#include "pairer.h"
#include "solana.h"

#include <math.h>

static int by_remainder(const void *a, const void *b) {
    return cu_order(((const CuCostSet *)a)->cu % CU_PDA_TRY_COST,
                    ((const CuCostSet *)b)->cu % CU_PDA_TRY_COST);
}

/* Updates the mean and the squared distances from it. All of `other` has one cost. */
static void join_into(CuCostSet *cost_set, const CuCostSet *other) {
    double share = (double)other->count / ((double)cost_set->count + (double)other->count);
    double distance = other->mean - cost_set->mean;
    cost_set->squares += distance * distance * (double)cost_set->count * share;
    cost_set->mean += distance * share;
    cost_set->unpaired = cost_set->count = cu_add(cost_set->count, other->count);
}

/* Joins the sets that may be one test's under other keys: alike modulo a step, and near. */
static CuCostSets join_noisy_sets(CuArena *arena, CuCostSets cost_sets) {
    CuCostSets joined = {0};
    CU_SORT(cost_sets, by_remainder);
    for (size_t first = 0, end = 0; first < cost_sets.count; first = end) {
        uint64_t highest = cost_sets.items[first].cu % CU_PDA_TRY_COST + CU_KEY_JITTER;
        while (end < cost_sets.count && cost_sets.items[end].cu % CU_PDA_TRY_COST <= highest)
            end++;
        CuCostSets alike = {cost_sets.items + first, end - first, 0};
        cu_sort_sets(alike);
        CU_EACH (const CuCostSet, cost_set, alike)
            if (cost_set > alike.items && cost_set->mean - cost_set[-1].mean <=
                                              cu_pda_chance(cu_likely_variance(cost_set->cu), 1, 1))
                join_into(&joined.items[joined.count - 1], cost_set);
            else
                *CU_APPEND(arena, joined) = *cost_set;
    }
    return joined;
}

/* Starts as if four samples had shown four searches, so that a few cannot make it small. */
static double estimate_variance(CuCostSets before, CuCostSets after) {
    double freedom = 4;
    double squares = freedom * CU_FOUR_SEARCHES;
    const CuCostSets sides[] = {before, after};
    for (size_t i = 0; i < CU_LENGTH(sides); i++)
        CU_EACH (const CuCostSet, cost_set, sides[i]) {
            squares += cost_set->squares / CU_PDA_TRY_COST / CU_PDA_TRY_COST;
            freedom += (double)cost_set->count - 1;
        }
    return fmax(squares / freedom, CU_ONE_SEARCH);
}

/* Few samples, or samples that share a key, understate the variance. */
static void allow_for_noise(CuPairer *pairer, CuCostSets before, CuCostSets after) {
    pairer->variance = estimate_variance(before, after);
    pairer->high_variance = fmax(pairer->variance, cu_likely_variance(cu_highest_set(before)));
}

/* The samples that are left over when one side of a shape has run out. */
typedef struct Strays {
    CuCostSets before;
    CuCostSets after;
} Strays;

void cu_pair_without_names(CuArena *arena, CuCostSets before, CuCostSets after, bool noisy,
                           CuPairing *pairing) {
    CuPairer pairer = {.arena = arena, .pairing = pairing};
    Strays lone = {0};   /* of shapes that only one side has */
    Strays shared = {0}; /* of shapes that both have */
    cu_start_sets(before);
    cu_start_sets(after);
    CuCounts shapes = cu_shapes_of(arena, before, after);
    CU_EACH (const uint64_t, shape, shapes) {
        CuCostSets old = cu_sets_of_shape(arena, before, *shape);
        CuCostSets new = cu_sets_of_shape(arena, after, *shape);
        Strays *strays = old.count && new.count ? &shared : &lone;
        if (noisy) {
            old = join_noisy_sets(arena, old);
            new = join_noisy_sets(arena, new);
            allow_for_noise(&pairer, old, new);
        }
        if (strays == &shared)
            cu_cancel_common_shift(&pairer, old, new);
        if (cu_unpaired_samples(old) && cu_unpaired_samples(new)) {
            cu_pair_leftovers(&pairer, old, new, true);
        } else {
            cu_append_sets(arena, &strays->before, cu_unpaired_sets(arena, old));
            cu_append_sets(arena, &strays->after, cu_unpaired_sets(arena, new));
        }
    }
    if (noisy)
        allow_for_noise(&pairer, lone.before, lone.after);
    /* A shape that went and one that came are the same code, which now makes other CPIs. */
    if (lone.before.count && lone.after.count)
        cu_cancel_common_shift(&pairer, lone.before, lone.after);
    bool shape_changed = cu_unpaired_samples(lone.before) || cu_unpaired_samples(lone.after);
    cu_append_sets(arena, &lone.before, shared.before);
    cu_append_sets(arena, &lone.after, shared.after);
    cu_pair_leftovers(&pairer, lone.before, lone.after, shape_changed);
}
