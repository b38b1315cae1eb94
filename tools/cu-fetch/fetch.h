/* What cu-fetch can fetch. Addresses and signatures have been checked before a fetcher runs. */
#ifndef CU_FETCH_H
#define CU_FETCH_H

#include "net/rpc.h"
#include "options.h"

typedef struct CuFetch {
    CuContext *context;
    CuArena *arena;  /* lives for the run */
    CuArena scratch; /* for one request */
    const CuFetchSettings *settings;
    CuRpc *rpc;
    CuRpcOutput output;
} CuFetch;

typedef bool CuFetcher(CuFetch *fetch);

/* transactions.c */
CuFetcher cu_fetch_signatures, cu_fetch_blocks, cu_fetch_address, cu_fetch_simulations;
/* accounts.c */
CuFetcher cu_fetch_accounts, cu_fetch_deployed_program, cu_fetch_rent;

/* Shows "3 of 20 transactions" on a terminal. */
void cu_fetch_progress(const CuFetch *fetch, uint64_t done, uint64_t total, const char *things);

extern const CuCommand cu_fetch_program;

#endif
