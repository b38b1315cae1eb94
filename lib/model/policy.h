/* The policies that more than one stage needs. */
#ifndef CU_MODEL_POLICY_H
#define CU_MODEL_POLICY_H

#include "base/arena.h"

#include <cu/scenario.h>

/* Whether a limit is set that can fail the run. */
bool cu_has_absolute_gate(const CuPolicy *policy);

/* Adds the results and verdicts of a measured scenario, and worsens its status. */
void cu_hold_to_limits(CuArena *arena, CuScenario *scenario);

/*
 * A gate cannot hold what was not measured: a gated scenario with an `unknown_reason` is exit 3,
 * unless it is over a limit already. Call it again whenever a gate has been added.
 */
void cu_require_measurement(CuArena *arena, CuScenario *scenario);

enum { CU_DEFAULT_REGRESSION_PCT = 5 };

static inline bool cu_has_regression_limit(const CuPolicy *policy) {
    return policy->max_regression_pct.known || policy->max_regression_units.known ||
           policy->max_self_regression_pct.known;
}

/* A result that `baseline approve` can clear. */
bool cu_is_regression_result(const CuPolicyResult *result);
/* A result that only a change of the budget in the config can clear. */
bool cu_is_budget_result(const CuPolicyResult *result);

/* A diagnostic's role, also in a report that was stored before diagnostics had one. */
CuDiagnosticRole cu_diagnostic_role(const CuDiagnostic *diagnostic);

/*
 * Whether its number of samples is not the baseline's, and neither new tests nor a failure say why.
 */
bool cu_coverage_changed(const CuScenario *scenario);

/* Whether the run's --scenario and --tag take a scenario. */
bool cu_is_selected(const CuRun *run, CuText name, const CuTexts *tags);

#endif
