#include "roster.h"

#include "annotations.h"
#include "base/number.h"
#include "model/costs.h"
#include "model/digests.h"
#include "model/histogram.h"
#include "model/stretches.h"
#include "record/records.h"

#include <stdlib.h>

bool cu_comes_first(CuSource a, CuSource b) {
    int order = cu_compare(a.file, b.file);
    return order ? order < 0 : a.line < b.line;
}

CuTestSamples *cu_roster_test(CuRosterBuilder *builder, CuText name) {
    if (!name.length)
        return NULL;
    CuTestSamples *test = cu_map_get(&builder->tests_by_name, name);
    if (test)
        return test;
    test = CU_NEW(&builder->arena, CuTestSamples);
    test->name = cu_copy(&builder->arena, name);
    /* Most tests have one cost in a scenario, and a list would begin with room for two. */
    test->samples = (CuSampleSets){CU_NEW(&builder->arena, CuSampleSet), 0, 1};
    cu_map_put(&builder->tests_by_name, test->name, test);
    *CU_APPEND(&builder->arena, builder->tests) = test;
    return test;
}

void cu_roster_count_failed(CuRosterBuilder *builder, CuTestSamples *test) {
    if (test)
        test->failed++;
    else
        builder->unnamed.unnamed_failed++;
}

void cu_roster_count_diverted(CuRosterBuilder *builder, CuTestSamples *test) {
    if (test)
        test->diverted++;
    else
        builder->unnamed.unnamed_diverted++;
}

static void note_hashed(CuTestSamples *test, bool hashed) {
    bool is_first = !test->samples.count && !test->pooled;
    test->hashed = hashed && (is_first || test->hashed);
}

void cu_roster_note_sample(CuRosterBuilder *builder, CuTestSamples *test,
                           const CuTransaction *transaction, const CuFrames *frames) {
    if (transaction->accounts_digest.length)
        cu_add_digest(&builder->arena, &test->digests,
                      (uint32_t)cu_hash(transaction->accounts_digest, 0));
    if (transaction->sends_digest.length)
        test->sends = (uint32_t)(test->sends + cu_hash(transaction->sends_digest, 0));
    note_hashed(test, cu_add_program_hashes(&builder->arena, &builder->program_hashes, frames));
}

static int compare_figures(const CuSampleSet *a, const CuSampleSet *b) {
    if (a->cu != b->cu)
        return cu_order(a->cu, b->cu);
    if (a->shape != b->shape)
        return cu_order(a->shape, b->shape);
    if (a->called_cu != b->called_cu)
        return cu_order(a->called_cu, b->called_cu);
    if (a->luck.known != b->luck.known)
        return a->luck.known ? 1 : -1;
    return a->luck.value != b->luck.value ? cu_order(a->luck.value, b->luck.value)
                                          : cu_order(a->called_luck, b->called_luck);
}

/*
 * Counts the samples in the set of a sorted list that has their figures, if there is one at `*at`.
 */
static bool add_to_known(CuSampleSets *sets, const CuSampleSet *set, size_t *at) {
    *at = 0;
    for (size_t end = sets->count; *at < end;) {
        size_t middle = *at + (end - *at) / 2;
        CuSampleSet *known = &sets->items[middle];
        int order = compare_figures(known, set);
        if (order == 0) {
            known->repeats = cu_add(known->repeats, cu_samples_in(set));
            *at = middle;
            return true;
        }
        if (order < 0)
            *at = middle + 1;
        else
            end = middle;
    }
    return false;
}

/* The list has grown by one already. */
static void insert(CuSampleSets *sets, size_t at, const CuSampleSet *set) {
    memmove(sets->items + at + 1, sets->items + at, (sets->count - 1 - at) * sizeof *sets->items);
    sets->items[at] = (CuSampleSet){.cu = set->cu,
                                    .called_cu = set->called_cu,
                                    .repeats = set->repeats,
                                    .shape = set->shape,
                                    .luck = set->luck,
                                    .called_luck = set->called_luck};
}

static void give_up_unnamed(CuRosterBuilder *builder) {
    builder->unnamed.too_many_unnamed = true;
    free(builder->plain_sets.items);
    memset(&builder->plain_sets, 0, sizeof builder->plain_sets);
}

