/* What a transaction takes besides CU, for readers of a capture that pass over its state. */
#ifndef CU_CAPTURE_FOOTPRINT_H
#define CU_CAPTURE_FOOTPRINT_H

#include "state.h"

/*
 * Writes `,"cuLoadedBytes":N`, and where they apply `cuAbsentAccounts` and the `cuHeapBytes` that
 * the runtime's own budget gave.
 */
void cu_put_footprint(CuBuffer *out, CuArena *arena, CuStore *store, const CuWire *wire,
                      const CuAccounts *before, const CuTransactionState *state);

#endif
