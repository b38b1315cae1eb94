/* Samples that can be read both as a rise over a limit and as none. */
#ifndef CU_DOUBTS_H
#define CU_DOUBTS_H

#include "choice.h"

/* If there are any, makes the scenario unknown, with the readings and how to get a verdict. */
void cu_raise_doubt(const CuComparing *comparing, CuComparison *comparison);

#endif
