/* What to do about a failure that was meant. */
#ifndef CU_ACCEPTANCE_H
#define CU_ACCEPTANCE_H

#include "wording.h"

/*
 * One command that approves the rises of all these scenarios, and the figure that each exceeded
 * budget would need. Writes nothing when none of them has failed in either way.
 */
void cu_add_acceptance(CuDocument *document, const CuPage *page, const CuScenarioOrder *scenarios);

#endif
