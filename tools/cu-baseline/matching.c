#include "matching.h"

#include "base/number.h"
#include "model/spread.h"
#include "program_sets.h"
#include "store.h"

#include <stdlib.h>

typedef struct Matcher {
    CuArena *arena;
    const CuPolicy *policy;
    CuMeasure measure;
    const CuSides *sides;
    CuMatching matching;
} Matcher;

CuOutcomes cu_outcomes_of(const CuTestSamples *test) {
    return (CuOutcomes){cu_subtract(cu_count_samples(&test->samples), test->failed),
                        cu_add(test->failed, test->diverted)};
}

CuFooting cu_footing_of(const CuPolicy *policy, const CuSides *sides, const CuTestSamples *before,
                        const CuTestSamples *after) {
    bool accounts_known = before->accounts.length && after->accounts.length;
    bool same_accounts = accounts_known && cu_equal(before->accounts, after->accounts);
    return (CuFooting){.same_accounts = same_accounts,
                       .other_accounts = accounts_known && !same_accounts,
                       .same_programs =
                           after->hashed &&
                           cu_same_programs(&sides->baseline->builds, before, &sides->new->roster),
                       .same_sends = before->sends && before->sends == after->sends,
                       .luck_before = cu_has_luck(before),
                       .luck_after = cu_has_luck(after),
                       .tolerate_pda_noise = policy->tolerate_pda_noise};
}

void cu_note_luck(CuMatching *matching, const CuFooting *footing, const CuCostPair *pair) {
    matching->lacks_luck |= pair->needs_luck;
    matching->only_run_lacks_luck |= pair->needs_luck && footing->luck_before;
}

static void join_tests(Matcher *matcher, const CuTests *before, const CuTests *after) {
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        int order = i == before->count ? 1 : -1;
        if (i < before->count && j < after->count)
            order = cu_compare(before->items[i].name, after->items[j].name);
        CuTestMatch match = {.name = order <= 0 ? before->items[i].name : after->items[j].name};
        if (order <= 0)
            match.before = &before->items[i++];
        if (order >= 0)
            match.after = &after->items[j++];
        if (cu_has_samples(match.before) && cu_has_samples(match.after))
            match.footing =
                cu_footing_of(matcher->policy, matcher->sides, match.before, match.after);
        *CU_APPEND(matcher->arena, matcher->matching.tests) = match;
    }
}

static bool can_pair(const CuTestMatch *test) {
    return test->before && test->after && test->before->samples.count && test->after->samples.count;
}

static void pair_test(Matcher *matcher, CuArena *scratch, CuTestMatch *test) {
    CuMatching *matching = &matcher->matching;
    cu_arena_reset(scratch);
    CuPairing pairing =
        cu_pair_test_samples(scratch, matcher->measure, &test->footing, test->before, test->after);
    test->first_pair = matching->pairing.pairs.count;
    CU_EACH (const CuCostPair, pair, pairing.pairs) {
        *CU_APPEND(matcher->arena, matching->pairing.pairs) = *pair;
        cu_note_luck(matching, &test->footing, pair);
    }
    test->end_pair = matching->pairing.pairs.count;
    CU_EACH (const CuDoubt, doubt, pairing.doubts)
        *CU_APPEND(matcher->arena, matching->pairing.doubts) = *doubt;
    matching->noise_tolerated |= cu_guesses_noise(&test->footing);
}

/* The samples of one side that are to be paired without names. */
typedef struct Pool {
    CuLots lots;
    CuOutcomes outcomes;
} Pool;

static Pool start_pool(const Matcher *matcher, const CuRoster *roster) {
    Pool pool = {
        .outcomes = {cu_subtract(cu_count_samples(&roster->unnamed), roster->unnamed_failed),
                     cu_add(roster->unnamed_failed, roster->unnamed_diverted)}};
    cu_add_lots(matcher->arena, matcher->measure, &roster->unnamed, &pool.lots);
    return pool;
}

static void add_to_pool(const Matcher *matcher, Pool *pool, const CuTestSamples *test) {
    if (!test)
        return;
    CuOutcomes outcomes = cu_outcomes_of(test);
    pool->outcomes.succeeded = cu_add(pool->outcomes.succeeded, outcomes.succeeded);
    pool->outcomes.failed = cu_add(pool->outcomes.failed, outcomes.failed);
    cu_add_lots(matcher->arena, matcher->measure, &test->samples, &pool->lots);
}

