#include "policy.h"

#include "base/figures.h"
#include "base/number.h"
#include "record/records.h"
#include "record/verdict.h"
#include "solana.h"

/* What a policy found. It has no message when there is nothing to list. */
typedef struct Finding {
    bool tripped;
    double actual;
    double limit;
    CuText message;
    CuText unknown_reason; /* the figure that it needs was not measured */
} Finding;

/* Called only when the policy's key is set, and the scenario has a total. */
typedef Finding Check(CuArena *arena, const CuScenario *scenario);

static double used_pct(const CuScenario *scenario) {
    return 100 * (double)scenario->measurement.total_cu.value /
           (double)scenario->policy.budget.value;
}

static Finding check_budget(CuArena *arena, const CuScenario *scenario) {
    CuStatistic statistic = scenario->policy.statistic;
    uint64_t total = scenario->measurement.total_cu.value;
    uint64_t budget = scenario->policy.budget.value;
    CuText figure = cu_format(
        arena, "%s%s%s%s CU", cu_enum_name(cu_statistic_names, statistic), statistic ? " " : "",
        scenario->measurement.total_basis == CU_BASIS_LOWER_BOUND ? "at least " : "",
        cu_grouped(total).text);
    Finding found = {.tripped = total > budget, .actual = (double)total, .limit = (double)budget};
    if (found.tripped)
        found.message = cu_format(arena, "%s is %s over the budget of %s", figure.data,
                                  cu_grouped(total - budget).text, cu_grouped(budget).text);
    else
        found.message =
            cu_format(arena, "%s is within the budget of %s", figure.data, cu_grouped(budget).text);
    return found;
}

/* Listed only when it trips, and not once the budget itself has. */
static Finding check_nearness(CuArena *arena, const CuScenario *scenario) {
    uint64_t total = scenario->measurement.total_cu.value;
    uint64_t budget = scenario->policy.budget.value;
    double limit = scenario->policy.warn_at_budget_pct.value;
    if (!budget || total > budget || used_pct(scenario) < limit * (1 - 1e-14))
        return (Finding){0};
    return (Finding){
        true, used_pct(scenario), limit,
        .message =
            cu_format(arena, "%s CU is %.1f%% of the budget of %s; the warning is at %g%%",
                      cu_grouped(total).text, used_pct(scenario), cu_grouped(budget).text, limit)};
}

static Finding check_margin(CuArena *arena, const CuScenario *scenario) {
    uint64_t budget = scenario->policy.budget.value;
    double limit = scenario->policy.min_margin_pct.value;
    if (!budget)
        return (Finding){0};
    double margin = 100 - used_pct(scenario);
    return (Finding){
        margin < limit - 1e-9, margin, limit,
        .message = cu_format(arena, "%.1f%% of the budget of %s is left; the least allowed is %g%%",
                             margin, cu_grouped(budget).text, limit)};
}

static Finding check_count(CuArena *arena, CuCount limit, CuCount actual, const char *what) {
    return (Finding){actual.value > limit.value, (double)actual.value, (double)limit.value,
                     .message =
                         cu_format(arena, "%s is %s; the limit is %s", what,
                                   cu_grouped(actual.value).text, cu_grouped(limit.value).text)};
}

/* A transaction's reported total outlasts a damaged log, and the count of its calls does not. */
static Finding require_whole_tree(CuArena *arena, const CuScenario *scenario, Finding found) {
    bool is_whole = scenario->origin == CU_ORIGIN_FILE || scenario->origin == CU_ORIGIN_NAMED;
    const CuTexts *warnings = &scenario->parser_warnings;
    if (!found.tripped && is_whole && scenario->measurement.damaged_samples)
        found.unknown_reason = cu_format(
            arena, "the log does not show every call, so its CPIs cannot be counted: %.*s",
            CU_SHOW(warnings->count ? warnings->items[0] : CU_TEXT("it is damaged")));
    return found;
}

static Finding check_cpi_count(CuArena *arena, const CuScenario *scenario) {
    return require_whole_tree(arena, scenario,
                              check_count(arena, scenario->policy.max_cpi_count,
                                          scenario->measurement.cpi_count,
                                          "the most CPIs in a sample"));
}

static Finding check_cpi_depth(CuArena *arena, const CuScenario *scenario) {
    return require_whole_tree(arena, scenario,
                              check_count(arena, scenario->policy.max_cpi_depth,
                                          scenario->measurement.cpi_depth,
                                          "the deepest nesting of CPIs"));
}

static Finding check_heap(CuArena *arena, const CuScenario *scenario) {
    CuCount peak = scenario->measurement.peak_heap_bytes;
    if (peak.known)
        return check_count(arena, scenario->policy.max_heap_bytes, peak, "the peak heap in bytes");
    if (cu_known_program(scenario->program_id))
        return (Finding){0};
    return (Finding){
        .unknown_reason =
            CU_TEXT("max_heap_bytes needs a trace of this scenario; run `cu-ci test --profile`")};
}

static Finding check_share(CuArena *arena, CuReal limit, CuReal actual, const char *what) {
    if (!actual.known)
        return (Finding){0};
    return (Finding){actual.value > limit.value, actual.value, limit.value,
                     .message = cu_format(arena, "%.1f%% of the cost %s; the limit is %g%%",
                                          actual.value, what, limit.value)};
}