void cu_roster_add_unnamed(CuRosterBuilder *builder, const CuPlainSet *set) {
    CuPlainSet *sets = builder->plain_sets.items;
    size_t count = builder->plain_sets.count;
    if (builder->unnamed.too_many_unnamed)
        return;
    size_t at = cu_count_below(sets, count, sizeof *sets, set->cu);
    for (; at < count && sets[at].cu == set->cu; at++) {
        int order = cu_order(sets[at].shape, set->shape);
        order = order ? order : cu_order(sets[at].called_cu, set->called_cu);
        if (order > 0)
            break;
        if (order == 0) {
            sets[at].repeats = cu_add(sets[at].repeats, cu_add(set->repeats, 1));
            return;
        }
    }
    if (count == CU_MAX_SETS) {
        give_up_unnamed(builder);
        return;
    }
    if (count == builder->plain_sets.capacity) {
        builder->plain_sets.capacity = 2 * count + 1;
        sets = builder->plain_sets.items = cu_resize(sets, 2 * count + 1, sizeof *sets);
    }
    memmove(sets + at + 1, sets + at, (count - at) * sizeof *sets);
    sets[at] = *set;
    builder->plain_sets.count++;
}

static void pool(CuRosterBuilder *builder, CuTestSamples *test) {
    give_up_unnamed(builder);
    test->samples.count = 0;
    test->pooled = true;
}

CuSampleSet *cu_roster_add(CuRosterBuilder *builder, CuTestSamples *test, const CuSampleSet *set) {
    if (test->pooled)
        return NULL;
    size_t at = 0;
    if (!add_to_known(&test->samples, set, &at)) {
        if (test->samples.count == CU_MAX_SETS) {
            pool(builder, test);
            return NULL;
        }
        (void)CU_APPEND(&builder->arena, test->samples);
        insert(&test->samples, at, set);
    }
    CuSampleSet *holder = &test->samples.items[at];
    if (holder->legend.data && !cu_comes_first(set->source, holder->source))
        return NULL;
    if (!cu_equal(builder->file, set->source.file))
        builder->file = cu_copy(&builder->arena, set->source.file);
    holder->source = (CuSource){builder->file, set->source.line};
    return holder;
}

static CuText short_hash(CuArena *arena, uint64_t hash) {
    return cu_digits(arena, (uint32_t)hash, 16, 8);
}

static CuText keep_legend(CuRosterBuilder *builder, const CuLegend *legend) {
    CuLegend *kept = cu_map_get(&builder->legends_by_id, legend->id);
    if (!kept) {
        kept = cu_clone(&builder->arena, &cu_legend_schema, legend);
        kept->id = cu_copy(&builder->arena, legend->id);
        cu_map_put(&builder->legends_by_id, kept->id, kept);
    }
    return kept->id;
}

static void keep_description(CuRosterBuilder *builder, CuSampleSet *set, const CuLegend *legend,
                             const CuSampleSet *parts) {
    CuSampleSet copy = {
        .units = parts->units, .path_luck = parts->path_luck, .profiles = parts->profiles};
    cu_own(&builder->arena, &cu_sample_set_schema, &copy);
    set->legend = keep_legend(builder, legend);
    set->units = copy.units;
    set->path_luck = copy.path_luck;
    set->profiles = copy.profiles;
}

/* Returns `hash` with the names added to it. */
static uint64_t split_costs(CuArena *arena, CuCosts costs, CuTexts *names, CuCounts *units,
                            uint64_t hash) {
    CU_EACH (const CuCost, cost, costs) {
        *CU_APPEND(arena, *names) = cost->name;
        *CU_APPEND(arena, *units) = cost->units;
        hash = cu_hash(cost->name, hash);
    }
    return hash;
}

void cu_roster_describe(CuRosterBuilder *builder, CuArena *scratch, CuSampleSet *set,
                        const CuSample *sample) {
    const CuTransaction *run = &sample->run;
    CuCosts paths = cu_path_costs(scratch, &run->instructions, &run->scopes);
    CuLegend legend = {.shape = set->shape};
    CuCounts units = {0};
    uint64_t hash = split_costs(scratch, paths, &legend.paths, &units, set->shape);
    hash = split_costs(scratch, cu_stretch_costs(scratch, &run->instructions), &legend.stretches,
                       &units, hash);
    legend.id = short_hash(scratch, hash);
    CuSampleSet parts = {.units = units, .profiles = sample->profiles};
    if (set->luck.value)
        parts.path_luck = cu_luck_by_path(scratch, &run->instructions, &legend.paths);
    keep_description(builder, set, &legend, &parts);
}

