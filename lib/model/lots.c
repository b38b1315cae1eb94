#include "lots.h"

#include "base/number.h"
#include "noise.h"

void cu_start_lots(CuLots lots) {
    CU_EACH (CuLot, lot, lots) {
        lot->mean = (double)lot->cu;
        lot->unpaired = lot->count;
    }
}

CuLots cu_unpaired_lots(CuArena *arena, CuLots lots) {
    CuLots left = {0};
    CU_EACH (const CuLot, lot, lots)
        if (lot->unpaired)
            *CU_APPEND(arena, left) = *lot;
    return left;
}

CuLots cu_lots_of_shape(CuArena *arena, CuLots lots, uint64_t shape) {
    CuLots alike = {0};
    CU_EACH (const CuLot, lot, lots)
        if (lot->shape == shape)
            *CU_APPEND(arena, alike) = *lot;
    return alike;
}

uint64_t cu_unpaired_samples(CuLots lots) {
    uint64_t samples = 0;
    CU_EACH (const CuLot, lot, lots)
        samples = cu_add(samples, lot->unpaired);
    return samples;
}

uint64_t cu_highest_lot(CuLots lots) {
    uint64_t highest = 0;
    CU_EACH (const CuLot, lot, lots)
        highest = cu_max(highest, lot->cu);
    return highest;
}

static int by_value(const void *a, const void *b) {
    return cu_order(*(const uint64_t *)a, *(const uint64_t *)b);
}

CuCounts cu_shapes_of(CuArena *arena, CuLots before, CuLots after) {
    CuCounts shapes = {0};
    CU_EACH (const CuLot, lot, before)
        *CU_APPEND(arena, shapes) = lot->shape;
    CU_EACH (const CuLot, lot, after)
        *CU_APPEND(arena, shapes) = lot->shape;
    CU_SORT(shapes, by_value);
    size_t kept = 0;
    CU_EACH (const uint64_t, shape, shapes)
        if (!kept || shapes.items[kept - 1] != *shape)
            shapes.items[kept++] = *shape;
    shapes.count = kept;
    return shapes;
}

void cu_append_lots(CuArena *arena, CuLots *lots, CuLots more) {
    CU_EACH (const CuLot, lot, more)
        *CU_APPEND(arena, *lots) = *lot;
}

/* Ties are broken to the end, since each C library's qsort leaves them in an order of its own. */
static int by_mean(const void *a, const void *b) {
    const CuLot *first = a;
    const CuLot *second = b;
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

void cu_sort_lots(CuLots lots) {
    CU_SORT(lots, by_mean);
}

/* A shape is made of addresses, so it also changes when a callee only gets a new program id. */
bool cu_make_same_calls(const CuLot *before, const CuLot *after) {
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

CuCostPair cu_pair_of(const CuLot *before, const CuLot *after, double variance) {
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

uint64_t cu_take_samples(CuLot *before, CuLot *after) {
    uint64_t taken = cu_min(before->unpaired, after->unpaired);
    before->unpaired -= taken;
    after->unpaired -= taken;
    return taken;
}

CuCostPairs cu_pair_in_order(CuArena *arena, CuLots before, CuLots after, double variance) {
    CuCostPairs pairs = {0};
    for (size_t i = 0, j = 0; i < before.count && j < after.count;) {
        CuLot *old = &before.items[i];
        CuLot *new = &after.items[j];
        if (cu_take_samples(old, new))
            *CU_APPEND(arena, pairs) = cu_pair_of(old, new, variance);
        if (!old->unpaired)
            i++;
        if (!new->unpaired)
            j++;
    }
    return pairs;
}