static int by_figures(const void *a, const void *b) {
    const CuLot *first = a;
    const CuLot *second = b;
    if (first->shape != second->shape)
        return cu_order(first->shape, second->shape);
    if (first->cu != second->cu)
        return cu_order(first->cu, second->cu);
    if (first->set->cu != second->set->cu)
        return cu_order(first->set->cu, second->set->cu);
    return cu_compare(first->set->legend, second->set->legend);
}

/* Makes one lot of those that tests of different names had in common. */
static void join_equal_lots(CuLots *lots) {
    CU_SORT(*lots, by_figures);
    size_t kept = 0;
    CU_EACH (const CuLot, lot, *lots) {
        CuLot *last = kept ? &lots->items[kept - 1] : NULL;
        if (last && last->shape == lot->shape && last->cu == lot->cu)
            last->count = cu_add(last->count, lot->count);
        else
            lots->items[kept++] = *lot;
    }
    lots->count = kept;
}

/* False when there are too many distinct costs, so that only histograms can be compared. */
static bool pair_pools(Matcher *matcher, const CuRoster *old, const CuRoster *new, bool noisy) {
    CuMatching *matching = &matcher->matching;
    Pool before = start_pool(matcher, old);
    Pool after = start_pool(matcher, new);
    /* When one side has more samples with no name, they may be those of a test that it lacks. */
    bool lost_names = cu_count_samples(&new->unnamed) > cu_count_samples(&old->unnamed);
    bool gained_names = cu_count_samples(&new->unnamed) < cu_count_samples(&old->unnamed);
    CU_EACH (const CuTestMatch, test, matching->tests) {
        if (can_pair(test))
            continue;
        if (lost_names)
            add_to_pool(matcher, &before, test->before);
        if (gained_names)
            add_to_pool(matcher, &after, test->after);
    }
    matching->nameless_before = before.outcomes;
    matching->nameless_after = after.outcomes;
    join_equal_lots(&before.lots);
    join_equal_lots(&after.lots);
    if (before.lots.count > CU_MAX_BUCKETS || after.lots.count > CU_MAX_BUCKETS)
        return false;
    cu_pair_without_names(matcher->arena, before.lots, after.lots, noisy, &matching->pairing);
    matching->noise_tolerated |= noisy && before.lots.count && after.lots.count;
    return true;
}

static CuOutcomes all_outcomes(const CuRoster *roster, const CuSpread *costs) {
    uint64_t failed = roster->unnamed_failed;
    uint64_t diverted = roster->unnamed_diverted;
    CU_EACH (const CuTestSamples, test, roster->tests) {
        failed = cu_add(failed, test->failed);
        diverted = cu_add(diverted, test->diverted);
    }
    return (CuOutcomes){cu_subtract(costs->count, failed), cu_add(failed, diverted)};
}

/* Of a figure that is made from all the samples, such as a histogram or a statistic. */
static CuFooting footing_of_all(const Matcher *matcher) {
    const CuSides *sides = matcher->sides;
    bool all_named = !sides->old->roster.unnamed.count && !sides->new->roster.unnamed.count;
    CuFooting all = {.same_programs = all_named,
                     .luck_before = all_named && matcher->matching.tests.count,
                     .luck_after = all_named,
                     .tolerate_pda_noise = matcher->policy->tolerate_pda_noise};
    CU_EACH (const CuTestMatch, test, matcher->matching.tests) {
        bool paired = cu_has_samples(test->before) && cu_has_samples(test->after);
        all.other_accounts |= test->footing.other_accounts;
        all.same_programs &= !paired || test->footing.same_programs;
        all.luck_before &= !test->before || cu_has_luck(test->before);
        all.luck_after &= !test->after || cu_has_luck(test->after);
    }
    return all;
}