static void merge_test(CuRosterBuilder *builder, const CuRoster *roster,
                       const CuTestSamples *other) {
    CuTestSamples *test = cu_roster_test(builder, cu_or(other->name, CU_TEXT("(no name)")));
    test->failed = cu_add(test->failed, other->failed);
    test->diverted = cu_add(test->diverted, other->diverted);
    CU_EACH (const uint64_t, digest, other->digests)
        cu_add_digest(&builder->arena, &test->digests, *digest);
    test->sends = (uint32_t)(test->sends + other->sends);
    if (other->samples.count || other->pooled)
        note_hashed(test, other->hashed);
    if (other->pooled)
        pool(builder, test);
    CU_EACH (const CuSampleSet, set, other->samples) {
        CuSampleSet *holder = cu_roster_add(builder, test, set);
        const CuLegend *legend = holder ? cu_find_legend(roster, set->legend) : NULL;
        if (legend)
            keep_description(builder, holder, legend, set);
    }
}

void cu_roster_merge(CuRosterBuilder *builder, const CuState *other) {
    const CuRoster *roster = &other->roster;
    CuRoster *own = &builder->unnamed;
    own->unnamed_failed = cu_add(own->unnamed_failed, roster->unnamed_failed);
    own->unnamed_diverted = cu_add(own->unnamed_diverted, roster->unnamed_diverted);
    if (!cu_roster_has_all(roster, &other->costs))
        give_up_unnamed(builder);
    CU_EACH (const CuSampleSet, set, roster->unnamed)
        cu_roster_add_unnamed(builder,
                              &(CuPlainSet){set->cu, set->shape, set->called_cu, set->repeats});
    CU_EACH (const CuPair, program, roster->program_hashes)
        cu_add_program_hash(&builder->arena, &builder->program_hashes, *program);
    CU_EACH (const CuTestSamples, test, roster->tests)
        merge_test(builder, roster, test);
}

void cu_roster_take_twin(CuRosterBuilder *builder, const CuRosterBuilder *twin) {
    builder->unnamed.unnamed_diverted = twin->unnamed.unnamed_failed;
    for (size_t i = 0; i < twin->tests.count; i++)
        cu_roster_test(builder, twin->tests.items[i]->name)->diverted =
            twin->tests.items[i]->failed;
}

static int in_order_sent(const void *a, const void *b) {
    const CuSampleSet *first = a;
    const CuSampleSet *second = b;
    if (cu_comes_first(first->source, second->source))
        return -1;
    return cu_comes_first(second->source, first->source) ? 1 : compare_figures(first, second);
}

CuRoster cu_roster_finish(CuArena *arena, CuRosterBuilder *builder) {
    CuRoster roster = builder->unnamed;
    roster.program_hashes = builder->program_hashes;
    CU_EACH (const CuPlainSet, set, builder->plain_sets)
        *CU_APPEND(arena, roster.unnamed) = (CuSampleSet){.cu = set->cu,
                                                          .called_cu = set->called_cu,
                                                          .repeats = set->repeats,
                                                          .shape = set->shape};
    size_t count = builder->tests.count;
    roster.tests = (CuTests){cu_arena_array(arena, count, sizeof(CuTestSamples)), count, count};
    CuMap listed = {0};
    for (size_t i = 0; i < count; i++) {
        CuTestSamples *test = &roster.tests.items[i];
        *test = *builder->tests.items[i];
        test->accounts = cu_hash_digests(arena, &test->digests);
        CU_SORT(test->samples, in_order_sent);
        CU_EACH (const CuSampleSet, set, test->samples) {
            CuLegend *legend = cu_map_get(&builder->legends_by_id, set->legend);
            if (!legend || cu_map_get(&listed, legend->id))
                continue;
            cu_map_put(&listed, legend->id, legend);
            *CU_APPEND(arena, roster.legends) = *legend;
        }
    }
    cu_map_free(&listed);
    CU_SORT(roster.tests, cu_order_by_name);
    CU_SORT(roster.legends, cu_order_by_name);
    return roster;
}

void cu_roster_free(CuRosterBuilder *builder) {
    free(builder->plain_sets.items);
    cu_map_free(&builder->tests_by_name);
    cu_map_free(&builder->legends_by_id);
    cu_arena_free(&builder->arena);
    *builder = (CuRosterBuilder){0};
}
