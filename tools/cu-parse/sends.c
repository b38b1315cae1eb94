#include "sends.h"

#include "base/map.h"
#include "model/solana.h"

/* Of 32 random bytes, fewer are distinct once in 100,000 draws. Numbers and text have far fewer. */
enum { DISTINCT_BYTES_IN_A_KEY = 24 };

static bool begins_with_key(const char *bytes, const CuTexts *keys) {
    CU_EACH (const CuText, key, *keys)
        if (key->length == CU_ADDRESS_BYTES && *bytes == *key->data &&
            memcmp(bytes, key->data, CU_ADDRESS_BYTES) == 0)
            return true;
    return false;
}

static CuText with_keys_blanked(CuArena *arena, CuText data, const CuTexts *keys) {
    char *copy = memcpy(cu_arena_bytes(arena, data.length), data.data, data.length);
    for (size_t at = 0; at + CU_ADDRESS_BYTES <= data.length; at++)
        if (begins_with_key(data.data + at, keys))
            memset(copy + at, 0, CU_ADDRESS_BYTES);
    return (CuText){copy, data.length};
}

static bool has_random_run(CuText data) {
    const uint8_t *bytes = (const uint8_t *)data.data;
    uint8_t in_window[UINT8_MAX + 1] = {0};
    size_t distinct = 0;
    for (size_t at = 0; at < data.length && distinct < DISTINCT_BYTES_IN_A_KEY; at++) {
        if (at >= CU_ADDRESS_BYTES && --in_window[bytes[at - CU_ADDRESS_BYTES]] == 0)
            distinct--;
        if (in_window[bytes[at]]++ == 0)
            distinct++;
    }
    return distinct >= DISTINCT_BYTES_IN_A_KEY;
}

uint64_t cu_hash_without_keys(CuArena *arena, CuText data, const CuTexts *keys, uint64_t hash) {
    if (data.length < CU_ADDRESS_BYTES)
        return cu_hash(data, hash + 1);
    CuText blanked = with_keys_blanked(arena, data, keys);
    /* A key that is no account has no edges to find, so only the tag and the size are left. */
    if (has_random_run(blanked))
        return cu_hash((CuText){blanked.data, 1}, hash + data.length);
    return cu_hash(blanked, hash + 1);
}