static void pair_histograms(Matcher *matcher, const CuSpread *before, const CuSpread *after,
                            bool noisy) {
    CuMatching *matching = &matcher->matching;
    CuPairing *pairing = &matching->pairing;
    size_t first_pair = pairing->pairs.count;
    size_t first_doubt = pairing->doubts.count;
    cu_pair_spreads(matcher->arena, before, after, noisy, pairing);
    matching->noise_tolerated |= noisy && !before->dropped_bits && !after->dropped_bits;
    CuFooting footing = footing_of_all(matcher);
    footing.luck_before = footing.luck_after = false;
    for (size_t i = first_pair; i < pairing->pairs.count; i++)
        cu_settle_pair(&footing, &pairing->pairs.items[i]);
    for (size_t i = first_doubt; i < pairing->doubts.count; i++)
        cu_settle_pair(&footing, &pairing->doubts.items[i].harsh);
}

static void pair_samples(Matcher *matcher, const CuState *state, const CuSpread *old_spread,
                         const CuSpread *new_spread) {
    const CuBaselineEntry *old = matcher->sides->old;
    CuMatching *matching = &matcher->matching;
    CuArena scratch = {0};
    CU_EACH (CuTestMatch, test, matching->tests)
        if (can_pair(test))
            pair_test(matcher, &scratch, test);
    cu_arena_free(&scratch);
    bool noisy = cu_is_on(matcher->policy->tolerate_pda_noise, false);
    if (cu_roster_has_all(&old->roster, old->costs) &&
        cu_roster_has_all(&state->roster, &state->costs) &&
        pair_pools(matcher, &old->roster, &state->roster, noisy))
        return;
    if (cu_has_roster(old)) {
        matching->nameless_before = all_outcomes(&old->roster, old->costs);
        matching->nameless_after = all_outcomes(&state->roster, &state->costs);
    }
    pair_histograms(matcher, old_spread, new_spread, noisy);
}

/* How much lower the statistic would be with no luck. */
static uint64_t luck_in_statistic(const Matcher *matcher, const CuRoster *roster, uint64_t figure) {
    CuLots lots = {0};
    CuSpread spread = {0};
    CU_EACH (const CuTestSamples, test, roster->tests)
        cu_add_lots(matcher->arena, matcher->measure, &test->samples, &lots);
    CU_EACH (const CuLot, lot, lots)
        cu_spread_add_many(&spread, lot->cu - lot->luck, lot->count);
    uint64_t without = spread.count ? cu_statistic(&spread, matcher->policy->statistic) : figure;
    free(spread.histogram.items);
    return cu_subtract(figure, without);
}

static void pair_statistics(Matcher *matcher, const CuSpread *before, const CuSpread *after) {
    CuStatistic statistic = matcher->policy->statistic;
    CuPairing *pairing = &matcher->matching.pairing;
    cu_pair_figures(matcher->arena, cu_statistic(before, statistic), cu_statistic(after, statistic),
                    pairing);
    CuFooting footing = footing_of_all(matcher);
    if (!footing.other_accounts)
        return;
    CuCostPair *pair = pairing->pairs.items;
    pair->before.luck = luck_in_statistic(matcher, &matcher->sides->old->roster, pair->before.cu);
    pair->after.luck = luck_in_statistic(matcher, &matcher->sides->new->roster, pair->after.cu);
    cu_settle_pair(&footing, pair);
    cu_note_luck(&matcher->matching, &footing, pair);
}

CuMatching cu_match_samples(CuArena *arena, const CuPolicy *policy, CuMeasure measure,
                            const CuSides *sides, const CuState *state) {
    Matcher matcher = {.arena = arena, .policy = policy, .measure = measure, .sides = sides};
    const CuBaselineEntry *old = sides->old;
    bool own = measure == CU_MEASURE_OWN;
    const CuSpread *before = own && old->own ? old->own : old->costs;
    const CuSpread *after = own ? cu_own_spread(state) : &state->costs;
    if (cu_has_roster(old))
        join_tests(&matcher, &old->roster.tests, &state->roster.tests);
    if (!old->costs) /* cu-profiler kept one sum, and no own share. */
        cu_pair_figures(arena, old->actual_units, state->logged_sum, &matcher.matching.pairing);
    else if (policy->statistic)
        pair_statistics(&matcher, before, after);
    else
        pair_samples(&matcher, state, before, after);
    return matcher.matching;
}
