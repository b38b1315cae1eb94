/* The flags of the programs that talk to a node. */
#ifndef CU_RPC_OPTIONS_H
#define CU_RPC_OPTIONS_H

#include "options.h"

#define CU_DEFAULT_RPC_URL "https://api.mainnet-beta.solana.com"
#define CU_RPC_URL_VARIABLE "CU_RPC_URL"

typedef enum CuCommitment { CU_CONFIRMED = 1, CU_FINALIZED } CuCommitment;

extern const char *const cu_commitment_names[];

/* How to reach a node. */
typedef struct CuRpcSettings {
    CuText url; /* ends in NUL */
    CuCommitment commitment;
    CuReal timeout;
    CuCount retries;
} CuRpcSettings;

extern const CuOptionGroup cu_rpc_options;

#endif
