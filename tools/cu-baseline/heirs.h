/*
 * Puts a baseline's entries under the names that the run's rows have. An entry that held several
 * instructions is divided among their rows. docs/scenarios.md gives the rules.
 */
#ifndef CU_HEIRS_H
#define CU_HEIRS_H

#include "partners.h"

typedef struct CuRunRows {
    CU_LIST(const CuBaselineEntry *) rows; /* each as from cu_row_of */
    /* When set, the tests that it lacks stay in their old entry, as nothing says whose they are. */
    const CuPartners *keeps_absent;
} CuRunRows;

/* After cu_follow_renames. The old entries are left as they were. */
void cu_follow_rows(CuArena *arena, const CuRunRows *run, CuBaseline *baseline);

#endif
