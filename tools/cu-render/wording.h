/* What every text format says about one scenario, before it is escaped and laid out. */
#ifndef CU_WORDING_H
#define CU_WORDING_H

#include "report/page.h"

/* Stands for a scenario's name, beside a failure that is no one scenario's. */
#define CU_WHOLE_RUN "(the run)"

typedef CU_LIST(const CuScenario *) CuScenarioOrder;

/* What failed comes first, then the most expensive. */
CuScenarioOrder cu_order_for_reading(CuArena *arena, const CuReport *report);

/* A figure, with `>=` when it is a lower bound. */
CuText cu_describe_units(CuArena *arena, CuCount units, CuBasis basis);

/* `+3,200 (+20.0%)`. The percentage is left out when it is absent, or when nothing changed. */
CuText cu_describe_change(CuArena *arena, int64_t units, CuReal percent);

/* Whether its figures may lack a part of the cost. */
bool cu_is_incomplete(const CuScenario *scenario);

/* False without one pair to compare, and for a fall that may only be a log cut short. */
bool cu_change_is_known(const CuScenario *scenario);

/* 0 when no change is known. */
int64_t cu_known_change(const CuScenario *scenario);

CuCount cu_budget_of(const CuScenario *scenario);

/* Whether its change is against the target branch, and the baseline accepts it. */
bool cu_is_approved(const CuScenario *scenario);

/* Whether the baseline lacks a scenario that this run measured. */
bool cu_is_new(const CuScenario *scenario);

/* Whether it fails, or would if its gate were on. */
bool cu_is_failing(const CuScenario *scenario);

/* Whether a limit on its rise failed, which approving it would mend. */
bool cu_has_regressed(const CuScenario *scenario);

/* One sentence about a scenario's status or its comparison. */
typedef struct CuReason {
    CuText kind; /* equal for sentences that say the same thing with other figures */
    CuText text;
} CuReason;

typedef CU_LIST(CuReason) CuReasons;

/* Why it has its status, and what limits its comparison. */
CuReasons cu_find_reasons(CuArena *arena, const CuScenario *scenario);
/* Their sentences alone. */
CuTexts cu_list_reasons(CuArena *arena, const CuScenario *scenario);

/* Whether a diagnostic is advice or a caveat, and not why a scenario has its status. */
bool cu_is_advice(const CuDiagnostic *diagnostic);
/* A caveat is a reason too when the scenario regressed, as the rise may not be real. */
bool cu_is_reason(const CuScenario *scenario, const CuDiagnostic *diagnostic);

#endif