static Finding check_unattributed(CuArena *arena, const CuScenario *scenario) {
    return check_share(arena, scenario->policy.max_unattributed_pct,
                       scenario->measurement.unattributed_pct, "is in neither a CPI nor a scope");
}

static Finding check_overhead(CuArena *arena, const CuScenario *scenario) {
    return check_share(arena, scenario->policy.instrumentation_overhead_warn_pct,
                       scenario->measurement.instrumentation_overhead_pct,
                       "is markers and readings");
}

/* A new policy is one row and one function. One whose status is FAIL is a gate by that alone. */
static const struct Policy {
    const char *id;
    const char *key; /* the member of CuPolicy that turns it on */
    CuStatus status; /* when it trips */
    Check *check;
    const char *remediation;
} policies[] = {
    {"absolute_max_cu", "budget", CU_STATUS_FAIL, check_budget,
     "Find the most expensive call or scope with `cu-ci explain`, or raise the budget."},
    {"warn_at_budget_pct", "warn_at_budget_pct", CU_STATUS_WARN, check_nearness,
     "Make room now: a small rise will break the budget."},
    {"min_margin_pct", "min_margin_pct", CU_STATUS_WARN, check_margin,
     "Make room: mainnet accounts and bump searches can cost more than the tests do."},
    {"max_cpi_count", "max_cpi_count", CU_STATUS_FAIL, check_cpi_count,
     "Batch the transfers, or skip calls that change nothing: each CPI costs about 1,000 CU before "
     "it runs."},
    {"max_cpi_depth", "max_cpi_depth", CU_STATUS_FAIL, check_cpi_depth,
     "Call the inner program directly, so that others can still call yours within the runtime's "
     "depth limit."},
    {"max_heap_bytes", "max_heap_bytes", CU_STATUS_FAIL, check_heap,
     "The default allocator never frees. Reserve a vector's capacity once, and read large accounts "
     "zero-copy."},
    {"max_unattributed_pct", "max_unattributed_pct", CU_STATUS_WARN, check_unattributed,
     "Put scope markers around account validation, deserialisation and the math."},
    {"instrumentation_overhead_warn_pct", "instrumentation_overhead_warn_pct", CU_STATUS_WARN,
     check_overhead, "Take markers out of loops, and build without them to set budgets."},
};

static bool is_set(const struct Policy *row, const CuPolicy *policy) {
    size_t offset = 0;
    const CuField *field = cu_find_field(&cu_policy_schema, cu_text(row->key), &offset);
    return !cu_is_unset(field, (const char *)policy + offset);
}

bool cu_has_absolute_gate(const CuPolicy *policy) {
    for (const struct Policy *row = policies; row < policies + CU_LENGTH(policies); row++)
        if (row->status == CU_STATUS_FAIL && is_set(row, policy))
            return cu_is_on(policy->fail_on_budget, true);
    return false;
}

static void apply(CuArena *arena, const struct Policy *row, CuScenario *scenario) {
    Finding found = row->check(arena, scenario);
    if (found.unknown_reason.length) {
        scenario->unknown_reason = cu_or(scenario->unknown_reason, found.unknown_reason);
        cu_worsen(&scenario->status, CU_STATUS_UNKNOWN);
    }
    if (!found.message.length || (!found.tripped && scenario->unknown_reason.length))
        return;
    CuPolicyResult result = {.policy_id = cu_text(row->id),
                             .status = found.tripped ? row->status : CU_STATUS_PASS,
                             .actual = cu_real(cu_tidy(found.actual)),
                             .expected = cu_real(found.limit),
                             .message = found.message,
                             .remediation = cu_text(row->remediation)};
    cu_add_result(arena, &scenario->policy_results, &scenario->status, result);
    if (result.status == CU_STATUS_FAIL && cu_is_on(scenario->policy.fail_on_budget, true))
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_POLICY, found.message);
}

void cu_hold_to_limits(CuArena *arena, CuScenario *scenario) {
    for (const struct Policy *row = policies; row < policies + CU_LENGTH(policies); row++)
        if (scenario->measurement.total_cu.known && is_set(row, &scenario->policy))
            apply(arena, row, scenario);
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

bool cu_coverage_changed(const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    if (!comparison || !comparison->baseline_samples.known || !scenario->state)
        return false;
    uint64_t before = comparison->baseline_samples.value;
    uint64_t in_new_tests = 0;
    CU_EACH (const CuTestResult, test, scenario->tests) {
        if (test->change == CU_TEST_NOW_FAILS)
            return false;
        if (test->change == CU_TEST_NEW)
            in_new_tests = cu_add(in_new_tests, test->samples);
    }
    return scenario->state->seen != before && scenario->state->seen != cu_add(before, in_new_tests);
}

bool cu_is_selected(const CuRun *run, CuText name, const CuTexts *tags) {
    bool tagged = !run->tags.count;
    CU_EACH (const CuText, tag, *tags)
        tagged |= cu_texts_contain(&run->tags, *tag);
    return tagged && (!run->scenarios.count || cu_texts_contain(&run->scenarios, name));
}
