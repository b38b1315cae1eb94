#include "wording.h"

#include "base/figures.h"
#include "base/number.h"
#include "model/policy.h"
#include "record/verdict.h"
#include "report/names.h"

bool cu_is_approved(const CuScenario *scenario) {
    return scenario->baseline_comparison && scenario->baseline_comparison->approved;
}

static bool fails_the_run(const CuScenario *scenario) {
    return scenario->verdicts.count > 0;
}

static int most_urgent_first(const void *a, const void *b) {
    const CuScenario *first = *(const CuScenario *const *)a;
    const CuScenario *second = *(const CuScenario *const *)b;
    if (fails_the_run(first) != fails_the_run(second))
        return fails_the_run(first) ? -1 : 1;
    if (first->status != second->status)
        return cu_order(second->status, first->status);
    if (cu_is_approved(first) != cu_is_approved(second))
        return cu_is_approved(first) ? -1 : 1;
    int order = cu_order(second->measurement.total_cu.value, first->measurement.total_cu.value);
    return order ? order : cu_compare(first->name, second->name);
}

CuScenarioOrder cu_order_for_reading(CuArena *arena, const CuReport *report) {
    CuScenarioOrder order = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios)
        *CU_APPEND(arena, order) = scenario;
    CU_SORT(order, most_urgent_first);
    return order;
}

CuText cu_describe_units(CuArena *arena, CuCount units, CuBasis basis) {
    return cu_format(arena, "%s%s", units.known && basis == CU_BASIS_LOWER_BOUND ? ">=" : "",
                     cu_grouped_or_absent(units).text);
}

CuText cu_describe_change(CuArena *arena, int64_t units, CuReal percent) {
    if (!units || !percent.known)
        return cu_format(arena, "%s", cu_signed(units).text);
    return cu_format(arena, "%s (%s)", cu_signed(units).text,
                     cu_signed_percent(percent.value).text);
}

bool cu_is_incomplete(const CuScenario *scenario) {
    return scenario->status == CU_STATUS_UNKNOWN ||
           scenario->measurement.total_basis == CU_BASIS_LOWER_BOUND;
}

bool cu_change_is_known(const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    return comparison && !comparison->ambiguous && !comparison->unpaired &&
           (comparison->delta_units > 0 || !cu_is_incomplete(scenario));
}

int64_t cu_known_change(const CuScenario *scenario) {
    return cu_change_is_known(scenario) ? scenario->baseline_comparison->delta_units : 0;
}

CuCount cu_budget_of(const CuScenario *scenario) {
    if (scenario->policy.budget.known)
        return scenario->policy.budget;
    /* cu-profiler's reports have the budget only in the result, under its own id. */
    const CuPolicyResult *result = cu_find_result(&scenario->policy_results, "absolute_max_cu");
    return result ? cu_count(cu_round(result->expected.value)) : (CuCount){0};
}

bool cu_is_new(const CuScenario *scenario) {
    return scenario->baseline == CU_BASELINE_NEW && scenario->origin != CU_ORIGIN_UNSEEN;
}

bool cu_is_failing(const CuScenario *scenario) {
    return scenario->status >= CU_STATUS_UNKNOWN || scenario->verdicts.count;
}

bool cu_has_regressed(const CuScenario *scenario) {
    CU_EACH (const CuPolicyResult, result, scenario->policy_results)
        if (result->status == CU_STATUS_FAIL && cu_is_regression_result(result))
            return true;
    return false;
}

bool cu_is_advice(const CuDiagnostic *diagnostic) {
    CuDiagnosticRole role = cu_diagnostic_role(diagnostic);
    return role == CU_ROLE_ADVICE || role == CU_ROLE_CAVEAT;
}

bool cu_is_reason(const CuScenario *scenario, const CuDiagnostic *diagnostic) {
    CuDiagnosticRole role = cu_diagnostic_role(diagnostic);
    return role == CU_ROLE_REASON || (role == CU_ROLE_CAVEAT && cu_has_regressed(scenario));
}

static void add_reason(CuArena *arena, CuReasons *reasons, CuText kind, CuText text) {
    CuReason reason = {kind, cu_display_name(arena, text)};
    *CU_APPEND(arena, *reasons) = reason;
}

static void add_sentence(CuArena *arena, CuReasons *reasons, CuText text) {
    add_reason(arena, reasons, text, text);
}

