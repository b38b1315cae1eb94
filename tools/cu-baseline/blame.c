#include "blame.h"

#include "base/number.h"
#include "blame_table.h"
#include "code_blame.h"
#include "kept_profiles.h"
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
    const CuLegend *legend = set ? cu_find_legend(&entry->roster, set->legend) : NULL;
    if (!legend || !set->units.count ||
        set->units.count != legend->paths.count + legend->stretches.count)
        return kept_sample(entry, cu, set);
    CuBaselineSample *sample = CU_NEW(arena, CuBaselineSample);
    *sample = (CuBaselineSample){
        .cu = cu,
        .own_cu = cu_count(cu_subtract(cu, set->called_cu)),
        .paths = name_units(arena, &legend->paths, set->units.items),
        .stretches = name_units(arena, &legend->stretches, set->units.items + legend->paths.count),
        .profiles = set->profiles};
    return sample;
}

/* Joins each row that is gone to a new one, if that is the only one that it can have become. */
static void follow_names(const CuBlameTable *table) {
    for (size_t i = 0; i < table->rows.count; i++) {
        CuCodeBlame *gone = table->rows.items[i];
        CuCodeBlame *successor = NULL;
        size_t successors = 0;
        for (size_t j = 0; !gone->current_units.known && j < table->rows.count; j++) {
            CuCodeBlame *row = table->rows.items[j];
            if (row->current_units.known && !row->baseline_units.known &&
                cu_is_former_path(gone->name, row->name)) {
                successor = row;
                successors++;
            }
        }
        if (successors == 1) {
            successor->baseline_units = gone->baseline_units;
            gone->baseline_units = (CuCount){0};
        }
    }
}

/* With `noisy`, a row that moved only by whole steps is left out. */
static CuCodeBlames changed_paths(CuArena *arena, const CuPairs *renamings, const CuCosts *before,
                                  const CuCosts *after, bool noisy) {
    CuBlameTable table = {.arena = arena};
    CU_EACH (const CuCost, cost, *before)
        cu_add_before(&table, cu_relabel(arena, renamings, cost->name), cost->units);
    CU_EACH (const CuCost, cost, *after)
        cu_add_after(&table, cost->name, cost->units);
    follow_names(&table);
    CuCodeBlames rows = cu_changed_rows(&table);
    CuCodeBlames changed = {0};
    CU_EACH (const CuCodeBlame, row, rows)
        if (!noisy || row->delta_units % CU_PDA_TRY_COST)
            *CU_APPEND(arena, changed) = *row;
    return changed;
}

/* What other keys added to each call path. Empty unless luck is all of the pair's noise. */
static CuCodeBlames changes_of_luck(CuArena *arena, const CuSides *sides, const CuPairs *renamings,
                                    const CuSamplePair *pair) {
    const CuSampleSet *sets[] = {pair->old_set, pair->new_set};
    const CuRoster *rosters[] = {&sides->old->roster, &sides->new->roster};
    CuCosts luck[2] = {0};
    for (size_t i = 0; i < CU_LENGTH(sets); i++) {
        const CuLegend *legend = sets[i] ? cu_find_legend(rosters[i], sets[i]->legend) : NULL;
        if (!legend || !sets[i]->luck.known)
            return (CuCodeBlames){0};
        if (sets[i]->path_luck.count == legend->paths.count)
            luck[i] = name_units(arena, &legend->paths, sets[i]->path_luck.items);
    }
    if (cu_change(sets[0]->luck.value, sets[1]->luck.value) != pair->noise)
        return (CuCodeBlames){0};
    return changed_paths(arena, renamings, &luck[0], &luck[1], false);
}

/* Nothing says in which scope of a frame its searches were, so its scopes count as the frame. */
static CuCosts without_lucky_scopes(CuArena *arena, const CuPairs *renamings, const CuCosts *paths,
                                    const CuCodeBlames *luck) {
    CuCosts costs = {0};
    CU_EACH (const CuCost, cost, *paths) {
        CuText path = cu_relabel(arena, renamings, cost->name);
        const char *scope = cu_find(path, CU_TEXT(CU_PATH_SEPARATOR "["));
        CU_EACH (const CuCodeBlame, lucky, *luck)
            if (scope && cu_equal(lucky->name, cu_span(path.data, scope)))
                path = lucky->name;
        *CU_APPEND(arena, costs) = (CuCost){path, cost->units};
    }
    cu_sum_by_name(&costs);
    return costs;
}

