#include "accounts.h"

#include "base/codec.h"
#include "base/number.h"
#include "model/address.h"
#include "model/padding.h"
#include "model/solana.h"

/* The states of solana-sdk's loader-v3-interface and loader-v4-interface. */
enum { TAG_BYTES = 4, PROGRAM_TAG = 2, LOADER_4_HEADER_BYTES = 48 };

static bool decode_account(CuArena *arena, const CuValue *value, CuNodeAccount *account) {
    const CuValue *data = cu_value_get(value, "data");
    CuCount lamports = cu_count_in(value, "lamports");
    /* A proxy written in JavaScript rounds the usual epoch, 2^64 - 1, out of range. */
    CuCount rent_epoch = cu_count_in(value, "rentEpoch");
    *account = (CuNodeAccount){
        .lamports = lamports.value,
        .rent_epoch = rent_epoch.known ? rent_epoch.value : UINT64_MAX,
        .executable = cu_is(cu_text_in(value, "executable"), "true"),
        .owner = cu_text_in(value, "owner"),
        .data = cu_decoded_base64(arena, cu_value_text(cu_value_at(data, 0))),
    };
    return cu_is(cu_value_text(cu_value_at(data, 1)), "base64") && account->data.data &&
           lamports.known && cu_is_base58_of(account->owner, CU_ADDRESS_BYTES);
}

bool cu_get_accounts(CuRpc *rpc, CuArena *arena, const CuText *addresses, size_t count,
                     CuNodeAccount *accounts) {
    CuBuffer params = {0};
    for (size_t i = 0; i < count; i++)
        cu_printf(&params, "%s\"%.*s\"", i ? "," : "[[", CU_SHOW(addresses[i]));
    cu_printf(&params, "],{\"encoding\":\"base64\",\"commitment\":\"%s\"}]",
              cu_rpc_commitment(rpc));
    const CuValue *result = NULL;
    bool ok = cu_rpc_call(rpc, arena, "getMultipleAccounts", cu_buffer_text(&params), &result);
    cu_buffer_free(&params);
    const CuValue *values = cu_value_get(result, "value");
    for (size_t i = 0; ok && i < count; i++) {
        const CuValue *value = cu_value_at(values, i);
        if (!value && values && values->items.count == count)
            return cu_fail(cu_rpc_context(rpc), CU_EXIT_UNMEASURED,
                           "%s has no account %.*s: it is closed, or on another cluster",
                           cu_rpc_origin(rpc), CU_SHOW(addresses[i]));
        if (!decode_account(arena, value, &accounts[i]))
            return cu_fail(cu_rpc_context(rpc), CU_EXIT_UNMEASURED,
                           "getMultipleAccounts at %s gave a malformed account for %.*s",
                           cu_rpc_origin(rpc), CU_SHOW(addresses[i]));
    }
    return ok;
}

/* An upgradeable program's account only points to the one that holds its code. */
static bool follow_to_program_data(CuRpc *rpc, CuArena *arena, CuNodeAccount *account) {
    if (account->data.length != TAG_BYTES + CU_ADDRESS_BYTES ||
        cu_little_endian(account->data.data, TAG_BYTES) != PROGRAM_TAG)
        return true;
    CuText address = cu_address_text(arena, (const CuAddress *)(account->data.data + TAG_BYTES));
    return cu_get_accounts(rpc, arena, &address, 1, account);
}

bool cu_get_program(CuRpc *rpc, CuArena *arena, CuText address, CuText *program) {
    CuNodeAccount account = {0};
    if (!cu_get_accounts(rpc, arena, &address, 1, &account))
        return false;
    size_t header = account.data.length; /* which leaves nothing, unless a loader owns it */
    if (cu_is(account.owner, CU_LOADER_1) || cu_is(account.owner, CU_LOADER_2)) {
        header = 0;
    } else if (cu_is(account.owner, CU_LOADER_4)) {
        header = LOADER_4_HEADER_BYTES;
    } else if (cu_is(account.owner, CU_UPGRADEABLE_LOADER)) {
        header = CU_PROGRAM_DATA_HEADER_BYTES;
        if (!follow_to_program_data(rpc, arena, &account))
            return false;
    }
    CuText elf = cu_after(account.data, cu_min(header, account.data.length));
    if (!cu_starts(elf, CU_ELF_MAGIC))
        return cu_fail(
            cu_rpc_context(rpc), CU_EXIT_UNMEASURED,
            "%.*s holds no ELF file: it is a builtin, a closed program or a data account "
            "(its owner is %.*s)",
            CU_SHOW(address), CU_SHOW(account.owner));
    *program = cu_without_padding(elf);
    return true;
}
