#include "digests.h"

#include "base/map.h"

#include <inttypes.h>

/* The lowest digests stand for them all: any change of keys moves some of them. */
enum { KEPT_DIGESTS = 32 };

void cu_add_digest(CuArena *arena, CuCounts *digests, uint64_t digest) {
    size_t at = 0;
    while (at < digests->count && digests->items[at] < digest)
        at++;
    if (at == KEPT_DIGESTS || (at < digests->count && digests->items[at] == digest))
        return;
    if (digests->count < KEPT_DIGESTS)
        *CU_APPEND(arena, *digests) = 0;
    memmove(digests->items + at + 1, digests->items + at,
            (digests->count - 1 - at) * sizeof *digests->items);
    digests->items[at] = digest;
}

CuText cu_hash_digests(CuArena *arena, const CuCounts *digests) {
    if (!digests->count)
        return (CuText){0};
    CuText bytes = {(const char *)digests->items, digests->count * sizeof *digests->items};
    return cu_format(arena, "%08" PRIx32, (uint32_t)cu_hash(bytes, 0));
}