static bool is_said(CuArena *arena, const CuReasons *reasons, CuText sentence) {
    sentence = cu_display_name(arena, sentence);
    CU_EACH (const CuReason, reason, *reasons)
        if (cu_find(reason->text, sentence))
            return true;
    return false;
}

static CuText describe_diagnostic(CuArena *arena, const CuDiagnostic *diagnostic) {
    if (diagnostic->rule)
        return cu_format(arena, "%.*s: %.*s", CU_SHOW(diagnostic->id), CU_SHOW(diagnostic->title));
    return cu_format(arena, "%.*s: %.*s.%s%.*s", CU_SHOW(diagnostic->id),
                     CU_SHOW(diagnostic->evidence), diagnostic->recommendation.length ? " " : "",
                     CU_SHOW(diagnostic->recommendation));
}

static CuText describe_approval(CuArena *arena, const CuComparison *comparison) {
    CuFigure change = cu_signed(comparison->delta_units);
    if (comparison->delta_pct.known)
        change = cu_signed_percent(comparison->delta_pct.value);
    return cu_format(arena, "approved: %s to %s CU (%s) against the target branch",
                     cu_grouped(comparison->baseline_units).text,
                     cu_grouped(comparison->current_units).text, change.text);
}

static void add_comparison(CuArena *arena, const CuScenario *scenario, CuReasons *reasons) {
    const CuComparison *comparison = scenario->baseline_comparison;
    if (comparison->approved)
        add_sentence(arena, reasons, describe_approval(arena, comparison));
    if (comparison->noise_units && cu_known_change(scenario))
        add_reason(arena, reasons, CU_TEXT("other keys"),
                   cu_format(arena,
                             "the change leaves out %s CU of bump searches, as the keys are others",
                             cu_signed(comparison->noise_units).text));
    if (comparison->baseline_name.length)
        add_reason(arena, reasons, CU_TEXT("renamed"),
                   cu_join(arena, CU_TEXT("the baseline has it as "), comparison->baseline_name));
    /* Where cu-diagnose ran, one of its diagnostics says this. */
    for (size_t i = 0; !scenario->confidence && i < comparison->stale_reasons.count; i++)
        add_sentence(
            arena, reasons,
            cu_join(arena, CU_TEXT("the baseline is stale: "), comparison->stale_reasons.items[i]));
    /* The note on cu-profiler's baseline holds for every row, so the summary has it. */
    if (!comparison->legacy && (cu_known_change(scenario) || scenario->verdicts.count))
        CU_EACH (const CuText, note, comparison->notes)
            add_sentence(arena, reasons, *note);
}

/* The cure for a doubt ends its reason and is a note too, which several rows may share. */
static CuText without_notes(CuArena *arena, const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    CuText reason = scenario->unknown_reason;
    if (comparison && comparison->ambiguous && comparison->notes.count && scenario->verdicts.count)
        cu_take_suffix(&reason, cu_join(arena, CU_TEXT(". "), comparison->notes.items[0]).data);
    return reason;
}

CuReasons cu_find_reasons(CuArena *arena, const CuScenario *scenario) {
    CuReasons reasons = {0};
    if (scenario->unknown_reason.length)
        add_sentence(arena, &reasons, without_notes(arena, scenario));
    else
        CU_EACH (const CuText, warning, scenario->parser_warnings)
            add_sentence(arena, &reasons, *warning);
    CU_EACH (const CuPolicyResult, result, scenario->policy_results)
        if (result->status != CU_STATUS_PASS)
            add_reason(arena, &reasons, result->policy_id,
                       cu_format(arena, "%.*s: %.*s", CU_SHOW(result->policy_id),
                                 CU_SHOW(result->message)));
    CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics)
        if (cu_is_reason(scenario, diagnostic))
            add_reason(arena, &reasons, diagnostic->id, describe_diagnostic(arena, diagnostic));
    CU_EACH (const CuVerdict, verdict, scenario->verdicts)
        if (verdict->exit != CU_EXIT_POLICY &&
            !cu_equal(verdict->reason, scenario->unknown_reason) &&
            !is_said(arena, &reasons, verdict->reason))
            add_sentence(arena, &reasons, verdict->reason);
    if (scenario->baseline_comparison)
        add_comparison(arena, scenario, &reasons);
    return reasons;
}

CuTexts cu_list_reasons(CuArena *arena, const CuScenario *scenario) {
    CuTexts lines = {0};
    CuReasons reasons = cu_find_reasons(arena, scenario);
    CU_EACH (const CuReason, reason, reasons)
        *CU_APPEND(arena, lines) = reason->text;
    return lines;
}
