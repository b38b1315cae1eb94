#include "blame.h"

#include "base/map.h"
#include "base/number.h"
#include "function_costs.h"
#include "labels.h"
#include "model/costs.h"
#include "model/histogram.h"
#include "model/solana.h"

static const CuBaselineSample *kept_sample(const CuBaselineEntry *entry, uint64_t cu,
                                           const CuSampleSet *set) {
    CU_EACH (const CuBaselineSample, sample, entry->samples)
        if (sample->cu == cu && (!set || sample->shape == set->shape))
            return sample;
    return NULL;
}

static CuCosts name_units(CuArena *arena, const CuTexts *names, const uint64_t *units) {
    CuCosts costs = {0};
    for (size_t i = 0; i < names->count; i++)
        *CU_APPEND(arena, costs) = (CuCost){names->items[i], units[i]};
    return costs;
}

/* NULL when the entry does not say where this sample's CU went. */
static const CuBaselineSample *find_sample(CuArena *arena, const CuBaselineEntry *entry,
                                           uint64_t cu, const CuSampleSet *set) {
    const CuBaselineSample *kept = kept_sample(entry, cu, set);
    const CuLegend *legend = set ? cu_find_legend(&entry->roster, set->legend) : NULL;
    if (!legend || !set->units.count ||
        set->units.count != legend->paths.count + legend->stretches.count)
        return kept;
    CuBaselineSample *sample = CU_NEW(arena, CuBaselineSample);
    *sample = (CuBaselineSample){
        .cu = cu,
        .own_cu = cu_count(cu_subtract(cu, set->called_cu)),
        .paths = name_units(arena, &legend->paths, set->units.items),
        .stretches = name_units(arena, &legend->stretches, set->units.items + legend->paths.count),
        .functions = kept ? kept->functions : (CuCosts){0},
        .profiles = set->profiles};
    return sample;
}

static int largest_first(const void *a, const void *b) {
    const CuBlame *first = a;
    const CuBlame *second = b;
    int order = cu_order(cu_magnitude(second->delta_units), cu_magnitude(first->delta_units));
    if (order)
        return order;
    if (first->delta_units != second->delta_units)
        return first->delta_units > 0 ? -1 : 1;
    return cu_compare(first->path, second->path);
}

static CuBlame *row_for(CuArena *arena, CuMap *rows, CuText path) {
    CuBlame *row = cu_map_get(rows, path);
    if (!row) {
        row = CU_NEW(arena, CuBlame);
        row->path = path;
        cu_map_put(rows, path, row);
    }
    return row;
}

/* Joins each row that is gone to a new one, if that is the only one that it can have become. */
static void follow_names(const CuMap *rows) {
    for (size_t i = 0; i < rows->capacity; i++) {
        CuBlame *gone = rows->slots[i].value;
        CuBlame *heir = NULL;
        size_t heirs = 0;
        for (size_t j = 0; gone && !gone->current_units.known && j < rows->capacity; j++) {
            CuBlame *row = rows->slots[j].value;
            if (row && row->current_units.known && !row->baseline_units.known &&
                cu_is_former_path(gone->path, row->path)) {
                heir = row;
                heirs++;
            }
        }
        if (heirs == 1) {
            heir->baseline_units = gone->baseline_units;
            gone->baseline_units = (CuCount){0};
        }
    }
}

