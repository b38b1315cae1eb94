#include "address.h"

#include "codec.h"

#include <sodium.h>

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

static CuText encoded(CuArena *arena, void (*put)(CuBuffer *, CuText), CuText bytes) {
    CuBuffer letters = {0};
    put(&letters, bytes);
    CuText text = cu_copy(arena, cu_buffer_text(&letters));
    cu_buffer_free(&letters);
    return text;
}

CuText cu_address_text(CuArena *arena, const CuAddress *address) {
    return encoded(arena, cu_put_base58, cu_address_bytes(address));
}

static void hash_parts(const CuText *parts, size_t count, unsigned char digest[CU_SHA256_BYTES]) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    for (size_t i = 0; i < count; i++)
        if (parts[i].length)
            crypto_hash_sha256_update(&state, (const unsigned char *)parts[i].data,
                                      parts[i].length);
    crypto_hash_sha256_final(&state, digest);
}

/* Addition takes any point that decompresses, which is Solana's test. libsodium's is_valid_point
 * would also refuse points outside the main subgroup. */
static bool is_on_curve(const CuAddress *address) {
    unsigned char sum[crypto_core_ed25519_BYTES];
    return crypto_core_ed25519_add(sum, address->bytes, address->bytes) == 0;
}

CuAddress cu_generate_address(CuText name, uint64_t seed) {
    char number[sizeof seed];
    for (size_t i = 0; i < sizeof number; i++)
        number[i] = (char)(seed >> 8 * i);
    CuText parts[] = {CU_LITERAL("cu-bench"), {number, sizeof number}, name};
    CuAddress address;
    hash_parts(parts, CU_LENGTH(parts), address.bytes);
    for (CuText again = cu_address_bytes(&address); !is_on_curve(&address);)
        hash_parts(&again, 1, address.bytes);
    return address;
}

CuAddress cu_derive_address(const CuAddress *program, CuText seeds, unsigned char *bump) {
    CuText parts[] = {seeds,
                      {(const char *)bump, 1},
                      cu_address_bytes(program),
                      CU_LITERAL("ProgramDerivedAddress")};
    CuAddress address;
    for (*bump = UINT8_MAX;; --*bump) {
        hash_parts(parts, CU_LENGTH(parts), address.bytes);
        if (!is_on_curve(&address) || !*bump)
            return address;
    }
}

CuText cu_sha256_of(CuArena *arena, CuText bytes) {
    unsigned char *digest = cu_arena_bytes(arena, CU_SHA256_BYTES);
    hash_parts(&bytes, 1, digest);
    return (CuText){(const char *)digest, CU_SHA256_BYTES};
}

CuText cu_sha256_hex_of(CuArena *arena, CuText bytes) {
    return encoded(arena, cu_put_hex, cu_sha256_of(arena, bytes));
}
