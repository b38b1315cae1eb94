#include "test_pairs.h"

#include "base/number.h"
#include "model/cost_sets.h"
#include "model/histogram.h"
#include "model/noise.h"

bool cu_has_luck(const CuTestSamples *test) {
    CU_EACH (const CuSampleSet, set, test->samples)
        if (!set->luck.known)
            return false;
    return !test->pooled;
}

static bool counts_every_unit(const CuFooting *footing) {
    return footing->same_accounts || !cu_is_on(footing->tolerate_pda_noise, true);
}

static bool takes_luck_out(const CuFooting *footing) {
    return !counts_every_unit(footing) && footing->luck_before && footing->luck_after;
}

bool cu_guesses_noise(const CuFooting *footing) {
    return cu_is_on(footing->tolerate_pda_noise, false) && !footing->same_accounts &&
           !takes_luck_out(footing) && !(footing->other_accounts && footing->same_programs);
}

/* Whether the keys may have moved a cost by a figure that is not known. */
static bool lacks_luck(const CuFooting *footing) {
    return footing->other_accounts && !counts_every_unit(footing) && !takes_luck_out(footing);
}

void cu_add_sets(CuArena *arena, CuMeasure measure, const CuSampleSets *sets,
                 CuCostSets *cost_sets) {
    bool own = measure == CU_MEASURE_OWN;
    CU_EACH (const CuSampleSet, set, *sets) {
        uint64_t cu = cu_subtract(set->cu, own ? set->called_cu : 0);
        uint64_t luck = cu_subtract(set->luck.value, own ? set->called_luck : 0);
        *CU_APPEND(arena, *cost_sets) = (CuCostSet){.cu = cu,
                                                    .luck = cu_min(luck, cu),
                                                    .count = cu_samples_in(set),
                                                    .shape = set->shape,
                                                    .set = set};
    }
}

void cu_settle_pair(const CuFooting *footing, CuCostPair *pair) {
    const CuCostSet *before = &pair->before;
    const CuCostSet *after = &pair->after;
    if (cu_guesses_noise(footing))
        return;
    bool same_calls = cu_make_same_calls(before, after);
    pair->change = cu_change(before->cu, after->cu);
    if (counts_every_unit(footing))
        return;
    if (footing->other_accounts && footing->same_programs && (same_calls || footing->same_sends)) {
        pair->change = 0;
    } else if (takes_luck_out(footing)) {
        pair->without_luck = true;
        pair->change = cu_change(before->cu - before->luck, after->cu - after->luck);
    } else if (footing->other_accounts) {
        pair->needs_luck = true;
        if (same_calls && (!pair->change || cu_searches_explain(before->cu, after->cu)))
            pair->change = 0;
        else
            pair->slack = cu_round(cu_pda_chance(cu_likely_variance(before->cu), 1, 1));
    }
}

/* Sets that only luck set apart become one, in the place of the first. */
static void take_luck_out(CuCostSets *cost_sets) {
    size_t kept = 0;
    CU_EACH (CuCostSet, cost_set, *cost_sets) {
        cost_set->cu -= cost_set->luck;
        CuCostSet *equal = cost_sets->items;
        while (equal < cost_sets->items + kept &&
               (equal->cu != cost_set->cu || equal->shape != cost_set->shape))
            equal++;
        if (equal < cost_sets->items + kept)
            equal->count = cu_add(equal->count, cost_set->count);
        else
            cost_sets->items[kept++] = *cost_set;
    }
    cost_sets->count = kept;
}

static void settle(const CuFooting *footing, CuCostPair *pair) {
    if (takes_luck_out(footing)) {
        pair->before.cu += pair->before.luck;
        pair->after.cu += pair->after.luck;
    }
    cu_settle_pair(footing, pair);
}

CuPairing cu_pair_test_samples(CuArena *arena, CuMeasure measure, const CuFooting *footing,
                               const CuTestSamples *before, const CuTestSamples *after) {
    CuCostSets old = {0};
    CuCostSets new = {0};
    cu_add_sets(arena, measure, &before->samples, &old);
    cu_add_sets(arena, measure, &after->samples, &new);
    if (takes_luck_out(footing)) {
        take_luck_out(&old);
        take_luck_out(&new);
    }
    CuPairing pairing = {0};
    cu_pair_within_test(arena, old, new, lacks_luck(footing) || cu_guesses_noise(footing),
                        &pairing);
    CU_EACH (CuCostPair, pair, pairing.pairs)
        settle(footing, pair);
    CU_EACH (CuDoubt, doubt, pairing.doubts) {
        settle(footing, &doubt->harsh);
        doubt->test = after->name;
    }
    return pairing;
}
