/* Hashes, and a hash table from text to pointer. A zeroed map is ready for use. */
#ifndef CU_MAP_H
#define CU_MAP_H

#include "arena.h"

/* XXH3. Pass one hash as the next one's seed to cover several texts. */
uint64_t cu_hash(CuText text, uint64_t seed);

/* Sixteen hex digits: records hold hashes as strings, since jq rounds large integers. */
CuText cu_hash_text(CuArena *arena, uint64_t hash);
bool cu_parse_hash(CuText text, uint64_t *hash);

typedef struct CuMapSlot {
    CuText key;
    void *value;
    uint64_t hash;
} CuMapSlot;

typedef struct CuMap {
    CuMapSlot *slots;
    size_t count;
    size_t capacity;
} CuMap;

/* NULL when there is no such key. */
void *cu_map_get(const CuMap *map, CuText key);
/* Adds or replaces. The key's bytes must outlive the map, and the value is not NULL. */
void cu_map_put(CuMap *map, CuText key, void *value);
void cu_map_free(CuMap *map);

#endif
