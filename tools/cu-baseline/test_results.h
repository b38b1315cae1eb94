/* What became of each test of a scenario. */
#ifndef CU_TEST_RESULTS_H
#define CU_TEST_RESULTS_H

#include "choice.h"

/* Sets the scenario's `tests`, and returns whether a call that succeeded in one now fails. */
bool cu_judge_tests(const CuComparing *comparing);

/* Fewer calls succeed, and more fail. `test` is absent for the samples that have none. */
bool cu_now_fails(const CuComparing *comparing, CuText test, CuOutcomes before, CuOutcomes after);

#endif
