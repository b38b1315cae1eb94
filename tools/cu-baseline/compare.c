#include "compare.h"

#include "base/figures.h"
#include "base/number.h"
#include "entry.h"
#include "model/costs.h"
#include "model/pairing.h"
#include "model/spread.h"
#include "record/records.h"
#include "record/verdict.h"

#include <math.h>

typedef struct Limit {
    const char *policy_id;
    CuReal value;
    bool is_percent;
    bool of_own_share;
} Limit;

static CuCostPairs pair_up(CuArena *arena, const CuPolicy *policy, const CuSpread *before,
                           const CuSpread *after) {
    if (!policy->statistic)
        return (cu_is_on(policy->tolerate_pda_noise, false)
                    ? cu_pair_through_pda_noise
                    : cu_pair_like_samples)(arena, before, after);
    CuCostPairs pairs = {0};
    uint64_t old = cu_statistic(before, policy->statistic);
    uint64_t new = cu_statistic(after, policy->statistic);
    *CU_APPEND(arena, pairs) = (CuCostPair){old, new, cu_change(old, new)};
    return pairs;
}

static bool is_over(const Limit *limit, uint64_t before, int64_t change) {
    return limit->value.known && change > 0 &&
           (limit->is_percent ? cu_exceeds_percent((double)change, before, limit->value.value)
                              : (double)change > limit->value.value);
}

/* The change as a multiple of what the limit allows. */
static double strain(const Limit *limit, const CuCostPair *pair) {
    double allowed =
        limit->is_percent ? limit->value.value / 100 * (double)pair->before : limit->value.value;
    return (double)pair->change / fmax(allowed, 1e-6);
}

/* The dearest cost that both sides have, for when nothing changed. */
static CuCostPair unchanged_pair(const CuSpread *before, const CuSpread *after) {
    const CuBuckets *old = &before->histogram;
    const CuBuckets *new = &after->histogram;
    for (size_t i = old->count, j = new->count;
         i &&j && !before->dropped_bits && !after->dropped_bits;) {
        uint64_t old_cu = old->items[i - 1].cu;
        uint64_t new_cu = new->items[j - 1].cu;
        if (old_cu == new_cu)
            return (CuCostPair){old_cu, new_cu, 0};
        i -= old_cu > new_cu;
        j -= new_cu > old_cu;
    }
    uint64_t cu = cu_min(before->max, after->max);
    return (CuCostPair){cu, cu, 0};
}

static CuCostPair dearest_pair(const CuCostPairs *pairs, CuCostPair fallback) {
    CU_EACH (const CuCostPair, pair, *pairs)
        if (pair == pairs->items || pair->after >= fallback.after)
            fallback = *pair;
    return fallback;
}

static CuCostPair worst_pair(const Limit *limit, const CuCostPairs *pairs, CuCostPair fallback) {
    CU_EACH (const CuCostPair, pair, *pairs)
        if (pair == pairs->items || strain(limit, pair) >= strain(limit, &fallback))
            fallback = *pair;
    return fallback;
}

static CuText describe(CuArena *arena, const Limit *limit, const CuPolicy *policy,
                       CuCostPair pair) {
    CuReal percent = cu_percent((double)pair.change, pair.before);
    const char *statistic = cu_enum_name(cu_statistic_names, policy->statistic);
    return cu_format(
        arena, "%s%s%s%s to %s CU is %s%s%s%s%s; the limit is %s", statistic, *statistic ? " " : "",
        limit->of_own_share ? "own code from " : "", cu_grouped(pair.before).text,
        cu_grouped(pair.after).text, cu_signed(pair.change).text, percent.known ? " (" : "",
        percent.known ? cu_signed_percent(percent.value).text : "", percent.known ? ")" : "",
        pair.change != cu_change(pair.before, pair.after) ? " apart from PDA noise" : "",
        limit->is_percent
            ? cu_format(arena, "%g%%", limit->value.value).data
            : cu_format(arena, "%s CU", cu_grouped(cu_round(limit->value.value)).text).data);
}