/* With `noisy`, a row that moved only by whole steps is left out. */
static CuBlames changed_rows(CuArena *arena, const CuPairs *renamings, const CuCosts *before,
                             const CuCosts *after, bool noisy) {
    CuMap rows = {0};
    CU_EACH (const CuCost, cost, *before) {
        CuBlame *row = row_for(arena, &rows, cu_relabel(arena, renamings, cost->path));
        row->baseline_units = cu_count(cu_add(row->baseline_units.value, cost->units));
    }
    CU_EACH (const CuCost, cost, *after)
        row_for(arena, &rows, cost->path)->current_units = cu_count(cost->units);
    follow_names(&rows);
    CuBlames changed = {0};
    for (size_t i = 0; i < rows.capacity; i++) {
        CuBlame *row = rows.slots[i].value;
        if (!row)
            continue;
        row->delta_units = cu_change(row->baseline_units.value, row->current_units.value);
        if (row->delta_units && !(noisy && row->delta_units % CU_PDA_TRY_COST == 0))
            *CU_APPEND(arena, changed) = *row;
    }
    cu_map_free(&rows);
    CU_SORT(changed, largest_first);
    return changed;
}

static void blame_functions(CuArena *arena, const CuSides *sides, const CuBaselineSample *before,
                            const CuBaselineSample *after, CuComparison *comparison) {
    CuCodePair pair = {&sides->baseline->profiles, &before->profiles, sides->new_profiles,
                       &after->profiles, &before->functions};
    CuTexts unwanted_notes = {0};
    cu_blame_code(arena, &pair, &comparison->functions, &comparison->code,
                  comparison->delta_units > 0 ? &comparison->notes : &unwanted_notes);
}

/* What other keys added to each call path. Empty unless luck is all of the pair's noise. */
static CuBlames changes_of_luck(CuArena *arena, const CuSides *sides, const CuPairs *renamings,
                                const CuSamplePair *pair) {
    const CuSampleSet *sets[] = {pair->old_set, pair->new_set};
    const CuRoster *rosters[] = {&sides->old->roster, &sides->new->roster};
    CuCosts luck[2] = {0};
    for (size_t i = 0; i < CU_LENGTH(sets); i++) {
        const CuLegend *legend = sets[i] ? cu_find_legend(rosters[i], sets[i]->legend) : NULL;
        if (!legend || !sets[i]->luck.known)
            return (CuBlames){0};
        if (sets[i]->path_luck.count == legend->paths.count)
            luck[i] = name_units(arena, &legend->paths, sets[i]->path_luck.items);
    }
    if (cu_change(sets[0]->luck.value, sets[1]->luck.value) != pair->noise)
        return (CuBlames){0};
    return changed_rows(arena, renamings, &luck[0], &luck[1], false);
}

/* Nothing says in which scope of a frame its searches were, so its scopes count as the frame. */
static CuCosts without_lucky_scopes(CuArena *arena, const CuPairs *renamings, const CuCosts *paths,
                                    const CuBlames *luck) {
    CuCosts costs = {0};
    CU_EACH (const CuCost, cost, *paths) {
        CuText path = cu_relabel(arena, renamings, cost->path);
        const char *scope = cu_find(path, CU_TEXT(CU_PATH_SEPARATOR "["));
        CU_EACH (const CuBlame, lucky, *luck)
            if (scope && cu_equal(lucky->path, cu_span(path.data, scope)))
                path = lucky->path;
        *CU_APPEND(arena, costs) = (CuCost){path, cost->units};
    }
    cu_sum_by_path(&costs);
    return costs;
}

static uint64_t units_at(const CuCosts *costs, CuText path) {
    CU_EACH (const CuCost, cost, *costs)
        if (cu_equal(cost->path, path))
            return cost->units;
    return 0;
}

/* Each row keeps what was charged, and its change loses the luck. */
static CuBlames rows_without_luck(CuArena *arena, const CuPairs *renamings, const CuCosts *before,
                                  const CuCosts *after, const CuBlames *luck) {
    const CuPairs none = {0};
    CuCosts old = without_lucky_scopes(arena, renamings, before, luck);
    CuCosts new = without_lucky_scopes(arena, &none, after, luck);
    CuBlames rows = changed_rows(arena, &none, &old, &new, false);
    CU_EACH (const CuBlame, lucky, *luck) {
        size_t at = 0;
        while (at < rows.count && !cu_equal(rows.items[at].path, lucky->path))
            at++;
        CuCount units = cu_count(units_at(&new, lucky->path));
        if (at == rows.count)
            *CU_APPEND(arena, rows) = (CuBlame){lucky->path, 0, units, units};
        rows.items[at].delta_units =
            (int64_t)((uint64_t)rows.items[at].delta_units - (uint64_t)lucky->delta_units);
    }
    CuBlames changed = {0};
    CU_EACH (const CuBlame, row, rows)
        if (row->delta_units)
            *CU_APPEND(arena, changed) = *row;
    return changed;
}

