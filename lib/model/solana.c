#include "solana.h"

#include "base/memory.h"
#include "base/text.h"

#define PROGRAM(id, label, metering, cost)                                                         \
    { CU_LITERAL(id), CU_LITERAL(label), metering, cost }

/* The commonest come first. */
static const CuKnownProgram programs[] = {
    PROGRAM(CU_COMPUTE_BUDGET_PROGRAM, "Compute Budget Program", CU_FIXED_COST, 150),
    PROGRAM(CU_VOTE_PROGRAM, "Vote Program", CU_FIXED_COST, 2100),
    PROGRAM(CU_TOKEN_PROGRAM, "SPL Token", CU_METERED, 0),
    PROGRAM(CU_SYSTEM_PROGRAM, "System Program", CU_FIXED_COST, 150),
    PROGRAM(CU_ASSOCIATED_TOKEN_PROGRAM, "Associated Token Account Program", CU_METERED, 0),
    PROGRAM(CU_TOKEN_2022_PROGRAM, "Token-2022", CU_METERED, 0),
    PROGRAM("MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr", "Memo Program", CU_METERED, 0),
    PROGRAM(CU_UPGRADEABLE_LOADER, "BPF Upgradeable Loader", CU_FIXED_COST, 2370),
    PROGRAM(CU_LOADER_2, "BPF Loader 2", CU_FIXED_COST, 570),
    PROGRAM(CU_LOADER_1, "BPF Loader", CU_FIXED_COST, 1140),
    PROGRAM(CU_LOADER_4, "Loader v4", CU_FIXED_COST, 2000),
    PROGRAM("Stake11111111111111111111111111111111111111", "Stake Program", CU_FIXED_COST, 750),
    PROGRAM("AddressLookupTab1e1111111111111111111111111", "Address Lookup Table Program",
            CU_FIXED_COST, 750),
    PROGRAM("Config1111111111111111111111111111111111111", "Config Program", CU_FIXED_COST, 450),
    PROGRAM("ZkE1Gama1Proof11111111111111111111111111111", "ZK ElGamal Proof Program",
            CU_VARIED_COST, 2600),
    PROGRAM(CU_ED25519_PROGRAM, "Ed25519 SigVerify Precompile", CU_PRECOMPILE, 0),
    PROGRAM(CU_SECP256K1_PROGRAM, "Secp256k1 SigVerify Precompile", CU_PRECOMPILE, 0),
    PROGRAM(CU_SECP256R1_PROGRAM, "Secp256r1 SigVerify Precompile", CU_PRECOMPILE, 0),
};

const CuKnownProgram *cu_known_program(CuText id) {
    if (id.length < CU_ADDRESS_BYTES)
        return NULL;
#pragma GCC unroll 32 /* into comparisons with constants */
    for (size_t i = 0; i < CU_LENGTH(programs); i++)
        if (id.data[0] == programs[i].id.data[0] && cu_equal(id, programs[i].id))
            return &programs[i];
    return NULL;
}

const CuKnownProgram *cu_known_program_by_label(CuText label) {
    for (size_t i = 0; i < CU_LENGTH(programs); i++)
        if (cu_equal(label, programs[i].label))
            return &programs[i];
    return NULL;
}
