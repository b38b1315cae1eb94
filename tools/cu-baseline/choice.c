#include "choice.h"

#include "base/number.h"
#include "blame.h"
#include "model/provenance.h"

/* A guess is worth showing only when it is over the limit, or is all that there is. */
static bool is_worse(const CuLimit *limit, const CuCostPair *pair, const CuCostPair *other) {
    bool over = cu_breaks_limit(limit, pair);
    if (over != cu_breaks_limit(limit, other))
        return over;
    if (pair->guessed != other->guessed)
        return other->guessed;
    if (cu_strain(limit, pair) != cu_strain(limit, other))
        return cu_strain(limit, pair) > cu_strain(limit, other);
    return pair->after.cu > other->after.cu;
}

const CuCostPair *cu_worst_pair(const CuLimit *limit, CuCostPairs pairs) {
    const CuCostPair *worst = NULL;
    CU_EACH (const CuCostPair, pair, pairs)
        if (!worst || is_worse(limit, pair, worst))
            worst = pair;
    return worst;
}

/* When no limit is broken, a change comes before none, and then the higher cost. */
static bool says_more(const CuCostPair *pair, const CuCostPair *other) {
    if (pair->guessed != other->guessed)
        return other->guessed;
    if ((pair->change == 0) != (other->change == 0))
        return pair->change != 0;
    return pair->after.cu > other->after.cu;
}

CuChoice cu_choose_pair(const CuComparing *comparing, CuCostPairs totals, CuCostPairs own) {
    CuChoice choice = {0};
    double most_strain = 0;
    CU_EACH (const CuLimit, limit, comparing->limits) {
        const CuCostPair *pair =
            cu_worst_pair(limit, limit->measure == CU_MEASURE_OWN ? own : totals);
        if (pair && cu_breaks_limit(limit, pair) && cu_strain(limit, pair) > most_strain) {
            choice = (CuChoice){pair, limit->measure, true};
            most_strain = cu_strain(limit, pair);
        }
    }
    CU_EACH (const CuCostPair, pair, totals)
        if (!choice.over_limit && (!choice.pair || says_more(pair, choice.pair)))
            choice.pair = pair;
    return choice;
}

/* A histogram of own shares does not say what each sample cost in all, but a kept sample may. */
static uint64_t total_of(const CuBaselineEntry *entry, CuMeasure measure,
                         const CuCostSet *cost_set) {
    if (cost_set->set)
        return cost_set->set->cu;
    if (measure == CU_MEASURE_OWN)
        CU_EACH (const CuBaselineSample, sample, entry->samples)
            if (sample->own_cu.known && sample->own_cu.value == cost_set->cu)
                return sample->cu;
    return cost_set->cu;
}

void cu_blame_choice(const CuComparing *comparing, CuChoice choice, CuComparison *comparison) {
    const CuCostPair *pair = choice.pair;
    uint64_t difference = (uint64_t)cu_change(pair->before.cu, pair->after.cu);
    CuSamplePair samples = {total_of(comparing->sides->old, choice.measure, &pair->before),
                            total_of(comparing->sides->new, choice.measure, &pair->after),
                            pair->before.set, pair->after.set,
                            (int64_t)(difference - (uint64_t)pair->change)};
    /* The pair may be of own shares, and the luck of the whole samples includes their callees'. */
    if (pair->without_luck && samples.old_set && samples.new_set)
        samples.noise = cu_change(samples.old_set->luck.value, samples.new_set->luck.value);
    cu_blame(comparing->arena, comparing->sides, &samples, comparison);
}

const CuTestMatch *cu_test_of_choice(const CuComparing *comparing, CuChoice choice) {
    const CuMatching *matching = &comparing->matchings[choice.measure];
    size_t index = (size_t)(choice.pair - matching->pairing.pairs.items);
    CU_EACH (const CuTestMatch, test, matching->tests)
        if (index >= test->first_pair && index < test->end_pair)
            return test;
    return NULL;
}

CuChoice cu_find_unsettled(const CuComparing *comparing, CuCostPairs totals, CuCostPairs own) {
    CuChoice choice = {0};
    CU_EACH (const CuLimit, limit, comparing->limits)
        CU_EACH (const CuCostPair, pair, *(limit->measure == CU_MEASURE_OWN ? &own : &totals))
            if (pair->slack && cu_may_break_limit(limit, pair) &&
                (!choice.pair || pair->change > choice.pair->change))
                choice = (CuChoice){pair, limit->measure, false};
    return choice;
}

CuCount cu_charged(const CuComparing *comparing, CuChoice choice, const CuCostSet *cost_set) {
    const CuSides *sides = comparing->sides;
    return cu_count(total_of(cost_set == &choice.pair->before ? sides->old : sides->new,
                             choice.measure, cost_set));
}

bool cu_is_test_the_cause(const CuComparing *comparing, const CuTestMatch *test) {
    return test->footing.same_programs &&
           !cu_provenance_differs(comparing->sides->old->fingerprint.runtime,
                                  comparing->scenario->fingerprint.runtime);
}
