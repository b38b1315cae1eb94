/* What every text format says about a report, before it is escaped and laid out. */
#ifndef CU_WORDING_H
#define CU_WORDING_H

#include "report/document.h"

#include <cu/report.h>

typedef CU_LIST(const CuScenario *) CuScenarioOrder;

/* What failed comes first, then the dearest. */
CuScenarioOrder cu_order_for_reading(CuArena *arena, const CuReport *report);

/* One row for each scenario, in that order. */
CuGrid cu_scenario_grid(CuArena *arena, const CuScenarioOrder *order);

/* A figure, with `>=` when it is a lower bound. */
CuText cu_describe_units(CuArena *arena, CuCount units, CuBasis basis);

/* Why a scenario has its status, and what limits its comparison: a sentence each. */
CuTexts cu_list_reasons(CuArena *arena, const CuScenario *scenario);

/* Whether its change is worth splitting up for the reader. */
bool cu_deserves_blame(const CuScenario *scenario);

/* The largest rows, then one for the rest. */
CuGrid cu_blame_grid(CuArena *arena, const CuBlames *rows, const char *heading, size_t most);

/* How much of the change is in the program's own code. Absent when that says nothing new. */
CuText cu_describe_own_change(CuArena *arena, const CuComparison *comparison);

/* The shell command that accepts its rise. Absent when no regression limit failed. */
CuText cu_approval_command(CuArena *arena, const CuReport *report, const CuScenario *scenario);

/* The diagnostics that cu_list_reasons has not covered. */
bool cu_is_advice(const CuDiagnostic *diagnostic);

/* Counts, what is not gated, and uncovered instructions: a line each. */
CuTexts cu_list_closing_lines(CuArena *arena, const CuReport *report);

/* The verdict in one line. A reason that is the run's own is always given. */
CuText cu_describe_verdict(CuArena *arena, const CuReport *report, bool with_reason);

#endif
