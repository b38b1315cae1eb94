#include "policy.h"

#include "base/figures.h"
#include "base/number.h"
#include "record/records.h"
#include "record/verdict.h"

#include <inttypes.h>

/* A policy gives a result with no status when it does not apply. */
typedef CuPolicyResult Check(CuArena *arena, const CuPolicy *policy,
                             const CuMeasurement *measurement);

static CuPolicyResult result(bool tripped, CuStatus status, double actual, double limit,
                             CuText message) {
    return (CuPolicyResult){.status = tripped ? status : CU_STATUS_PASS,
                            .actual = cu_real(cu_tidy(actual)),
                            .expected = cu_real(limit),
                            .message = message};
}

static double used_pct(const CuPolicy *policy, const CuMeasurement *measurement) {
    return 100 * (double)measurement->total_cu.value / (double)policy->budget.value;
}

static CuPolicyResult check_budget(CuArena *arena, const CuPolicy *policy,
                                   const CuMeasurement *measurement) {
    uint64_t total = measurement->total_cu.value;
    uint64_t budget = policy->budget.value;
    if (!policy->budget.known)
        return (CuPolicyResult){0};
    CuText figure =
        cu_format(arena, "%s%s%s%s CU", cu_enum_name(cu_statistic_names, policy->statistic),
                  policy->statistic ? " " : "",
                  measurement->total_basis == CU_BASIS_LOWER_BOUND ? "at least " : "",
                  cu_grouped(total).text);
    return result(total > budget, CU_STATUS_FAIL, (double)total, (double)budget,
                  total > budget
                      ? cu_format(arena, "%s is %s over the budget of %s", figure.data,
                                  cu_grouped(total - budget).text, cu_grouped(budget).text)
                      : cu_format(arena, "%s is within the budget of %s", figure.data,
                                  cu_grouped(budget).text));
}

/* Listed only when it trips, and not once the budget itself has. */
static CuPolicyResult check_nearness(CuArena *arena, const CuPolicy *policy,
                                     const CuMeasurement *measurement) {
    uint64_t budget = policy->budget.value;
    double limit = policy->warn_at_budget_pct.value;
    if (!budget || !policy->warn_at_budget_pct.known || measurement->total_cu.value > budget ||
        used_pct(policy, measurement) < limit * (1 - 1e-14))
        return (CuPolicyResult){0};
    return result(true, CU_STATUS_WARN, used_pct(policy, measurement), limit,
                  cu_format(arena, "%s CU is %.1f%% of the budget of %s; the warning is at %g%%",
                            cu_grouped(measurement->total_cu.value).text,
                            used_pct(policy, measurement), cu_grouped(budget).text, limit));
}

static CuPolicyResult check_margin(CuArena *arena, const CuPolicy *policy,
                                   const CuMeasurement *measurement) {
    double limit = policy->min_margin_pct.value;
    if (!policy->budget.value || !policy->min_margin_pct.known)
        return (CuPolicyResult){0};
    double margin = 100 - used_pct(policy, measurement);
    return result(margin < limit - 1e-9, CU_STATUS_WARN, margin, limit,
                  cu_format(arena, "%.1f%% of the budget of %s is left; the least allowed is %g%%",
                            margin, cu_grouped(policy->budget.value).text, limit));
}

static CuPolicyResult check_count(CuArena *arena, CuCount limit, CuCount actual, const char *what) {
    if (!limit.known)
        return (CuPolicyResult){0};
    return result(actual.value > limit.value, CU_STATUS_FAIL, (double)actual.value,
                  (double)limit.value,
                  cu_format(arena, "%s is %" PRIu64 "; the limit is %" PRIu64, what, actual.value,
                            limit.value));
}

static CuPolicyResult check_cpi_count(CuArena *arena, const CuPolicy *policy,
                                      const CuMeasurement *measurement) {
    return check_count(arena, policy->max_cpi_count, measurement->cpi_count,
                       "the most CPIs in a sample");
}

static CuPolicyResult check_cpi_depth(CuArena *arena, const CuPolicy *policy,
                                      const CuMeasurement *measurement) {
    return check_count(arena, policy->max_cpi_depth, measurement->cpi_depth,
                       "the deepest nesting of CPIs");
}

static CuPolicyResult check_share(CuArena *arena, CuReal limit, CuReal actual, const char *what) {
    if (!limit.known || !actual.known)
        return (CuPolicyResult){0};
    return result(actual.value > limit.value, CU_STATUS_WARN, actual.value, limit.value,
                  cu_format(arena, "%.1f%% of the cost %s; the limit is %g%%", actual.value, what,
                            limit.value));
}

static CuPolicyResult check_unattributed(CuArena *arena, const CuPolicy *policy,
                                         const CuMeasurement *measurement) {
    return check_share(arena, policy->max_unattributed_pct, measurement->unattributed_pct,
                       "is in neither a CPI nor a scope");
}

static CuPolicyResult check_overhead(CuArena *arena, const CuPolicy *policy,
                                     const CuMeasurement *measurement) {
    return check_share(arena, policy->instrumentation_overhead_warn_pct,
                       measurement->instrumentation_overhead_pct, "is markers and readings");
}

