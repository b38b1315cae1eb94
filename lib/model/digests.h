/* Stands for the accounts of all a test's transactions, in whatever order they come. */
#ifndef CU_MODEL_DIGESTS_H
#define CU_MODEL_DIGESTS_H

#include "base/arena.h"

void cu_add_digest(CuArena *arena, CuCounts *digests, uint64_t digest);

/* A test's `accounts`. Absent when there is no digest. */
CuText cu_hash_digests(CuArena *arena, const CuCounts *digests);

#endif