static uint64_t units_at(const CuCosts *costs, CuText path) {
    CU_EACH (const CuCost, cost, *costs)
        if (cu_equal(cost->name, path))
            return cost->units;
    return 0;
}

/* Each row keeps what was charged, and its change loses the luck. */
static CuCodeBlames rows_without_luck(CuArena *arena, const CuPairs *renamings,
                                      const CuCosts *before, const CuCosts *after,
                                      const CuCodeBlames *luck) {
    const CuPairs none = {0};
    CuCosts old = without_lucky_scopes(arena, renamings, before, luck);
    CuCosts new = without_lucky_scopes(arena, &none, after, luck);
    CuCodeBlames rows = changed_paths(arena, &none, &old, &new, false);
    CU_EACH (const CuCodeBlame, lucky, *luck) {
        size_t at = 0;
        while (at < rows.count && !cu_equal(rows.items[at].name, lucky->name))
            at++;
        CuCount units = cu_count(units_at(&new, lucky->name));
        if (at == rows.count)
            *CU_APPEND(arena, rows) =
                (CuCodeBlame){lucky->name, .baseline_units = units, .current_units = units};
        rows.items[at].delta_units =
            (int64_t)((uint64_t)rows.items[at].delta_units - (uint64_t)lucky->delta_units);
    }
    CuCodeBlames changed = {0};
    CU_EACH (const CuCodeBlame, row, rows)
        if (row->delta_units)
            *CU_APPEND(arena, changed) = *row;
    return changed;
}

static uint64_t own_without_luck(const CuSampleSet *set) {
    return cu_subtract(cu_subtract(set->cu, set->called_cu),
                       cu_subtract(set->luck.value, set->called_luck));
}

/* Returns the change by call path, and puts the other ways to split it in the comparison. */
static CuCodeBlames blame_samples(CuArena *arena, const CuSides *sides, const CuSamplePair *pair,
                                  const CuBaselineSample *before, const CuBaselineSample *after,
                                  CuComparison *comparison) {
    CuPairs renamings = cu_find_relabelling(arena, sides->old, sides->new);
    CuCodeBlames luck = changes_of_luck(arena, sides, &renamings, pair);
    /* Stretches and functions hold the tries too, and do not say how many. */
    if (luck.count) {
        comparison->own_delta_units = cu_real(
            (double)cu_change(own_without_luck(pair->old_set), own_without_luck(pair->new_set)));
        return rows_without_luck(arena, &renamings, &before->paths, &after->paths, &luck);
    }
    bool noisy = pair->noise != 0;
    if (before->stretches.count && after->stretches.count)
        comparison->stretches = cu_plain_blames(
            arena, changed_paths(arena, &renamings, &before->stretches, &after->stretches, noisy));
    if (before->own_cu.known && after->own_cu.known && !noisy)
        comparison->own_delta_units =
            cu_real((double)cu_change(before->own_cu.value, after->own_cu.value));
    CuKeptProfiles old = cu_kept_profiles_of(arena, &sides->baseline->profiles, &before->profiles);
    CuProfiles new = cu_profiles_of(arena, sides->new_profiles, &after->profiles);
    cu_blame_code(arena, &old, &new, comparison);
    return changed_paths(arena, &renamings, &before->paths, &after->paths, noisy);
}

/* Adds a row of this name for whatever the others leave of the change. */
static CuBlames add_up(CuArena *arena, CuCodeBlames rows, int64_t change, CuText name) {
    uint64_t remainder = (uint64_t)change;
    CU_EACH (const CuCodeBlame, row, rows)
        remainder -= (uint64_t)row->delta_units;
    if (remainder)
        *CU_APPEND(arena, rows) = (CuCodeBlame){name, .delta_units = (int64_t)remainder};
    return cu_plain_blames(arena, rows);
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
    CuCodeBlames rows = {0};
    if (before && after)
        rows = blame_samples(arena, sides, pair, before, after, comparison);
    else if (comparison->delta_units && sides->old->costs)
        *CU_APPEND(arena, comparison->notes) =
            CU_TEXT("no call paths: without test names they are kept only for the 8 lowest and 8 "
                    "highest costs; `cu-ci test` keeps them for every test");
    comparison->blame =
        add_up(arena, rows, comparison->delta_units,
               cu_text(before && after && pair->noise ? CU_NOISE_ROW : CU_UNATTRIBUTED));
}
