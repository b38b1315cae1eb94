/*
 * The state around each transaction. An account and its data are each named by a hash, so that a
 * capture holds each distinct one once. While a capture is read or written, they wait in a store.
 */
#ifndef CU_CAPTURE_STATE_H
#define CU_CAPTURE_STATE_H

#include "io/store.h"
#include "lines.h"
#include "model/wire.h"

/* The struct is hashed, so it has no padding. An absent account has only an address. */
typedef struct CuAccount {
    CuAddress address;
    CuAddress owner;
    uint64_t lamports;
    uint64_t data;       /* the id of its data; 0 when it has none */
    uint64_t executable; /* 0 or 1 */
} CuAccount;

typedef CU_LIST(CuAccount) CuAccounts;

static inline bool cu_same_account(const CuAccount *a, const CuAccount *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

CuAccounts cu_copy_accounts(CuArena *arena, const CuAccounts *accounts);
/* NULL when the list has no account at that address. */
CuAccount *cu_find_account(const CuAccounts *accounts, const CuAddress *address);
/* For sorting by address. */
int cu_order_accounts(const void *a, const void *b);

/* Gives its id. cu_store_get gives the bytes again. */
uint64_t cu_keep_data(CuStore *store, CuText data);
uint64_t cu_keep_account(CuStore *store, const CuAccount *account);
uint64_t cu_data_size(CuStore *store, const CuAccount *account);

/* A message's keys, and then the addresses that its lookup tables give. A missing one is zeros. */
CuAddresses cu_addresses_of(CuArena *arena, CuStore *store, const CuWire *wire,
                            const CuAccounts *before);

/* Where a program's ELF file is. */
typedef struct CuCode {
    const CuAccount *holder; /* the program's account or its programdata; NULL for no program */
    size_t offset;           /* in the holder's data */
} CuCode;

/* The programdata is looked for among `accounts`. A builtin has no code. */
CuCode cu_code_of(CuStore *store, const CuAccounts *accounts, const CuAccount *program);
/* The code's cu_program_hash, which the store remembers. */
uint64_t cu_hash_code(CuStore *store, CuCode code);

/* A transaction's `cuState`. */
typedef struct CuTransactionState {
    CuTexts before;        /* the ids of the accounts that it reads, with the sysvars */
    CuTexts after;         /* of those that it changed */
    bool after_unknown;    /* the runtime did not show them */
    CuText return_data;    /* in base64 */
    bool no_fee;           /* the runtime charges none, and asks for no payer or signer */
    CuCount compute_limit; /* where the runtime's own budget overrides the message's */
    CuCount heap_bytes;
    CuText check; /* a hash of the rest, and of the transaction */
} CuTransactionState;

extern const CuSchema cu_transaction_state_schema;

/* What `check` should be. `wire` is the transaction in base64. */
CuText cu_state_check(CuArena *arena, CuTransactionState state, CuText wire);

/* Keeps the accounts, and lists their ids. With `unchanged`, those that are in it are left out. */
CuTexts cu_list_accounts(CuArena *arena, CuStore *store, const CuAccounts *accounts,
                         const CuAccounts *unchanged);
/* The reverse. Gives the first id that the store lacks, or an absent text. */
CuText cu_look_up_accounts(CuArena *arena, CuStore *store, const CuTexts *ids,
                           CuAccounts *accounts);

#endif
