/* SHA-256, by libmd. */
#ifndef CU_SHA256_H
#define CU_SHA256_H

#include <cu/base.h>

enum { CU_SHA256_BYTES = 32 };

typedef struct CuSha256 {
    unsigned char bytes[CU_SHA256_BYTES];
    char hex[2 * CU_SHA256_BYTES + 1]; /* the same, in lower case */
} CuSha256;

/* Hashes the parts as if they were joined. */
CuSha256 cu_sha256_of_parts(const CuText *parts, size_t count);

static inline CuSha256 cu_sha256(CuText bytes) {
    return cu_sha256_of_parts(&bytes, 1);
}

#endif