static const struct Policy {
    const char *id;
    Check *check;
    bool needs_whole_tree;
    const char *remediation;
} policies[] = {
    {"absolute_max_cu", check_budget, false,
     "Find the dearest call or scope with `cu-ci explain`, or raise the budget."},
    {"warn_at_budget_pct", check_nearness, false,
     "Make room now: a small rise will break the budget."},
    {"min_margin_pct", check_margin, false,
     "Make room: mainnet accounts and bump searches can cost more than the tests do."},
    {"max_cpi_count", check_cpi_count, true,
     "Batch the transfers, or skip calls that change nothing: each CPI costs about 1,000 CU before "
     "it runs."},
    {"max_cpi_depth", check_cpi_depth, true,
     "Call the inner program directly, so that others can still call yours within the runtime's "
     "depth limit."},
    {"max_unattributed_pct", check_unattributed, false,
     "Put scope markers around account validation, deserialisation and the math."},
    {"instrumentation_overhead_warn_pct", check_overhead, false,
     "Take markers out of loops, and build without them to set budgets."},
};

bool cu_has_absolute_gate(const CuPolicy *policy) {
    return cu_is_on(policy->fail_on_budget, true) &&
           (policy->budget.known || policy->max_cpi_count.known || policy->max_cpi_depth.known);
}

void cu_hold_to_limits(CuArena *arena, CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    for (const struct Policy *policy = policies;
         measurement->total_cu.known && policy < policies + CU_LENGTH(policies); policy++) {
        CuPolicyResult found = policy->check(arena, &scenario->policy, measurement);
        /* A reported total outlasts a damaged log, and the count of its calls does not. */
        if (found.status == CU_STATUS_PASS && policy->needs_whole_tree &&
            measurement->damaged_samples && scenario->origin >= CU_ORIGIN_FILE &&
            scenario->origin <= CU_ORIGIN_NAMED && !scenario->unknown_reason.length) {
            scenario->unknown_reason = cu_format(
                arena, "the log does not show every call, so %s cannot be held: %.*s", policy->id,
                CU_SHOW(scenario->parser_warnings.count ? scenario->parser_warnings.items[0]
                                                        : CU_TEXT("it is damaged")));
            cu_worsen(&scenario->status, CU_STATUS_UNKNOWN);
        }
        if (!found.status || (found.status == CU_STATUS_PASS && scenario->unknown_reason.length))
            continue;
        found.policy_id = cu_text(policy->id);
        found.remediation = cu_text(policy->remediation);
        cu_add_result(arena, &scenario->policy_results, &scenario->status, found);
        if (found.status == CU_STATUS_FAIL && cu_is_on(scenario->policy.fail_on_budget, true))
            cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_POLICY, found.message);
    }
}

void cu_require_measurement(CuArena *arena, CuScenario *scenario) {
    if (!scenario->unknown_reason.length || !scenario->gated || !scenario->state ||
        !scenario->state->seen)
        return;
    CuVerdicts others = {0};
    bool over = false;
    CU_EACH (const CuVerdict, verdict, scenario->verdicts) {
        over |= verdict->exit == CU_EXIT_POLICY;
        if (!cu_equal(verdict->reason, scenario->unknown_reason))
            *CU_APPEND(arena, others) = *verdict;
    }
    scenario->verdicts = others;
    if (!over)
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_UNMEASURED, scenario->unknown_reason);
}

bool cu_is_regression_result(const CuPolicyResult *result) {
    return cu_contains(result->policy_id, "regression");
}

bool cu_is_budget_result(const CuPolicyResult *result) {
    return cu_is(result->policy_id, "absolute_max_cu") ||
           cu_is(result->policy_id, "warn_at_budget_pct") ||
           cu_is(result->policy_id, "min_margin_pct");
}

CuDiagnosticRole cu_diagnostic_role(const CuDiagnostic *diagnostic) {
    static const char *const echoes[] = {"absolute_budget_exceeded", "near_budget_limit",
                                         "regression_exceeded", "low_confidence", NULL};
    static const char *const reasons[] = {"coverage_changed", "stale_baseline", "baseline_improved",
                                          NULL};
    static const char *const caveats[] = {"pda_noise", "mixed_instructions", NULL};
    if (diagnostic->role)
        return diagnostic->role;
    if (diagnostic->rule || cu_enum_value(reasons, diagnostic->id))
        return CU_ROLE_REASON;
    if (cu_enum_value(echoes, diagnostic->id))
        return CU_ROLE_ECHO;
    return cu_enum_value(caveats, diagnostic->id) ? CU_ROLE_CAVEAT : CU_ROLE_ADVICE;
}

bool cu_is_selected(const CuRun *run, CuText name, const CuTexts *tags) {
    bool tagged = !run->tags.count;
    CU_EACH (const CuText, tag, *tags)
        tagged |= cu_texts_contain(&run->tags, *tag);
    return tagged && (!run->scenarios.count || cu_texts_contain(&run->scenarios, name));
}
