#include "entry.h"

#include "model/costs.h"

#include "base/map.h"
#include "base/number.h"
#include "function_costs.h"
#include "model/confidence.h"
#include "record/verdict.h"

static void list_labels(CuArena *arena, const CuFrames *frames, CuPairs *labels) {
    CU_EACH (const CuFrame, frame, *frames) {
        if (!cu_pairs_get(labels, frame->program_id).data)
            *CU_APPEND(arena, *labels) = (CuPair){frame->program_id, cu_program_name(frame)};
        list_labels(arena, &frame->children, labels);
    }
}

static CuBaselineSample keep_sample(CuArena *arena, const CuScenario *scenario,
                                    const CuTransaction *sample, const CuProfiles *profiles) {
    CuPathCosts rows = cu_split_costs(arena, &sample->instructions, &sample->scopes, NULL);
    return (CuBaselineSample){
        sample->total_cu.value, cu_own_units(&sample->instructions), cu_merge_costs(arena, &rows),
        profiles->count ? cu_function_costs(arena, profiles, scenario->name, sample)
                        : (CuCosts){0}};
}

CuBaselineEntry *cu_make_entry(CuArena *arena, const CuScenario *scenario, const CuRun *run,
                               const CuProfiles *profiles) {
    CuState *state = scenario->state;
    if (!state || !scenario->measurement.total_cu.known || scenario->unknown_reason.length ||
        cu_fold_verdicts(CU_EXIT_OK, &scenario->verdicts) == CU_EXIT_UNMEASURED)
        return NULL;
    CuBaselineEntry *entry = CU_NEW(arena, CuBaselineEntry);
    *entry = (CuBaselineEntry){
        .name = scenario->name,
        .scenario = scenario->name,
        .actual_units = scenario->measurement.total_cu.value,
        .budget = scenario->policy.budget,
        .timestamp = run->timestamp,
        .git_commit = run->commit,
        .fingerprint = scenario->fingerprint,
        .profiler_version = CU_TEXT(CU_VERSION),
        .instrumentation =
            cu_text(scenario->measurement.instrumentation_overhead_pct.known ? "on" : "off"),
        .confidence = cu_rate_confidence(arena, scenario).level,
        .program_id = scenario->program_id,
        .instruction = scenario->instruction,
        .expected = scenario->about.expected,
        .tags = scenario->about.tags,
        .costs = &state->costs,
        .own = state->own.count ? &state->own : NULL,
    };
    CU_EACH (const CuSample, sample, state->samples) {
        CuBaselineSample kept = keep_sample(arena, scenario, &sample->run, profiles);
        *CU_APPEND(arena, entry->samples) = kept;
        list_labels(arena, &sample->run.instructions, &entry->labels);
    }
    CU_SORT(entry->labels, cu_order_by_name);
    return entry;
}

static int largest_first(const void *a, const void *b) {
    const CuBlame *first = a;
    const CuBlame *second = b;
    int order = cu_order(cu_magnitude(second->delta_units), cu_magnitude(first->delta_units));
    order = order ? order : (second->delta_units > 0) - (first->delta_units > 0);
    return order ? order : cu_compare(first->path, second->path);
}

static CuBlame *row_for(CuArena *arena, CuMap *rows, CuText key) {
    CuBlame *row = cu_map_get(rows, key);
    if (!row) {
        row = CU_NEW(arena, CuBlame);
        row->path = key;
        cu_map_put(rows, key, row);
    }
    return row;
}

static void add_before(CuArena *arena, CuMap *rows, const CuCosts *costs) {
    CU_EACH (const CuCost, cost, *costs)
        row_for(arena, rows, cost->path)->baseline_units = cu_count(cost->units);
}

static void add_after(CuBlame *row, CuText path, uint64_t units) {
    row->path = path;
    row->current_units = cu_count(cu_add(row->current_units.value, units));
}

