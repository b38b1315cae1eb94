/* The recordings of merge bases in .cu/cache. */
#ifndef CU_BASE_CACHE_H
#define CU_BASE_CACHE_H

#include "cli/options.h"

/* Covers all that decides what is recorded at `commit`, the environment included. */
CuText cu_base_key(CuInvocation *invocation, CuText commit, const CuTexts *command);

/* The path of the key's recording. Absent when there is none, or its bytes have changed. */
CuText cu_find_cached_base(CuContext *context, CuArena *arena, CuText key);

/* Moves a whole recording into the cache, gives its new path, and drops the oldest ones. */
bool cu_cache_base(CuContext *context, CuArena *arena, CuText key, CuText *capture);

#endif
