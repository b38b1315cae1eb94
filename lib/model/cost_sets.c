#include "cost_sets.h"

#include "base/number.h"
#include "noise.h"

void cu_start_sets(CuCostSets cost_sets) {
    CU_EACH (CuCostSet, cost_set, cost_sets) {
        cost_set->mean = (double)cost_set->cu;
        cost_set->unpaired = cost_set->count;
    }
}

CuCostSets cu_unpaired_sets(CuArena *arena, CuCostSets cost_sets) {
    CuCostSets left = {0};
    CU_EACH (const CuCostSet, cost_set, cost_sets)
        if (cost_set->unpaired)
            *CU_APPEND(arena, left) = *cost_set;
    return left;
}

CuCostSets cu_sets_of_shape(CuArena *arena, CuCostSets cost_sets, uint64_t shape) {
    CuCostSets alike = {0};
    CU_EACH (const CuCostSet, cost_set, cost_sets)
        if (cost_set->shape == shape)
            *CU_APPEND(arena, alike) = *cost_set;
    return alike;
}

uint64_t cu_unpaired_samples(CuCostSets cost_sets) {
    uint64_t samples = 0;
    CU_EACH (const CuCostSet, cost_set, cost_sets)
        samples = cu_add(samples, cost_set->unpaired);
    return samples;
}

uint64_t cu_highest_set(CuCostSets cost_sets) {
    uint64_t highest = 0;
    CU_EACH (const CuCostSet, cost_set, cost_sets)
        highest = cu_max(highest, cost_set->cu);
    return highest;
}

static int by_value(const void *a, const void *b) {
    return cu_order(*(const uint64_t *)a, *(const uint64_t *)b);
}

CuCounts cu_shapes_of(CuArena *arena, CuCostSets before, CuCostSets after) {
    CuCounts shapes = {0};
    CU_EACH (const CuCostSet, cost_set, before)
        *CU_APPEND(arena, shapes) = cost_set->shape;
    CU_EACH (const CuCostSet, cost_set, after)
        *CU_APPEND(arena, shapes) = cost_set->shape;
    CU_SORT(shapes, by_value);
    size_t kept = 0;
    CU_EACH (const uint64_t, shape, shapes)
        if (!kept || shapes.items[kept - 1] != *shape)
            shapes.items[kept++] = *shape;
    shapes.count = kept;
    return shapes;
}

void cu_append_sets(CuArena *arena, CuCostSets *cost_sets, CuCostSets more) {
    CU_EACH (const CuCostSet, cost_set, more)
        *CU_APPEND(arena, *cost_sets) = *cost_set;
}

/* Ties are broken to the end, since each C library's qsort leaves them in an order of its own. */
static int by_mean(const void *a, const void *b) {
    const CuCostSet *first = a;
    const CuCostSet *second = b;
    if (first->mean != second->mean)
        return first->mean < second->mean ? -1 : 1;
    if (first->cu != second->cu)
        return cu_order(first->cu, second->cu);
    if (first->shape != second->shape)
        return cu_order(first->shape, second->shape);
    if (first->set && second->set && first->set->cu != second->set->cu)
        return cu_order(first->set->cu, second->set->cu);
    if (first->set && second->set && first->set->called_cu != second->set->called_cu)
        return cu_order(first->set->called_cu, second->set->called_cu);
    return cu_order(first->count, second->count);
}

void cu_sort_sets(CuCostSets cost_sets) {
    CU_SORT(cost_sets, by_mean);
}

/* A shape is made of addresses, so it also changes when a callee only gets a new program id. */
bool cu_make_same_calls(const CuCostSet *before, const CuCostSet *after) {
    if (before->shape == after->shape)
        return true;
    const CuSampleSet *old = before->set;
    const CuSampleSet *new = after->set;
    if (!old || !new)
        return false;
    if (old->units.count && new->units.count)
        return old->units.count == new->units.count;
    return cu_magnitude(cu_change(old->called_cu, new->called_cu)) <= CU_SMALL_CHANGE;
}

CuCostPair cu_pair_of(const CuCostSet *before, const CuCostSet *after, double variance) {
    CuCostPair pair = {
        .before = *before, .after = *after, .change = cu_change(before->cu, after->cu)};
    if (variance == 0 || !cu_make_same_calls(before, after))
        return pair;
    int64_t of_lowest = pair.change;
    pair.change = cu_change_through_noise(
        of_lowest, after->mean - before->mean,
        cu_pda_chance(variance, (double)before->count, (double)after->count));
    /* The code changed. Searches only add, so the lowest of as many samples is evidence as well. */
    if (cu_magnitude(pair.change) > CU_SMALL_CHANGE && before->count == after->count &&
        of_lowest > pair.change)
        pair.change = of_lowest;
    return pair;
}

uint64_t cu_take_samples(CuCostSet *before, CuCostSet *after) {
    uint64_t taken = cu_min(before->unpaired, after->unpaired);
    before->unpaired -= taken;
    after->unpaired -= taken;
    return taken;
}

CuCostPairs cu_pair_in_order(CuArena *arena, CuCostSets before, CuCostSets after, double variance) {
    CuCostPairs pairs = {0};
    for (size_t i = 0, j = 0; i < before.count && j < after.count;) {
        CuCostSet *old = &before.items[i];
        CuCostSet *new = &after.items[j];
        if (cu_take_samples(old, new))
            *CU_APPEND(arena, pairs) = cu_pair_of(old, new, variance);
        if (!old->unpaired)
            i++;
        if (!new->unpaired)
            j++;
    }
    return pairs;
}
