/* Source lines, from DWARF. */
#ifndef CU_LINES_H
#define CU_LINES_H

#include "sbf/image.h"

#include <cu/binary.h>

typedef struct CuLineTable CuLineTable;

/* NULL when neither the image nor its unstripped build has a line table that can be read. */
CuLineTable *cu_open_lines(const CuImage *image);
/* Takes NULL. */
void cu_close_lines(CuLineTable *table);

/* The dearest lines, given the units of each slot. */
CuLineCosts cu_dearest_lines(CuArena *arena, CuLineTable *table, const uint64_t *slot_units);

#endif
