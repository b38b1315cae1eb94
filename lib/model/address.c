#include "address.h"

#include "base/codec.h"
#include "data/value.h"

enum { MAX_ADDRESS_LETTERS = 44 };

bool cu_parse_address(CuText text, CuAddress *address) {
    CuBuffer bytes = {0};
    bool valid = text.length <= MAX_ADDRESS_LETTERS && cu_decode_base58(&bytes, text) &&
                 bytes.length == sizeof address->bytes;
    if (valid)
        memcpy(address->bytes, bytes.data, bytes.length);
    cu_buffer_free(&bytes);
    return valid;
}

CuText cu_address_text(CuArena *arena, const CuAddress *address) {
    CuBuffer letters = {0};
    cu_put_base58(&letters, cu_address_bytes(address));
    CuText text = cu_copy(arena, cu_buffer_text(&letters));
    cu_buffer_free(&letters);
    return text;
}

bool cu_is_address(const CuAddress *address, const char *text) {
    CuAddress other;
    return cu_parse_address(cu_text(text), &other) && cu_same_address(address, &other);
}

CuText cu_read_keypair_address(CuArena *arena, const char *path) {
    CuValue key;
    CuAddress address;
    if (!cu_load_document(&(CuContext){0}, arena, path, &key) ||
        key.items.count != 2 * sizeof address)
        return (CuText){0};
    for (size_t i = 0; i < sizeof address; i++)
        address.bytes[i] = (uint8_t)cu_value_count(cu_value_at(&key, sizeof address + i)).value;
    return cu_address_text(arena, &address);
}