/* Frees the map. */
static CuBlames changed_rows(CuArena *arena, CuMap *rows) {
    CuBlames changed = {0};
    for (size_t i = 0; i < rows->capacity; i++) {
        CuBlame *row = rows->slots[i].value;
        if (row &&
            (row->delta_units = cu_change(row->baseline_units.value, row->current_units.value)))
            *CU_APPEND(arena, changed) = *row;
    }
    cu_map_free(rows);
    return changed;
}

/* Paths are matched under the labels that the baseline had, and shown under today's. */
static CuBlames blame_paths(CuArena *arena, const CuBaselineEntry *old,
                            const CuBaselineSample *before, const CuTransaction *after) {
    CuMap rows = {0};
    CuPathCosts shown = cu_split_costs(arena, &after->instructions, &after->scopes, NULL);
    CuPathCosts matched = cu_split_costs(arena, &after->instructions, &after->scopes, &old->labels);
    add_before(arena, &rows, &before->paths);
    for (size_t i = 0; i < shown.count; i++)
        add_after(row_for(arena, &rows, matched.items[i].path), shown.items[i].path,
                  shown.items[i].units);
    return changed_rows(arena, &rows);
}

static CuBlames blame_functions(CuArena *arena, const CuCosts *before, const CuCosts *after) {
    CuMap rows = {0};
    add_before(arena, &rows, before);
    CU_EACH (const CuCost, cost, *after)
        add_after(row_for(arena, &rows, cost->path), cost->path, cost->units);
    return changed_rows(arena, &rows);
}

static void compare_functions(CuArena *arena, const CuCosts *before, const CuCosts *after,
                              CuComparison *comparison) {
    if (before->count && after->count)
        comparison->functions = blame_functions(arena, before, after);
    else if (comparison->delta_units > 0 && before->count)
        *CU_APPEND(arena, comparison->notes) =
            CU_TEXT("no functions: this run has no trace that is certain to be of this sample");
    else if (comparison->delta_units > 0 && after->count)
        *CU_APPEND(arena, comparison->notes) =
            CU_TEXT("no functions: the baseline was saved without a trace of this sample");
}

static const CuBaselineSample *kept_sample(const CuBaselineEntry *entry, uint64_t cu) {
    for (size_t i = 0; entry && i < entry->samples.count; i++)
        if (entry->samples.items[i].cu == cu)
            return &entry->samples.items[i];
    return NULL;
}

void cu_blame(CuArena *arena, const CuBaselineEntry *old, const CuScenario *scenario,
              CuComparison *comparison) {
    const CuBaselineSample *before = kept_sample(old, comparison->baseline_units);
    const CuBaselineSample *traced =
        kept_sample(scenario->baseline_entry, comparison->current_units);
    const CuTransaction *after = NULL;
    CU_EACH (const CuSample, sample, scenario->state->samples)
        if (sample->run.total_cu.value == comparison->current_units)
            after = &sample->run;
    if (before && after) {
        comparison->blame = blame_paths(arena, old, before, after);
        CuCount own = cu_own_units(&after->instructions);
        if (own.known && before->own_cu.known)
            comparison->own_delta_units =
                cu_real((double)cu_change(before->own_cu.value, own.value));
    } else if (comparison->delta_units && !comparison->legacy) {
        *CU_APPEND(arena, comparison->notes) =
            CU_TEXT("no call paths: trees are kept only for the 8 cheapest and 8 dearest costs");
    }
    if (before && traced)
        compare_functions(arena, &before->functions, &traced->functions, comparison);
    uint64_t remainder = (uint64_t)comparison->delta_units;
    CU_EACH (const CuBlame, row, comparison->blame)
        remainder -= (uint64_t)row->delta_units;
    if (remainder)
        *CU_APPEND(arena, comparison->blame) =
            (CuBlame){.path = CU_TEXT(CU_UNATTRIBUTED), .delta_units = (int64_t)remainder};
    CU_SORT(comparison->blame, largest_first);
    CU_SORT(comparison->functions, largest_first);
}
