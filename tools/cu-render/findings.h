/* Diagnostics, and all that there is to say about one scenario. */
#ifndef CU_FINDINGS_H
#define CU_FINDINGS_H

#include "wording.h"

/*
 * A section with one line for each kind of advice, however many scenarios it is given to. In
 * `brief` it has only the warnings and the caveats, and leaves the remedies to `cu-ci explain`.
 */
void cu_add_findings(CuDocument *document, const CuScenarioOrder *scenarios, bool brief);

/* For a page about one scenario: its reasons, its advice, and how to accept its rise. */
void cu_add_scenario_findings(CuDocument *document, const CuPage *page, const CuScenario *scenario);

#endif
