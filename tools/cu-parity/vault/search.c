/* The vault that searches for its address on every call, and compares keys with the syscall. */
#include "contract.h"

static bool equal(const Address *a, const Address *b) {
    int32_t order = 0;
    sol_memcmp_(a, b, sizeof *a, &order);
    return order == 0;
}

static bool is_vault_of_authority(const Call *call) {
    const Account *vault = &call->accounts[VAULT];
    Bytes seeds[] = {LITERAL(VAULT_SEED), {call->accounts[AUTHORITY].key, sizeof(Address)}};
    Address address;
    uint8_t bump = 0;
    return !sol_try_find_program_address(seeds, LENGTH(seeds), call->program, &address, &bump) &&
           equal(&address, vault->key) && equal(vault->owner, call->program) &&
           vault->size == sizeof(Vault);
}

uint64_t entrypoint(uint64_t *input) {
    Call call;
    if (!read_call(input, &call) || call.account_count <= VAULT || !call.size)
        return MALFORMED;
    if (!call.accounts[AUTHORITY].signer)
        return NOT_SIGNED;
    if (call.data[0] == OPEN)
        return open_vault(&call);
    return is_vault_of_authority(&call) ? perform(&call) : NOT_THE_VAULT;
}
