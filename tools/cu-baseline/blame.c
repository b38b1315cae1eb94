#include "blame.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/number.h"
#include "function_costs.h"
#include "model/solana.h"
#include "model/spread.h"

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

/* The label that `rest` begins with, if that program has another now. */
static const CuPair *renaming_at(const CuPairs *renamings, CuText rest) {
    CU_EACH (const CuPair, renaming, *renamings) {
        if (!cu_has_prefix(rest, renaming->key))
            continue;
        CuText next = cu_after(rest, renaming->key.length);
        if (!next.length || cu_starts(next, ":") || cu_starts(next, " "))
            return renaming;
    }
    return NULL;
}

/* From each program's name in the baseline to its name today, where they differ. */
static CuPairs find_renamings(CuArena *arena, const CuSides *sides) {
    CuPairs renamings = {0};
    CU_EACH (const CuPair, label, sides->new->labels) {
        CuText old = cu_or(cu_pairs_get(&sides->old->labels, label->key), label->key);
        if (old.length && !cu_equal(old, label->value))
            *CU_APPEND(arena, renamings) = (CuPair){old, label->value};
    }
    return renamings;
}

static CuText relabel(CuArena *arena, const CuPairs *renamings, CuText path) {
    if (!renamings->count)
        return path;
    CuBuffer out = {0};
    while (path.length) {
        bool begins_word = !out.length || out.data[out.length - 1] == ' ';
        const CuPair *renaming = begins_word ? renaming_at(renamings, path) : NULL;
        cu_put(&out, renaming ? renaming->value : (CuText){path.data, 1});
        path = cu_after(path, renaming ? renaming->key.length : 1);
    }
    CuText relabelled = cu_copy(arena, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return relabelled;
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

/* With `noisy`, a row that moved only by whole steps is left out. */
static CuBlames changed_rows(CuArena *arena, const CuPairs *renamings, const CuCosts *before,
                             const CuCosts *after, bool noisy) {
    CuMap rows = {0};
    CU_EACH (const CuCost, cost, *before) {
        CuBlame *row = row_for(arena, &rows, relabel(arena, renamings, cost->path));
        row->baseline_units = cu_count(cu_add(row->baseline_units.value, cost->units));
    }
    CU_EACH (const CuCost, cost, *after)
        row_for(arena, &rows, cost->path)->current_units = cu_count(cost->units);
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
    /* A baseline of version 2 has each sample's functions, and no profiles. */
    if (before->functions.count && !before->profiles.count && after->functions.count) {
        comparison->functions =
            changed_rows(arena, &(CuPairs){0}, &before->functions, &after->functions, false);
        return;
    }
    CuCodePair pair = {sides->old_profiles, &before->profiles, sides->new_profiles,
                       &after->profiles};
    CuTexts unwanted_notes = {0};
    cu_blame_code(arena, &pair, &comparison->functions, &comparison->code,
                  comparison->delta_units > 0 ? &comparison->notes : &unwanted_notes);
}

static void blame_samples(CuArena *arena, const CuSides *sides, const CuBaselineSample *before,
                          const CuBaselineSample *after, CuComparison *comparison) {
    CuPairs renamings = find_renamings(arena, sides);
    bool noisy = comparison->noise_units != 0;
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
    comparison->current_units = pair->noise > 0
                                    ? cu_subtract(pair->after, cu_magnitude(pair->noise))
                                    : cu_add(pair->after, cu_magnitude(pair->noise));
    comparison->noise_units = pair->noise;
    comparison->delta_units = cu_change(pair->before, comparison->current_units);
    comparison->delta_pct = comparison->delta_units
                                ? cu_percent((double)comparison->delta_units, pair->before)
                                : cu_real(0);
    if (pair->noise && !comparison->delta_units)
        return;
    const CuBaselineSample *before = find_sample(arena, sides->old, pair->before, pair->old_set);
    const CuBaselineSample *after = find_sample(arena, sides->new, pair->after, pair->new_set);
    if (before && after)
        blame_samples(arena, sides, before, after, comparison);
    else if (comparison->delta_units && sides->old->costs)
        *CU_APPEND(arena, comparison->notes) =
            CU_TEXT("no call paths: without test names they are kept only for the 8 lowest and 8 "
                    "highest costs; `cu-ci test` keeps them for every test");
    add_up(arena, before && after && pair->noise ? CU_TEXT(CU_NOISE_ROW) : CU_TEXT(CU_UNATTRIBUTED),
           comparison);
}
