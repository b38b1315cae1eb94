#include "replacements.h"

#include "base/number.h"
#include "measured_builds.h"
#include "model/histogram.h"
#include "model/noise.h"

/*
 * The greatest rise lies between the cheapest removed tests and the most expensive new ones, so
 * only that many of each are read against each other. Twins in cost are sought among more.
 */
enum { MOST_READ = 16, MOST_SOUGHT = 1024 };

typedef struct Stray {
    const CuTestSamples *test;
    uint64_t samples;
    uint64_t cu;   /* of all its samples */
    uint64_t luck; /* likewise, as far as it is known */
    bool has_twin;
} Stray;

typedef CU_LIST(Stray) Strays;

typedef struct Reader {
    CuArena *arena;
    CuArena scratch;
    const CuPolicy *policy;
    CuMeasure measure;
    const CuSides *sides;
    CuMatching *matching;
} Reader;

static Stray stray_of(const CuTestSamples *test) {
    Stray stray = {.test = test, .samples = cu_count_samples(&test->samples)};
    CU_EACH (const CuSampleSet, set, test->samples) {
        stray.cu = cu_add(stray.cu, cu_multiply(set->cu, cu_samples_in(set)));
        stray.luck = cu_add(stray.luck, cu_multiply(set->luck.value, cu_samples_in(set)));
    }
    return stray;
}

static int cheapest_first(const void *a, const void *b) {
    const Stray *first = a;
    const Stray *second = b;
    int order = cu_order(cu_subtract(first->cu, first->luck) / first->samples,
                         cu_subtract(second->cu, second->luck) / second->samples);
    return order ? order : cu_compare(first->test->name, second->test->name);
}

static CuFooting footing_of(const Reader *reader, const Stray *removed, const Stray *added) {
    return cu_footing_of(reader->policy, reader->sides, removed->test, added->test);
}

static void read_as_one(Reader *reader, const Stray *removed, const Stray *added) {
    CuFooting footing = footing_of(reader, removed, added);
    if (footing.same_programs)
        return;
    const CuSides *sides = reader->sides;
    bool changed =
        cu_programs_changed(&sides->baseline->builds, removed->test, &sides->new->roster);
    cu_arena_reset(&reader->scratch);
    CuPairing pairing = cu_pair_test_samples(&reader->scratch, reader->measure, &footing,
                                             removed->test, added->test);
    CU_EACH (CuCostPair, pair, pairing.pairs) {
        cu_note_luck(reader->matching, &footing, pair);
        /* The removed test's bad luck may hide a rise: that which it had, or any if its program
         * changed. */
        if (pair->slack && footing.luck_before)
            pair->change = cu_change(pair->before.cu - pair->before.luck, pair->after.cu);
        if (footing.luck_before || !changed)
            pair->slack = 0;
        if (pair->change > 0 || pair->slack)
            *CU_APPEND(reader->arena, reader->matching->pairing.doubts) =
                (CuDoubt){.harsh = *pair,
                          .test = added->test->name,
                          .removed_test = cu_or(removed->test->former_name, removed->test->name)};
    }
}

static bool cost_alike(const Reader *reader, const Stray *removed, const Stray *added) {
    if (removed->samples != added->samples)
        return false;
    bool has_luck = cu_has_luck(removed->test) && cu_has_luck(added->test);
    int64_t change = cu_change(cu_subtract(removed->cu, has_luck ? removed->luck : 0),
                               cu_subtract(added->cu, has_luck ? added->luck : 0));
    if (cu_magnitude(change) / added->samples <= CU_SMALL_CHANGE)
        return true;
    if (has_luck || !cu_searches_explain(removed->cu, added->cu))
        return false;
    return footing_of(reader, removed, added).other_accounts;
}

/* A new test that costs what a removed one did is read as that one alone. */
static void find_twins(Reader *reader, Strays removed, Strays added) {
    for (size_t i = cu_subtract(added.count, MOST_SOUGHT); i < added.count; i++)
        for (size_t j = 0; j < cu_min(removed.count, MOST_SOUGHT) && !added.items[i].has_twin; j++)
            if (!removed.items[j].has_twin &&
                cost_alike(reader, &removed.items[j], &added.items[i])) {
                removed.items[j].has_twin = added.items[i].has_twin = true;
                read_as_one(reader, &removed.items[j], &added.items[i]);
            }
}

/* A shard lacks whole files, which says nothing of its own new tests. */
static bool may_be_replaced(const CuSides *sides, CuText test) {
    return !cu_is_excused(sides, test) || cu_run_has_file_of(sides->partners, test);
}

void cu_doubt_replacements(CuArena *arena, const CuPolicy *policy, CuMeasure measure,
                           const CuSides *sides, CuMatching *matching) {
    Strays removed = {0};
    Strays added = {0};
    CU_EACH (const CuTestMatch, test, matching->tests) {
        if (!cu_has_samples(test->after) && test->before && test->before->samples.count &&
            may_be_replaced(sides, test->name))
            *CU_APPEND(arena, removed) = stray_of(test->before);
        if (!cu_has_samples(test->before) && test->after && test->after->samples.count)
            *CU_APPEND(arena, added) = stray_of(test->after);
    }
    CU_SORT(removed, cheapest_first);
    CU_SORT(added, cheapest_first);
    Reader reader = {arena, {0}, policy, measure, sides, matching};
    find_twins(&reader, removed, added);
    for (size_t i = added.count, read = 0; i-- > 0 && read < MOST_READ;) {
        if (added.items[i].has_twin)
            continue;
        for (size_t j = 0; j < cu_min(removed.count, MOST_READ); j++)
            read_as_one(&reader, &removed.items[j], &added.items[i]);
        read++;
    }
    cu_arena_free(&reader.scratch);
}
