/* Addresses: written, generated and derived. Programs that use this link with -lsodium. */
#ifndef CU_BENCH_ADDRESS_H
#define CU_BENCH_ADDRESS_H

#include "arena.h"
#include "solana.h"

enum { CU_SHA256_BYTES = 32, CU_MAX_SEED_BYTES = 32, CU_MAX_SEEDS = 15 /* less the bump */ };

/* All zeros is the System Program. */
typedef struct CuAddress {
    unsigned char bytes[CU_ADDRESS_BYTES];
} CuAddress;

static inline CuText cu_address_bytes(const CuAddress *address) {
    return (CuText){(const char *)address->bytes, sizeof address->bytes};
}

static inline bool cu_same_address(const CuAddress *a, const CuAddress *b) {
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

/* False unless `text` is 32 bytes in base58. */
bool cu_parse_address(CuText text, CuAddress *address);
CuText cu_address_text(CuArena *arena, const CuAddress *address);

/* A point on the curve, as a wallet's key is, that depends on nothing but these two. */
CuAddress cu_generate_address(CuText name, uint64_t seed);

/* find_program_address, given the seeds end to end. */
CuAddress cu_derive_address(const CuAddress *program, CuText seeds, unsigned char *bump);

CuText cu_sha256_of(CuArena *arena, CuText bytes);
CuText cu_sha256_hex_of(CuArena *arena, CuText bytes);

#endif
