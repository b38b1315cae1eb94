/* cu-fetch's flags. This needs no libcurl, so cu-ci can take them and hand them on. */
#ifndef CU_FETCH_OPTIONS_H
#define CU_FETCH_OPTIONS_H

#include "program.h" /* for lib/options.h, whose name this file hides */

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

/* What to fetch. */
typedef struct CuFetchSettings {
    CuTexts signatures;
    CuText block;
    CuText address;
    CuCount limit;
    CuText simulate;
    CuTexts accounts;
    CuText program;
    CuText output;
} CuFetchSettings;

extern const CuOptionGroup cu_rpc_options, cu_fetch_options;

#endif
