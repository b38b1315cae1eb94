/* Where a scenario's change is. */
#ifndef CU_RENDER_BLAME_H
#define CU_RENDER_BLAME_H

#include "report/page.h"

/* Whether its change is worth splitting up for the reader. */
bool cu_deserves_blame(const CuScenario *scenario);

/*
 * The stretches, call paths and code that changed. A table has `most` rows, and one for the rest.
 * SIZE_MAX leaves nothing out.
 */
void cu_add_blame(CuDocument *document, const CuComparison *comparison, size_t most);

/* The same as a line a row, for a format with no tables. */
void cu_list_blame(CuArena *arena, const CuComparison *comparison, size_t most, CuTexts *lines);

/* The place of the largest part of the change, in a few words. Empty when it is not known. */
CuText cu_describe_cause(CuArena *arena, const CuComparison *comparison);

#endif
