/*
 * The vault that both programs implement. Every instruction takes the authority, which must sign,
 * and its vault, which is the program's account at the address of ("vault", authority). Open and
 * Deposit take the System program too. The data is a tag, then for some an amount of lamports.
 */
#ifndef CU_PARITY_VAULT_CONTRACT_H
#define CU_PARITY_VAULT_CONTRACT_H

#include "cu-lab/program/sbf.h"

#define VAULT_SEED "vault"

enum { AUTHORITY, VAULT };
enum { OPEN, AUTHORIZE, COUNT, DEPOSIT, WITHDRAW };

typedef enum Outcome {
    DONE,
    MALFORMED,
    NOT_SIGNED,
    NOT_THE_VAULT,
    READ_ONLY,
    TOO_LITTLE,
} Outcome;

typedef struct Vault {
    uint64_t counter;
    uint8_t bump;
} Vault;

/* What keeps the account exempt from rent. It cannot be withdrawn. */
enum { RESERVE = (128 + sizeof(Vault)) * 6960 };

typedef struct __attribute__((packed)) Payment {
    uint8_t tag;
    uint64_t lamports;
} Payment;

/* Set-up, which is not measured, so the two programs share it. */
static __attribute__((noinline)) uint64_t open_vault(const Call *call) {
    const Account *authority = &call->accounts[AUTHORITY];
    const Account *vault = &call->accounts[VAULT];
    uint8_t bump = 0;
    Address address;
    Bytes seeds[] = {LITERAL(VAULT_SEED), {authority->key, sizeof(Address)}, {&bump, 1}};
    if (sol_try_find_program_address(seeds, LENGTH(seeds) - 1, call->program, &address, &bump) ||
        !same_address(&address, vault->key))
        return NOT_THE_VAULT;
    enum { CREATE_ACCOUNT = 0 };
    struct __attribute__((packed)) {
        uint32_t tag;
        uint64_t lamports;
        uint64_t size;
        uint8_t owner[sizeof(Address)];
    } data;
    data.tag = CREATE_ACCOUNT;
    data.lamports = RESERVE;
    data.size = sizeof(Vault);
    sol_memcpy_(data.owner, call->program, sizeof data.owner);
    AccountMeta metas[] = {{authority->key, true, true}, {vault->key, true, true}};
    Instruction create = {&system_program, metas, LENGTH(metas), &data, sizeof data};
    Seeds signer = {seeds, LENGTH(seeds)};
    uint64_t failure =
        sol_invoke_signed_c(&create, call->accounts, call->account_count, &signer, 1);
    if (!failure)
        ((Vault *)vault->data)->bump = bump;
    return failure;
}

/* What an instruction does once its accounts have been checked. */
INLINE uint64_t perform(const Call *call) {
    const Account *vault = &call->accounts[VAULT];
    uint8_t tag = call->data[0];
    if (tag == AUTHORIZE)
        return DONE;
    if (!vault->writable)
        return READ_ONLY;
    if (tag == COUNT) {
        ((Vault *)vault->data)->counter++;
        return DONE;
    }
    if (call->size != sizeof(Payment) || (tag != DEPOSIT && tag != WITHDRAW))
        return MALFORMED;
    uint64_t lamports = ((const Payment *)call->data)->lamports;
    if (tag == DEPOSIT)
        return system_transfer(call, lamports);
    if (*vault->lamports < RESERVE || lamports > *vault->lamports - RESERVE)
        return TOO_LITTLE;
    *vault->lamports -= lamports;
    *call->accounts[AUTHORITY].lamports += lamports;
    return DONE;
}

#endif
