/* Addresses: generated and derived. */
#ifndef CU_BENCH_ADDRESS_H
#define CU_BENCH_ADDRESS_H

#include "base/sha256.h"
#include "model/address.h"

enum { CU_MAX_SEED_BYTES = 32, CU_MAX_SEEDS = 15 /* less the bump */ };

/* A point on the curve, as a wallet's key is, that depends on nothing but these two. */
CuAddress cu_generate_address(CuText name, uint64_t seed);

/* find_program_address, given the seeds end to end. */
CuAddress cu_derive_address(const CuAddress *program, CuText seeds, unsigned char *bump);

#endif