/* Returns whether the pair is over the limit. */
static bool hold(CuArena *arena, const Limit *limit, CuCostPair pair, CuScenario *scenario) {
    bool over = is_over(limit, pair.before, pair.change);
    if (!over && scenario->unknown_reason.length)
        return false;
    CuPolicyResult result = {
        .policy_id = cu_text(limit->policy_id),
        .status = over ? CU_STATUS_FAIL : CU_STATUS_PASS,
        .actual = !limit->is_percent || !pair.change ? cu_real((double)pair.change)
                                                     : cu_percent((double)pair.change, pair.before),
        .expected = limit->value,
        .message = describe(arena, limit, &scenario->policy, pair),
        .remediation =
            CU_TEXT("Look at the call paths that grew. If the rise is meant, approve it."),
    };
    cu_add_result(arena, &scenario->policy_results, &scenario->status, result);
    if (over && cu_is_on(scenario->policy.fail_on_regression, true))
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_POLICY, result.message);
    return over;
}

static void find_staleness(CuArena *arena, const CuFingerprint *old, const CuFingerprint *new,
                           CuComparison *comparison) {
    const struct {
        CuText old, new;
        const char *reason;
    } parts[] = {
        {old->scenario_hash, new->scenario_hash,
         "the scenario's match rule or expected outcome changed"},
        {old->fixture_hash, new->fixture_hash, "its fixture files changed"},
        {old->config_hash, new->config_hash,
         "the config or flags now pick its samples another way"},
        {old->runtime, new->runtime,
         cu_format(arena, "the runtime changed from %.*s to %.*s", CU_SHOW(old->runtime),
                   CU_SHOW(new->runtime))
             .data},
    };
    for (size_t i = 0; i < CU_LENGTH(parts); i++)
        if (parts[i].old.length && parts[i].new.length && !cu_equal(parts[i].old, parts[i].new))
            *CU_APPEND(arena, comparison->stale_reasons) = cu_text(parts[i].reason);
    comparison->program_changed = old->program_binary_hash.length &&
                                  new->program_binary_hash.length &&
                                  !cu_equal(old->program_binary_hash, new->program_binary_hash);
}

static void add_notes(CuArena *arena, const CuBaselineEntry *old, const CuScenario *scenario,
                      CuComparison *comparison) {
    const CuPolicy *policy = &scenario->policy;
    uint64_t dropped_bits =
        old->costs ? cu_max(old->costs->dropped_bits, scenario->state->costs.dropped_bits) : 0;
    if (!old->costs)
        *CU_APPEND(arena, comparison->notes) =
            CU_TEXT("cu-profiler wrote this baseline, so the sum of logged CU is compared; a new "
                    "`cu-ci baseline save` gives blame");
    else if (dropped_bits && (!policy->statistic || policy->statistic == CU_STATISTIC_MEDIAN ||
                              policy->statistic == CU_STATISTIC_P95))
        *CU_APPEND(arena, comparison->notes) = cu_format(
            arena,
            "there are over 1,024 distinct costs, so all but the ends are compared to within %s CU",
            cu_grouped((uint64_t)1 << dropped_bits).text);
    else if (!policy->statistic && cu_is_on(policy->tolerate_pda_noise, false))
        *CU_APPEND(arena, comparison->notes) = cu_format(
            arena,
            "PDA noise is discounted: with %s and %s samples, a change under about %s CU is known "
            "only modulo 1,500",
            cu_grouped(old->costs->count).text, cu_grouped(scenario->state->costs.count).text,
            cu_grouped(cu_round(cu_pda_chance((double)old->costs->count,
                                              (double)scenario->state->costs.count)))
                .text);
}

