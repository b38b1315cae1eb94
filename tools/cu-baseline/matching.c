#include "matching.h"

#include "base/number.h"
#include "baseline_file.h"
#include "measured_builds.h"
#include "model/histogram.h"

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
typedef struct Nameless {
    CuCostSets cost_sets;
    CuOutcomes outcomes;
} Nameless;

static Nameless start_nameless(const Matcher *matcher, const CuRoster *roster) {
    Nameless side = {
        .outcomes = {cu_subtract(cu_count_samples(&roster->unnamed), roster->unnamed_failed),
                     cu_add(roster->unnamed_failed, roster->unnamed_diverted)}};
    cu_add_sets(matcher->arena, matcher->measure, &roster->unnamed, &side.cost_sets);
    return side;
}

static void add_nameless(const Matcher *matcher, Nameless *side, const CuTestSamples *test) {
    if (!test)
        return;
    CuOutcomes outcomes = cu_outcomes_of(test);
    side->outcomes.succeeded = cu_add(side->outcomes.succeeded, outcomes.succeeded);
    side->outcomes.failed = cu_add(side->outcomes.failed, outcomes.failed);
    cu_add_sets(matcher->arena, matcher->measure, &test->samples, &side->cost_sets);
}

static int by_figures(const void *a, const void *b) {
    const CuCostSet *first = a;
    const CuCostSet *second = b;
    if (first->shape != second->shape)
        return cu_order(first->shape, second->shape);
    if (first->cu != second->cu)
        return cu_order(first->cu, second->cu);
    if (first->set->cu != second->set->cu)
        return cu_order(first->set->cu, second->set->cu);
    return cu_compare(first->set->legend, second->set->legend);
}

/* Makes one set of those that tests of different names had in common. */
static void join_equal_sets(CuCostSets *cost_sets) {
    CU_SORT(*cost_sets, by_figures);
    size_t kept = 0;
    CU_EACH (const CuCostSet, cost_set, *cost_sets) {
        CuCostSet *last = kept ? &cost_sets->items[kept - 1] : NULL;
        if (last && last->shape == cost_set->shape && last->cu == cost_set->cu)
            last->count = cu_add(last->count, cost_set->count);
        else
            cost_sets->items[kept++] = *cost_set;
    }
    cost_sets->count = kept;
}

/* False when there are too many distinct costs, so that only histograms can be compared. */
static bool pair_nameless(Matcher *matcher, const CuRoster *old, const CuRoster *new, bool noisy) {
    CuMatching *matching = &matcher->matching;
    Nameless before = start_nameless(matcher, old);
    Nameless after = start_nameless(matcher, new);
    /* When one side has more samples with no name, they may be those of a test that it lacks. */
    bool lost_names = cu_count_samples(&new->unnamed) > cu_count_samples(&old->unnamed);
    bool gained_names = cu_count_samples(&new->unnamed) < cu_count_samples(&old->unnamed);
    CU_EACH (const CuTestMatch, test, matching->tests) {
        if (can_pair(test))
            continue;
        if (lost_names)
            add_nameless(matcher, &before, test->before);
        if (gained_names)
            add_nameless(matcher, &after, test->after);
    }
    matching->nameless_before = before.outcomes;
    matching->nameless_after = after.outcomes;
    join_equal_sets(&before.cost_sets);
    join_equal_sets(&after.cost_sets);
    if (before.cost_sets.count > CU_MAX_BUCKETS || after.cost_sets.count > CU_MAX_BUCKETS)
        return false;
    cu_pair_without_names(matcher->arena, before.cost_sets, after.cost_sets, noisy,
                          &matching->pairing);
    matching->noise_tolerated |= noisy && before.cost_sets.count && after.cost_sets.count;
    return true;
}

static CuOutcomes all_outcomes(const CuRoster *roster, const CuHistogram *costs) {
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

static void pair_histograms(Matcher *matcher, const CuHistogram *before, const CuHistogram *after,
                            bool noisy) {
    CuMatching *matching = &matcher->matching;
    CuPairing *pairing = &matching->pairing;
    size_t first_pair = pairing->pairs.count;
    size_t first_doubt = pairing->doubts.count;
    cu_pair_histograms(matcher->arena, before, after, noisy, pairing);
    matching->noise_tolerated |= noisy && !before->dropped_bits && !after->dropped_bits;
    CuFooting footing = footing_of_all(matcher);
    footing.luck_before = footing.luck_after = false;
    for (size_t i = first_pair; i < pairing->pairs.count; i++)
        cu_settle_pair(&footing, &pairing->pairs.items[i]);
    for (size_t i = first_doubt; i < pairing->doubts.count; i++)
        cu_settle_pair(&footing, &pairing->doubts.items[i].harsh);
}

static void pair_samples(Matcher *matcher, const CuState *state, const CuHistogram *old_histogram,
                         const CuHistogram *new_histogram) {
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
        pair_nameless(matcher, &old->roster, &state->roster, noisy))
        return;
    if (cu_has_roster(old)) {
        matching->nameless_before = all_outcomes(&old->roster, old->costs);
        matching->nameless_after = all_outcomes(&state->roster, &state->costs);
    }
    pair_histograms(matcher, old_histogram, new_histogram, noisy);
}

/* How much lower the statistic would be with no luck. */
static uint64_t luck_in_statistic(const Matcher *matcher, const CuRoster *roster, uint64_t figure) {
    CuCostSets cost_sets = {0};
    CuHistogram histogram = {0};
    CU_EACH (const CuTestSamples, test, roster->tests)
        cu_add_sets(matcher->arena, matcher->measure, &test->samples, &cost_sets);
    CU_EACH (const CuCostSet, cost_set, cost_sets)
        cu_histogram_add_many(&histogram, cost_set->cu - cost_set->luck, cost_set->count);
    uint64_t without =
        histogram.count ? cu_statistic(&histogram, matcher->policy->statistic) : figure;
    free(histogram.buckets.items);
    return cu_subtract(figure, without);
}

static void pair_statistics(Matcher *matcher, const CuHistogram *before, const CuHistogram *after) {
    CuStatistic statistic = matcher->policy->statistic;
    CuCostPair *pair = CU_APPEND(matcher->arena, matcher->matching.pairing.pairs);
    *pair = cu_pair_of_figures(cu_statistic(before, statistic), cu_statistic(after, statistic));
    CuFooting footing = footing_of_all(matcher);
    if (!footing.other_accounts)
        return;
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
    const CuHistogram *before = own && old->own ? old->own : old->costs;
    const CuHistogram *after = own ? cu_own_histogram(state) : &state->costs;
    if (cu_has_roster(old))
        join_tests(&matcher, &old->roster.tests, &state->roster.tests);
    if (!old->costs) /* cu-profiler kept one sum, and no own share. */
        *CU_APPEND(arena, matcher.matching.pairing.pairs) =
            cu_pair_of_figures(old->actual_units, state->logged_sum);
    else if (policy->statistic)
        pair_statistics(&matcher, before, after);
    else
        pair_samples(&matcher, state, before, after);
    return matcher.matching;
}
