#include "matching.h"

#include "base/number.h"
#include "model/spread.h"
#include "store.h"

typedef struct Matcher {
    CuArena *arena;
    const CuPolicy *policy;
    CuMeasure measure;
    CuMatching matching;
} Matcher;

CuOutcomes cu_outcomes_of(const CuTestSamples *test) {
    return (CuOutcomes){cu_subtract(cu_count_samples(&test->samples), test->failed),
                        cu_add(test->failed, test->diverted)};
}

static void add_lots(CuArena *arena, CuMeasure measure, const CuSampleSets *sets, CuLots *lots) {
    CU_EACH (const CuSampleSet, set, *sets) {
        uint64_t cu = measure == CU_MEASURE_OWN ? cu_subtract(set->cu, set->called_cu) : set->cu;
        *CU_APPEND(arena, *lots) =
            (CuLot){.cu = cu, .count = cu_samples_in(set), .shape = set->shape, .set = set};
    }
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
        *CU_APPEND(matcher->arena, matcher->matching.tests) = match;
    }
}

static bool can_pair(const CuTestMatch *test) {
    return test->before && test->after && test->before->samples.count && test->after->samples.count;
}

static void pair_test(Matcher *matcher, CuArena *scratch, CuTestMatch *test) {
    CuMatching *matching = &matcher->matching;
    bool accounts_known = test->before->accounts.length && test->after->accounts.length;
    test->accounts_changed =
        accounts_known && !cu_equal(test->before->accounts, test->after->accounts);
    bool same_accounts = accounts_known && !test->accounts_changed;
    bool noisy =
        !same_accounts && cu_is_on(matcher->policy->tolerate_pda_noise, test->accounts_changed);
    CuLots before = {0};
    CuLots after = {0};
    CuPairing pairing = {0};
    cu_arena_reset(scratch);
    add_lots(scratch, matcher->measure, &test->before->samples, &before);
    add_lots(scratch, matcher->measure, &test->after->samples, &after);
    cu_pair_within_test(scratch, before, after, noisy, &pairing);
    test->first_pair = matching->pairing.pairs.count;
    CU_EACH (const CuCostPair, pair, pairing.pairs)
        *CU_APPEND(matcher->arena, matching->pairing.pairs) = *pair;
    test->end_pair = matching->pairing.pairs.count;
    CU_EACH (CuDoubt, doubt, pairing.doubts) {
        doubt->test = test->name;
        *CU_APPEND(matcher->arena, matching->pairing.doubts) = *doubt;
    }
    matching->noise_tolerated |= noisy;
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
    add_lots(matcher->arena, matcher->measure, &roster->unnamed, &pool.lots);
    return pool;
}

static void add_to_pool(const Matcher *matcher, Pool *pool, const CuTestSamples *test) {
    if (!test)
        return;
    CuOutcomes outcomes = cu_outcomes_of(test);
    pool->outcomes.succeeded = cu_add(pool->outcomes.succeeded, outcomes.succeeded);
    pool->outcomes.failed = cu_add(pool->outcomes.failed, outcomes.failed);
    add_lots(matcher->arena, matcher->measure, &test->samples, &pool->lots);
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
static bool pair_pools(Matcher *matcher, const CuRoster *old, const CuRoster *new, bool any_paired,
                       bool noisy) {
    CuMatching *matching = &matcher->matching;
    Pool before = start_pool(matcher, old);
    Pool after = start_pool(matcher, new);
    /* When one side has more samples with no name, they may be those of a test that it lacks. */
    bool lost_names = cu_count_samples(&new->unnamed) > cu_count_samples(&old->unnamed);
    bool gained_names = cu_count_samples(&new->unnamed) < cu_count_samples(&old->unnamed);
    CU_EACH (const CuTestMatch, test, matching->tests) {
        if (can_pair(test))
            continue;
        if (!any_paired || lost_names)
            add_to_pool(matcher, &before, test->before);
        if (!any_paired || gained_names)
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

static void pair_samples(Matcher *matcher, const CuBaselineEntry *old, const CuState *state,
                         const CuSpread *old_spread, const CuSpread *new_spread) {
    CuMatching *matching = &matcher->matching;
    CuArena scratch = {0};
    bool any_paired = false;
    /* A test's keys are drawn from its name, so renamed tests have others. */
    bool renamed = old->roster.tests.count && state->roster.tests.count;
    CU_EACH (CuTestMatch, test, matching->tests) {
        if (cu_has_samples(test->before) && cu_has_samples(test->after))
            renamed = false;
        if (can_pair(test)) {
            pair_test(matcher, &scratch, test);
            any_paired = true;
        }
    }
    cu_arena_free(&scratch);
    bool noisy = cu_is_on(matcher->policy->tolerate_pda_noise, renamed);
    if (cu_roster_has_all(&old->roster, old->costs) &&
        cu_roster_has_all(&state->roster, &state->costs) &&
        pair_pools(matcher, &old->roster, &state->roster, any_paired, noisy))
        return;
    if (cu_has_roster(old)) {
        matching->nameless_before = all_outcomes(&old->roster, old->costs);
        matching->nameless_after = all_outcomes(&state->roster, &state->costs);
    }
    cu_pair_spreads(matcher->arena, old_spread, new_spread, noisy, &matching->pairing);
    matching->noise_tolerated |= noisy && !old_spread->dropped_bits && !new_spread->dropped_bits;
}

CuMatching cu_match_samples(CuArena *arena, const CuPolicy *policy, CuMeasure measure,
                            const CuBaselineEntry *old, const CuState *state) {
    Matcher matcher = {.arena = arena, .policy = policy, .measure = measure};
    bool own = measure == CU_MEASURE_OWN;
    const CuSpread *before = own && old->own ? old->own : old->costs;
    const CuSpread *after = own ? cu_own_spread(state) : &state->costs;
    if (cu_has_roster(old))
        join_tests(&matcher, &old->roster.tests, &state->roster.tests);
    if (!old->costs) /* cu-profiler kept one sum, and no own share. */
        cu_pair_figures(arena, old->actual_units, state->logged_sum, &matcher.matching.pairing);
    else if (policy->statistic)
        cu_pair_figures(arena, cu_statistic(before, policy->statistic),
                        cu_statistic(after, policy->statistic), &matcher.matching.pairing);
    else
        pair_samples(&matcher, old, state, before, after);
    return matcher.matching;
}
