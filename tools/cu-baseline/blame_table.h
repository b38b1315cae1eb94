/* Two samples' costs side by side, in one row for each call path, function, line or syscall. */
#ifndef CU_BLAME_TABLE_H
#define CU_BLAME_TABLE_H

#include "base/map.h"

#include <cu/scenario.h>

/* Set `arena` and start from zeros. The rows are in the order that they were first named. */
typedef struct CuBlameTable {
    CuArena *arena;
    CuMap by_name;
    CU_LIST(CuCodeBlame *) rows;
} CuBlameTable;

/* Adds each known figure of `row` to the table's row of that name. */
void cu_add_to_blame(CuBlameTable *table, CuText name, CuCodeBlame row);

static inline void cu_add_before(CuBlameTable *table, CuText name, uint64_t units) {
    cu_add_to_blame(table, name, (CuCodeBlame){.baseline_units = {units, true}});
}

static inline void cu_add_after(CuBlameTable *table, CuText name, uint64_t units) {
    cu_add_to_blame(table, name, (CuCodeBlame){.current_units = {units, true}});
}

/* Ends the table, and returns the rows that changed, sorted. */
CuCodeBlames cu_changed_rows(CuBlameTable *table);

/* The same rows, sorted, in the form that has no place in the source. */
CuBlames cu_plain_blames(CuArena *arena, CuCodeBlames rows);

#endif
