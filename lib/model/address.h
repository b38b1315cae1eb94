/* An address as its bytes. */
#ifndef CU_MODEL_ADDRESS_H
#define CU_MODEL_ADDRESS_H

#include "base/arena.h"
#include "solana.h"

/* All zeros is the System Program. */
typedef struct CuAddress {
    unsigned char bytes[CU_ADDRESS_BYTES];
} CuAddress;

typedef CU_LIST(CuAddress) CuAddresses;

static inline CuText cu_address_bytes(const CuAddress *address) {
    return (CuText){(const char *)address->bytes, sizeof address->bytes};
}

static inline bool cu_same_address(const CuAddress *a, const CuAddress *b) {
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

/* False unless `text` is 32 bytes in base58. */
bool cu_parse_address(CuText text, CuAddress *address);
CuText cu_address_text(CuArena *arena, const CuAddress *address);

/* Whether it is this one, in base58. */
bool cu_is_address(const CuAddress *address, const char *text);

/* The address of a keypair file as `solana-keygen` writes it. Absent for any other file. */
CuText cu_read_keypair_address(CuArena *arena, const char *path);

#endif
