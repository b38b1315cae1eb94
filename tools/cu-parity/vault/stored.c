/* The vault that checks its address with its stored bump, and compares keys word by word. */
#include "contract.h"

static bool is_vault_of_authority(const Call *call) {
    const Account *vault = &call->accounts[VAULT];
    /* The bump can be trusted only in an account that this program wrote. */
    if (!same_address(vault->owner, call->program) || vault->size != sizeof(Vault))
        return false;
    Bytes seeds[] = {LITERAL(VAULT_SEED),
                     {call->accounts[AUTHORITY].key, sizeof(Address)},
                     {&((const Vault *)vault->data)->bump, 1}};
    Address address;
    return !sol_create_program_address(seeds, LENGTH(seeds), call->program, &address) &&
           same_address(&address, vault->key);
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
