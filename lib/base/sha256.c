#include "sha256.h"

#include <sha2.h>

CuSha256 cu_sha256_of_parts(const CuText *parts, size_t count) {
    static const char digits[] = "0123456789abcdef";
    CuSha256 digest = {0};
    SHA2_CTX state;
    SHA256Init(&state);
    for (size_t i = 0; i < count; i++)
        if (parts[i].length)
            SHA256Update(&state, (const uint8_t *)parts[i].data, parts[i].length);
    SHA256Final(digest.bytes, &state);
    for (size_t i = 0; i < CU_SHA256_BYTES; i++) {
        digest.hex[2 * i] = digits[digest.bytes[i] >> 4];
        digest.hex[2 * i + 1] = digits[digest.bytes[i] & 15];
    }
    return digest;
}
