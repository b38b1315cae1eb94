/* Addresses: written, generated and derived. */
#ifndef CU_BENCH_ADDRESS_H
#define CU_BENCH_ADDRESS_H

#include "base/arena.h"
#include "base/sha256.h"
#include "model/solana.h"

enum { CU_MAX_SEED_BYTES = 32, CU_MAX_SEEDS = 15 /* less the bump */ };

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

#endif
