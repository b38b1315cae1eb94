#include "address.h"

#include <sodium.h>

static CuAddress hash_parts(const CuText *parts, size_t count) {
    CuAddress address;
    memcpy(address.bytes, cu_sha256_of_parts(parts, count).bytes, sizeof address.bytes);
    return address;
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
    CuAddress address = hash_parts(parts, CU_LENGTH(parts));
    for (CuText again = cu_address_bytes(&address); !is_on_curve(&address);)
        address = hash_parts(&again, 1);
    return address;
}

CuAddress cu_derive_address(const CuAddress *program, CuText seeds, unsigned char *bump) {
    CuText parts[] = {seeds,
                      {(const char *)bump, 1},
                      cu_address_bytes(program),
                      CU_LITERAL("ProgramDerivedAddress")};
    for (*bump = UINT8_MAX;; --*bump) {
        CuAddress address = hash_parts(parts, CU_LENGTH(parts));
        if (!is_on_curve(&address) || !*bump)
            return address;
    }
}
