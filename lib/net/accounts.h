/* Accounts and deployed programs, as a node has them. Addresses are valid base58. */
#ifndef CU_NET_ACCOUNTS_H
#define CU_NET_ACCOUNTS_H

#include "rpc.h"

/* The most that a node takes in one call. */
enum { CU_ACCOUNTS_A_CALL = 100 };

typedef struct CuNodeAccount {
    uint64_t lamports;
    uint64_t rent_epoch;
    bool executable;
    CuText owner;
    CuText data; /* decoded */
} CuNodeAccount;

/* All from one slot, and kept in `arena`. A missing one is exit 3. */
bool cu_get_accounts(CuRpc *rpc, CuArena *arena, const CuText *addresses, size_t count,
                     CuNodeAccount *accounts);

/* The ELF file under any loader, less its account's padding. */
bool cu_get_program(CuRpc *rpc, CuArena *arena, CuText address, CuText *program);

#endif
