#include "parity.h"

#include "base/number.h"

#include <inttypes.h>

static uint64_t figure(const CuSampleStats *stats, CuStatistic statistic) {
    switch (statistic) {
    case CU_STATISTIC_MIN:
        return stats->min;
    case CU_STATISTIC_MEDIAN:
        return stats->median;
    case CU_STATISTIC_P95:
        return stats->p95;
    case CU_STATISTIC_MAX:
        return stats->max;
    case CU_STATISTIC_SUM:
        return stats->sum;
    default:
        return cu_round(stats->mean);
    }
}

/* cu-profiler gives one figure and one outcome, and writes 0 where it measured nothing. */
static CuMeasurement with_stats(CuArena *arena, const CuScenario *scenario) {
    CuMeasurement measurement = scenario->measurement;
    uint64_t cu = measurement.total_cu.value;
    if (scenario->origin || !cu)
        return measurement;
    uint64_t count = measurement.sample_stats ? cu_max(measurement.sample_stats->count, 1) : 1;
    measurement.failed_samples = cu_is_on(measurement.simulation_success, true) ? 0 : count;
    measurement.sample_stats = CU_NEW(arena, CuSampleStats);
    *measurement.sample_stats = (CuSampleStats){
        .count = 1, .min = cu, .median = cu, .max = cu, .mean = (double)cu, .p95 = cu, .sum = cu};
    return measurement;
}

static CuParityCell without_figure(CuParityCell cell, CuParityOutcome outcome, CuText reason) {
    cell.outcome = outcome;
    cell.reason = reason;
    return cell;
}

CuParityCell cu_parity_cell(CuArena *arena, const CuScenario *scenario, bool must_fail,
                            CuStatistic statistic) {
    if (!scenario)
        return (CuParityCell){.outcome = CU_PARITY_ABSENT};
    CuParityCell cell = {.scenario = scenario->name};
    CuMeasurement measurement = with_stats(arena, scenario);
    const CuSampleStats *stats = measurement.sample_stats;
    uint64_t count = stats ? stats->count : 0;
    uint64_t failed = measurement.failed_samples;
    uint64_t damaged = measurement.damaged_samples;
    if (scenario->origin == CU_ORIGIN_UNSEEN)
        return without_figure(cell, CU_PARITY_UNKNOWN, scenario->unknown_reason);
    if (!count && !failed && !damaged)
        return without_figure(cell, CU_PARITY_ABSENT, scenario->unknown_reason);
    cell.samples = cu_count(cu_max(count, cu_max(failed, damaged)));
    /* A damaged log may hide a sample's outcome, unless the report has already judged it. */
    bool judged =
        scenario->about.expected == CU_EXPECT_FAILURE && scenario->status == CU_STATUS_FAIL;
    if (must_fail && failed < count && (judged || cu_add(failed, damaged) < count))
        return without_figure(cell, CU_PARITY_ACCEPTED,
                              cu_format(arena, "%" PRIu64 " of %" PRIu64, count - failed, count));
    if (!must_fail && failed)
        return without_figure(
            cell, CU_PARITY_FAILED,
            cu_format(arena, "%" PRIu64 " of %" PRIu64, failed, cell.samples.value));
    if (!count || (must_fail && failed < count) || scenario->status == CU_STATUS_UNKNOWN ||
        measurement.total_basis == CU_BASIS_LOWER_BOUND)
        return without_figure(cell, CU_PARITY_UNKNOWN,
                              cu_or(scenario->unknown_reason, CU_TEXT("its log is damaged")));
    cell.outcome = must_fail ? CU_PARITY_REJECTED : CU_PARITY_MEASURED;
    cell.cu = cu_count(figure(stats, statistic));
    cell.min_cu = cu_count(stats->min);
    cell.max_cu = cu_count(stats->max);
    return cell;
}