/* With no pair of totals to show, the kept sample whose own share is that of the pair stands in. */
static CuCostPair totals_for_own_pair(const CuBaselineEntry *old, const CuScenario *scenario,
                                      CuCostPair own, CuCostPair fallback) {
    CuCount before = {0};
    CuCount after = {0};
    CU_EACH (const CuBaselineSample, sample, old->samples)
        before = sample->own_cu.value == own.before ? cu_count(sample->cu) : before;
    CU_EACH (const CuSample, sample, scenario->state->samples)
        after = cu_own_units(&sample->run.instructions).value == own.after ? sample->run.total_cu
                                                                           : after;
    return before.known && after.known ? (CuCostPair){before.value, after.value, 0} : fallback;
}

/* Holds each limit, and returns the pair to show. */
static CuCostPair hold_limits(CuArena *arena, const CuBaselineEntry *old, CuScenario *scenario,
                              CuComparison *comparison) {
    const CuPolicy *policy = &scenario->policy;
    const CuState *state = scenario->state;
    const Limit limits[] = {
        {"max_regression_pct", policy->max_regression_pct, true, false},
        {"max_regression_units",
         {(double)policy->max_regression_units.value, policy->max_regression_units.known},
         false,
         false},
        {"max_self_regression_pct", policy->max_self_regression_pct, true, true},
    };
    CuCostPair unchanged = {old->actual_units, state->logged_sum,
                            cu_change(old->actual_units, state->logged_sum)};
    CuCostPairs totals = {&unchanged, 1, 1};
    if (old->costs) {
        totals = pair_up(arena, policy, old->costs, &state->costs);
        unchanged = unchanged_pair(old->costs, &state->costs);
    }
    CuCostPair shown = dearest_pair(&totals, unchanged);
    double worst = 0;
    for (const Limit *limit = limits; limit < limits + CU_LENGTH(limits); limit++) {
        if (!limit->value.known)
            continue;
        /* cu-profiler kept no own share, so the whole sum is held to that limit instead. */
        bool own = limit->of_own_share && old->costs;
        const CuSpread *old_own = old->own ? old->own : old->costs;
        CuCostPairs pairs = own ? pair_up(arena, policy, old_own, cu_own_spread(state)) : totals;
        CuCostPair pair = worst_pair(
            limit, &pairs, own ? unchanged_pair(old_own, cu_own_spread(state)) : unchanged);
        if (hold(arena, limit, pair, scenario) && strain(limit, &pair) > worst) {
            worst = strain(limit, &pair);
            shown = own ? totals_for_own_pair(old, scenario, pair, shown) : pair;
        }
        CU_EACH (const CuCostPair, gain, pairs)
            comparison->improved |=
                !scenario->unknown_reason.length && is_over(limit, gain->before, -gain->change);
    }
    return shown;
}

void cu_compare_scenario(CuArena *arena, const CuBaselineEntry *old, CuScenario *scenario) {
    CuComparison *comparison = scenario->baseline_comparison = CU_NEW(arena, CuComparison);
    CuCostPair shown = hold_limits(arena, old, scenario, comparison);
    comparison->baseline_units = shown.before;
    comparison->current_units = shown.after;
    comparison->delta_units = cu_change(shown.before, shown.after);
    comparison->delta_pct = comparison->delta_units
                                ? cu_percent((double)comparison->delta_units, shown.before)
                                : cu_real(0);
    comparison->legacy = !old->costs;
    if (!cu_equal(old->name, scenario->name))
        comparison->baseline_name = old->name;
    if (old->costs) {
        find_staleness(arena, &old->fingerprint, &scenario->fingerprint, comparison);
        comparison->baseline_samples = cu_count(old->costs->count);
        if (old->costs->count != scenario->state->seen)
            cu_worsen(&scenario->status, CU_STATUS_WARN);
    }
    comparison->matched = !comparison->stale_reasons.count;
    if (!comparison->matched && cu_is_on(scenario->policy.fail_on_stale_baseline, false))
        cu_add_verdict(
            arena, &scenario->verdicts, CU_EXIT_BASELINE,
            cu_join(arena, CU_TEXT("the baseline is stale, and fail_on_stale_baseline is set: "),
                    comparison->stale_reasons.items[0]));
    add_notes(arena, old, scenario, comparison);
    cu_blame(arena, old, scenario, comparison);
}
