/* The advice that diagnostics give. */
#ifndef CU_FINDINGS_H
#define CU_FINDINGS_H

#include "wording.h"

/*
 * A section with one line for each kind of advice, however many scenarios it is given to. In
 * `brief` it has only the warnings and the caveats, and leaves the remedies to `cu-ci explain`.
 */
void cu_add_findings(CuDocument *document, const CuScenarioOrder *scenarios, bool brief);

/* `text` under the diagnostic's title, with its remedy. */
CuFinding cu_advice_finding(CuArena *arena, const CuDiagnostic *diagnostic, CuText text);

#endif
