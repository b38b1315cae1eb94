#include "limits.h"

#include "base/number.h"
#include "formats.h"
#include "model/solana.h"

#include <math.h>

typedef struct Limit {
    CuText name;
    CuCount cu_estimate;
    CuCount measured_cu;
    uint64_t samples;
    CuText reason;
} Limit;

typedef struct Limits {
    double margin_pct;
    CU_LIST(Limit) scenarios;
} Limits;

static const CuField limit_fields[] = {
    CU_FIELD(Limit, name, CU_REQUIRED, "The scenario."),
    CU_FIELD(Limit, cu_estimate, CU_OPTIONAL,
             "measured_cu and the margin, rounded up, and at most 1,400,000."),
    CU_FIELD(Limit, measured_cu, CU_OPTIONAL,
             "Its dearest sample. Each Compute Budget instruction that you add costs 150 more."),
    CU_FIELD(Limit, samples, CU_ALWAYS, "How many samples that is the dearest of."),
    CU_FIELD(Limit, reason, CU_OPTIONAL, "Why it has no figure."),
};
static const CuShape limit_shape = CU_SHAPE("limit", Limit, limit_fields);
static const CuField limits_fields[] = {
    CU_FIELD(Limits, margin_pct, CU_ALWAYS, "The value of --margin-pct."),
    CU_NESTED(Limits, scenarios, CU_REQUIRED, LIST, limit_shape, "Sorted by name."),
};
const CuShape cu_limits_shape = CU_SHAPE("limits", Limits, limits_fields);

uint64_t cu_limit_with_margin(uint64_t units, double margin_pct) {
    return cu_min(cu_round(ceil((double)units * (100 + margin_pct) / 100 - 1e-9)),
                  CU_MAX_COMPUTE_LIMIT);
}

void cu_render_limits(const CuPage *page) {
    Limits limits = {.margin_pct = page->margin_pct.value};
    CU_EACH (const CuScenario, scenario, page->report->scenarios) {
        const CuMeasurement *measurement = &scenario->measurement;
        const CuSampleStats *stats = measurement->sample_stats;
        Limit limit = {.name = scenario->name,
                       .samples = stats ? stats->count : measurement->total_cu.known};
        if (!measurement->total_cu.known || measurement->total_basis == CU_BASIS_LOWER_BOUND ||
            scenario->unknown_reason.length) {
            limit.reason = cu_or(scenario->unknown_reason, CU_TEXT("it has no exact figure"));
        } else if (measurement->failed_samples >= limit.samples) {
            limit.reason = CU_TEXT("every sample failed, and a call that stops early costs less "
                                   "than one that succeeds");
        } else {
            limit.measured_cu = cu_count(stats ? stats->max : measurement->total_cu.value);
            limit.cu_estimate =
                cu_count(cu_limit_with_margin(limit.measured_cu.value, limits.margin_pct));
        }
        *CU_APPEND(page->arena, limits.scenarios) = limit;
    }
    cu_encode_document(page->out, &cu_limits_shape, &limits);
}
