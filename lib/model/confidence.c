#include "confidence.h"

#include "base/figures.h"

static const double noisy_cv = 0.02;
static const double unreliable_cv = 0.10;
static const double poorly_marked_pct = 20;

typedef struct Rating {
    CuArena *arena;
    CuConfidence confidence;
} Rating;

static void cap(Rating *rating, CuLevel level, CuText reason) {
    if (level > rating->confidence.level)
        rating->confidence.level = level;
    *CU_APPEND(rating->arena, rating->confidence.reasons) = reason;
}

static void cap_for(Rating *rating, CuLevel level, uint64_t samples, const char *what) {
    if (samples)
        cap(rating, level,
            cu_format(rating->arena, "%s sample%s %s", cu_grouped(samples).text, cu_plural(samples),
                      what));
}

static void rate_low(Rating *rating, const CuScenario *scenario, const CuState *state) {
    const CuComparison *comparison = scenario->baseline_comparison;
    cap_for(rating, CU_LEVEL_LOW, state->unsound, "with no exact figure");
    cap_for(rating, CU_LEVEL_LOW, scenario->measurement.damaged_samples, "from a damaged log");
    if (comparison && comparison->ambiguous)
        cap(rating, CU_LEVEL_LOW,
            CU_TEXT("its samples can be paired with the baseline's in more than one way"));
    else if (scenario->unknown_reason.length && !state->unsound &&
             !scenario->measurement.damaged_samples)
        cap(rating, CU_LEVEL_LOW,
            CU_TEXT("a damaged part of the log may hold more of its samples"));
    cap_for(rating, CU_LEVEL_LOW, state->unbalanced, "with unbalanced scope markers");
    if (scenario->about.expected)
        cap_for(rating, CU_LEVEL_LOW,
                scenario->about.expected == CU_EXPECT_FAILURE ? state->succeeded : state->failed,
                "with the wrong outcome");
    for (size_t i = 0; comparison && i < comparison->stale_reasons.count; i++)
        cap(rating, CU_LEVEL_LOW,
            cu_join(rating->arena, CU_TEXT("the baseline is stale: "),
                    comparison->stale_reasons.items[i]));
}

static void rate_medium(Rating *rating, const CuMeasurement *measurement, const CuState *state) {
    const CuSampleStats *stats = measurement->sample_stats;
    /* Recorded calls differ because their inputs do. Only repeats of one input can be noisy. */
    if (stats && state->live == state->seen && state->live > 1 && stats->cv >= noisy_cv)
        cap(rating, stats->cv >= unreliable_cv ? CU_LEVEL_LOW : CU_LEVEL_MEDIUM,
            cu_format(rating->arena, "repeats of the same input vary by %.1f%%", 100 * stats->cv));
    cap_for(rating, CU_LEVEL_MEDIUM, state->inferred,
            "whose transaction boundary was inferred from the `of Y` figures");
    if (measurement->instrumentation_overhead_pct.known &&
        measurement->unattributed_pct.value >= poorly_marked_pct)
        cap(rating, CU_LEVEL_MEDIUM,
            cu_format(rating->arena, "%.0f%% of the cost lies outside its scopes and CPIs",
                      measurement->unattributed_pct.value));
    if (stats && stats->resolution)
        cap(rating, CU_LEVEL_MEDIUM,
            cu_format(rating->arena,
                      "over 1,024 distinct costs, so all but the minimum, maximum and sum are good "
                      "to %s CU",
                      cu_grouped(stats->resolution).text));
}

CuConfidence cu_rate_confidence(CuArena *arena, const CuScenario *scenario) {
    static const CuState no_state;
    const CuState *state = scenario->state ? scenario->state : &no_state;
    const CuMeasurement *measurement = &scenario->measurement;
    Rating rating = {arena, {.level = CU_LEVEL_HIGH}};
    if (!measurement->total_cu.known) {
        cap(&rating, CU_LEVEL_UNKNOWN, CU_TEXT("nothing was measured"));
        return rating.confidence;
    }
    rate_low(&rating, scenario, state);
    rate_medium(&rating, measurement, state);
    if (rating.confidence.level == CU_LEVEL_HIGH)
        cap(&rating, CU_LEVEL_HIGH, CU_TEXT("every sample's figure is exact, from a whole log"));
    if (scenario->baseline_comparison && scenario->baseline_comparison->matched)
        cap(&rating, CU_LEVEL_HIGH, CU_TEXT("baseline matched"));
    if (measurement->instrumentation_overhead_pct.known)
        cap(&rating, CU_LEVEL_HIGH,
            cu_format(arena, "markers and readings are about %.0f%% of the cost",
                      measurement->instrumentation_overhead_pct.value));
    return rating.confidence;
}
