/* The two tables that have a row for each scenario. */
#ifndef CU_RENDER_TABLES_H
#define CU_RENDER_TABLES_H

#include "wording.h"

/* What each costs. A column that no row has a figure for is left out. */
void cu_add_cost_table(CuDocument *document, const CuScenarioOrder *scenarios);

/* Before, now and the change. Unless `wide`, it has room for the test or the cause, not both. */
void cu_add_change_table(CuDocument *document, const CuScenarioOrder *scenarios, bool wide);

#endif
