/* Call trees for a terminal. */
#ifndef CU_TREES_H
#define CU_TREES_H

#include "formats.h"

/* Inclusive and own CU, with each scope among the calls of its frame. */
void cu_draw_tree(const CuPage *page, const CuFrames *instructions, const CuScopes *scopes,
                  const CuPoints *points);

void cu_draw_transaction(const CuPage *page, const CuTransaction *transaction);

#endif
