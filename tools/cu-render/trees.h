/* Call trees for a terminal. */
#ifndef CU_TREES_H
#define CU_TREES_H

#include "formats.h"

/* Inclusive and own CU, with the scopes and the stretches of own code among the calls. */
void cu_add_tree(CuDocument *document, const CuFrames *instructions, const CuScopes *scopes,
                 const CuPoints *points);

void cu_draw_transaction(const CuPage *page, const CuTransaction *transaction);

#endif