static uint64_t own_without_luck(const CuSampleSet *set) {
    return cu_subtract(cu_subtract(set->cu, set->called_cu),
                       cu_subtract(set->luck.value, set->called_luck));
}

static void blame_samples(CuArena *arena, const CuSides *sides, const CuSamplePair *pair,
                          const CuBaselineSample *before, const CuBaselineSample *after,
                          CuComparison *comparison) {
    CuPairs renamings = cu_find_relabelling(arena, sides->old, sides->new);
    CuBlames luck = changes_of_luck(arena, sides, &renamings, pair);
    /* Stretches and functions hold the tries too, and do not say how many. */
    if (luck.count) {
        comparison->blame =
            rows_without_luck(arena, &renamings, &before->paths, &after->paths, &luck);
        comparison->own_delta_units = cu_real(
            (double)cu_change(own_without_luck(pair->old_set), own_without_luck(pair->new_set)));
        return;
    }
    bool noisy = pair->noise != 0;
    comparison->blame = changed_rows(arena, &renamings, &before->paths, &after->paths, noisy);
    if (before->stretches.count && after->stretches.count)
        comparison->stretches =
            changed_rows(arena, &renamings, &before->stretches, &after->stretches, noisy);
    if (before->own_cu.known && after->own_cu.known && !noisy)
        comparison->own_delta_units =
            cu_real((double)cu_change(before->own_cu.value, after->own_cu.value));
    blame_functions(arena, sides, before, after, comparison);
}

/* Adds a row of this name for whatever the others leave of the change. */
static void add_up(CuArena *arena, CuText name, CuComparison *comparison) {
    uint64_t remainder = (uint64_t)comparison->delta_units;
    CU_EACH (const CuBlame, row, comparison->blame)
        remainder -= (uint64_t)row->delta_units;
    if (remainder)
        *CU_APPEND(arena, comparison->blame) =
            (CuBlame){.path = name, .delta_units = (int64_t)remainder};
    CU_SORT(comparison->blame, largest_first);
}

void cu_blame(CuArena *arena, const CuSides *sides, const CuSamplePair *pair,
              CuComparison *comparison) {
    comparison->baseline_units = pair->before;
    comparison->current_units = pair->after;
    comparison->noise_units = pair->noise;
    comparison->delta_units =
        (int64_t)((uint64_t)cu_change(pair->before, pair->after) - (uint64_t)pair->noise);
    comparison->delta_pct = comparison->delta_units
                                ? cu_percent((double)comparison->delta_units, pair->before)
                                : cu_real(0);
    if (pair->noise && !comparison->delta_units)
        return;
    const CuBaselineSample *before = find_sample(arena, sides->old, pair->before, pair->old_set);
    const CuBaselineSample *after = find_sample(arena, sides->new, pair->after, pair->new_set);
    if (before && after)
        blame_samples(arena, sides, pair, before, after, comparison);
    else if (comparison->delta_units && sides->old->costs)
        *CU_APPEND(arena, comparison->notes) =
            CU_TEXT("no call paths: without test names they are kept only for the 8 lowest and 8 "
                    "highest costs; `cu-ci test` keeps them for every test");
    add_up(arena, before && after && pair->noise ? CU_TEXT(CU_NOISE_ROW) : CU_TEXT(CU_UNATTRIBUTED),
           comparison);
}
