#include "map.h"

#include "codec.h"

#include <stdlib.h>

#ifndef __clang_analyzer__ /* The library's own code is not ours to lint. */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t cu_hash(CuText text, uint64_t seed) {
    return XXH3_64bits_withSeed(text.data ? text.data : "", text.length, seed);
}

CuText cu_hash_text(CuArena *arena, uint64_t hash) {
    return cu_digits(arena, hash, 16, 2 * sizeof hash);
}

bool cu_parse_hash(CuText text, uint64_t *hash) {
    *hash = 0;
    for (size_t i = 0; i < text.length; i++) {
        int digit = cu_hex_digit(text.data[i]);
        if (digit < 0)
            return false;
        *hash = *hash << 4 | (unsigned)digit;
    }
    return text.length == 2 * sizeof *hash;
}

/* The slot that holds `key`, or the empty one where it belongs. */
static CuMapSlot *find_slot(const CuMap *map, CuText key, uint64_t hash) {
    for (size_t at = hash;; at++) {
        CuMapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->value || (slot->hash == hash && cu_equal(slot->key, key)))
            return slot;
    }
}

static void grow(CuMap *map) {
    CuMap larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.slots = cu_allocate(larger.capacity, sizeof *larger.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *find_slot(&larger, map->slots[i].key, map->slots[i].hash) = map->slots[i];
    free(map->slots);
    *map = larger;
}

void *cu_map_get(const CuMap *map, CuText key) {
    return map->count ? find_slot(map, key, cu_hash(key, 0))->value : NULL;
}

void cu_map_put(CuMap *map, CuText key, void *value) {
    if (2 * map->count >= map->capacity)
        grow(map);
    uint64_t hash = cu_hash(key, 0);
    CuMapSlot *slot = find_slot(map, key, hash);
    if (!slot->value)
        map->count++;
    *slot = (CuMapSlot){key, value, hash};
}

void cu_map_free(CuMap *map) {
    free(map->slots);
    *map = (CuMap){0};
}
