/* What a transaction sends, apart from its keys. The gate knows a renamed test by this. */
#ifndef CU_SENDS_H
#define CU_SENDS_H

#include "base/arena.h"

/* Returns `hash` with one instruction's data added. `keys` are the transaction's, as bytes. */
uint64_t cu_hash_without_keys(CuArena *arena, CuText data, const CuTexts *keys, uint64_t hash);

#endif
