/* The tests with a transaction that failed before all of its instructions had run. */
#ifndef CU_BLOCKED_H
#define CU_BLOCKED_H

#include "base/map.h"

#include <cu/scenario.h>

/* Ready for use when zeroed. No order of adding changes the result. */
typedef struct CuBlockedTable {
    CuMap by_test;
} CuBlockedTable;

/* Those instructions have no frame, so no scenario would show that they were lost. */
bool cu_is_blocked(const CuTransaction *transaction);

void cu_add_blocked_test(CuArena *arena, CuBlockedTable *table, const CuBlockedTest *test);

/* Sorted. */
CuBlockedTests cu_list_blocked_tests(CuArena *arena, const CuBlockedTable *table);

#endif
