/* The programs that every cluster has. Costs are those of Agave 2 to 4. */
#ifndef CU_SOLANA_H
#define CU_SOLANA_H

#include <cu/base.h>

#define CU_SYSTEM_PROGRAM "11111111111111111111111111111111"
#define CU_COMPUTE_BUDGET_PROGRAM "ComputeBudget111111111111111111111111111111"
#define CU_VOTE_PROGRAM "Vote111111111111111111111111111111111111111"
#define CU_UPGRADEABLE_LOADER "BPFLoaderUpgradeab1e11111111111111111111111"
#define CU_LOADER_2 "BPFLoader2111111111111111111111111111111111"
#define CU_LOADER_1 "BPFLoader1111111111111111111111111111111111"
#define CU_LOADER_4 "LoaderV411111111111111111111111111111111111"
#define CU_TOKEN_PROGRAM "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
#define CU_TOKEN_2022_PROGRAM "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"
#define CU_ASSOCIATED_TOKEN_PROGRAM "ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL"
#define CU_ED25519_PROGRAM "Ed25519SigVerify111111111111111111111111111"
#define CU_SECP256K1_PROGRAM "KeccakSecp256k11111111111111111111111111111"
#define CU_SECP256R1_PROGRAM "Secp256r1SigVerify1111111111111111111111111"

/* Stands for an address that the capture does not show. */
#define CU_UNKNOWN_PROGRAM "unknown"

#define CU_MESSAGE_PREFIX "Program log: "
#define CU_DATA_PREFIX "Program data: "
#define CU_RETURN_PREFIX "Program return: "
#define CU_READING_PREFIX "Program consumption: "

/* Begins the text of a transaction's InstructionError, and is followed by the index. */
#define CU_INSTRUCTION_ERROR "Error processing Instruction "
/* Until 2023, the runtime checked an instruction's writes after it had logged its success. */
#define CU_LATE_FAILURE "failed to verify account "

enum {
    CU_ADDRESS_BYTES = 32,
    CU_SIGNATURE_BYTES = 64,
    CU_ACCOUNT_OVERHEAD_BYTES = 128,   /* rent is charged for these as well as the data */
    CU_PROGRAM_DATA_HEADER_BYTES = 45, /* before the ELF file, under the upgradeable loader */
    CU_LONGEST_SIGNATURE = 88,         /* in base58 */
    CU_MAX_COMPUTE_LIMIT = 1400000,
    CU_MAX_INSTRUCTIONS = 64, /* in a transaction, CPIs included */
    CU_LOG_COST = 100,        /* a message costs this or its length, whichever is more */
    CU_PDA_TRY_COST = 1500,
};

typedef enum CuMetering {
    CU_METERED,     /* it logs a `consumed` line */
    CU_FIXED_COST,  /* a builtin; a `consumed` line wins, as some have become SBF programs */
    CU_VARIED_COST, /* a builtin that costs at least `cost` */
    CU_PRECOMPILE,  /* logs nothing and costs nothing */
} CuMetering;

typedef struct CuKnownProgram {
    CuText id;
    CuText label;
    CuMetering metering;
    uint64_t cost;
} CuKnownProgram;

/* NULL for any other program. */
const CuKnownProgram *cu_known_program(CuText id);
const CuKnownProgram *cu_known_program_by_label(CuText label);

#endif
