/* The fetchers that save state: account snapshots, and deployed programs. */
#include "fetch.h"

#include "base/codec.h"
#include "base/number.h"
#include "io/output.h"
#include "model/padding.h"
#include "model/solana.h"

#include <inttypes.h>

enum {
    ACCOUNTS_A_CALL = 100, /* the most that a node takes */
    /* The states of solana-sdk's loader-v3-interface and loader-v4-interface. */
    TAG_BYTES = 4,
    PROGRAM_TAG = 2,
    PROGRAM_DATA_HEADER_BYTES = 45,
    LOADER_4_HEADER_BYTES = 48,
};

typedef struct Account {
    uint64_t lamports;
    uint64_t rent_epoch;
    bool executable;
    CuText owner;
    CuText data; /* decoded */
} Account;

static bool decode_account(CuArena *arena, const CuValue *value, Account *account) {
    const CuValue *data = cu_value_get(value, "data");
    CuCount lamports = cu_value_count(cu_value_get(value, "lamports"));
    /* A proxy written in JavaScript rounds the usual epoch, 2^64 - 1, out of range. */
    CuCount rent_epoch = cu_value_count(cu_value_get(value, "rentEpoch"));
    CuBuffer bytes = {0};
    bool decoded = cu_is(cu_value_text(cu_value_at(data, 1)), "base64") &&
                   cu_decode_base64(&bytes, cu_value_text(cu_value_at(data, 0)));
    *account = (Account){
        .lamports = lamports.value,
        .rent_epoch = rent_epoch.known ? rent_epoch.value : UINT64_MAX,
        .executable = cu_is(cu_value_text(cu_value_get(value, "executable")), "true"),
        .owner = cu_value_text(cu_value_get(value, "owner")),
        .data = cu_copy(arena, cu_buffer_text(&bytes)),
    };
    cu_buffer_free(&bytes);
    return decoded && lamports.known && cu_is_base58_of(account->owner, CU_ADDRESS_BYTES);
}

/* All from one slot. They live in the scratch arena. */
static bool get_accounts(CuFetch *fetch, const CuText *addresses, size_t count, Account *accounts) {
    CuBuffer params = {0};
    for (size_t i = 0; i < count; i++)
        cu_printf(&params, "%s\"%.*s\"", i ? "," : "[[", CU_SHOW(addresses[i]));
    cu_printf(&params, "],{\"encoding\":\"base64\",\"commitment\":\"%s\"}]", fetch->commitment);
    const CuValue *result = NULL;
    bool ok = cu_rpc_call(fetch->rpc, &fetch->scratch, "getMultipleAccounts",
                          cu_buffer_text(&params), &result);
    cu_buffer_free(&params);
    const CuValue *values = cu_value_get(result, "value");
    for (size_t i = 0; ok && i < count; i++) {
        const CuValue *value = cu_value_at(values, i);
        if (!value && values && values->items.count == count)
            return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                           "%s has no account %.*s: it is closed, or on another cluster",
                           cu_rpc_origin(fetch->rpc), CU_SHOW(addresses[i]));
        if (!decode_account(&fetch->scratch, value, &accounts[i]))
            return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                           "getMultipleAccounts at %s gave a malformed account for %.*s",
                           cu_rpc_origin(fetch->rpc), CU_SHOW(addresses[i]));
    }
    return ok;
}

/* The keys of `solana account --output json`, in its order. */
static bool write_snapshot(CuFetch *fetch, CuText address, const Account *account) {
    CuBuffer line = {0};
    cu_printf(&line, "{\"pubkey\":\"%.*s\",\"account\":{\"lamports\":%" PRIu64 ",\"data\":[\"",
              CU_SHOW(address), account->lamports);
    cu_put_base64(&line, account->data);
    cu_printf(&line,
              "\",\"base64\"],\"owner\":\"%.*s\",\"executable\":%s,\"rentEpoch\":%" PRIu64
              ",\"space\":%zu}}\n",
              CU_SHOW(account->owner), account->executable ? "true" : "false", account->rent_epoch,
              account->data.length);
    bool ok = cu_write(fetch->context, fetch->output.descriptor, fetch->output.name,
                       cu_buffer_text(&line));
    cu_buffer_free(&line);
    return ok;
}

bool cu_fetch_accounts(CuFetch *fetch) {
    const CuTexts *addresses = &fetch->settings->accounts;
    for (size_t done = 0; done < addresses->count; done += ACCOUNTS_A_CALL) {
        cu_fetch_progress(fetch, done, addresses->count, "accounts");
        cu_arena_reset(&fetch->scratch);
        size_t count = cu_min(addresses->count - done, ACCOUNTS_A_CALL);
        Account *accounts = cu_arena_array(&fetch->scratch, count, sizeof *accounts);
        if (!get_accounts(fetch, addresses->items + done, count, accounts))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!write_snapshot(fetch, addresses->items[done + i], &accounts[i]))
                return false;
    }
    return true;
}

/* An upgradeable program's account only points to the one that holds its code. */
static bool follow_to_program_data(CuFetch *fetch, Account *account) {
    if (account->data.length != TAG_BYTES + CU_ADDRESS_BYTES ||
        cu_little_endian(account->data.data, TAG_BYTES) != PROGRAM_TAG)
        return true;
    CuBuffer pointer = {0};
    cu_put_base58(&pointer, cu_after(account->data, TAG_BYTES));
    CuText address = cu_copy(&fetch->scratch, cu_buffer_text(&pointer));
    cu_buffer_free(&pointer);
    return get_accounts(fetch, &address, 1, account);
}

bool cu_fetch_deployed_program(CuFetch *fetch) {
    CuText address = fetch->settings->program;
    Account account = {0};
    if (!get_accounts(fetch, &address, 1, &account))
        return false;
    size_t header = account.data.length; /* which leaves nothing, unless a loader owns it */
    if (cu_is(account.owner, CU_LOADER_1) || cu_is(account.owner, CU_LOADER_2)) {
        header = 0;
    } else if (cu_is(account.owner, CU_LOADER_4)) {
        header = LOADER_4_HEADER_BYTES;
    } else if (cu_is(account.owner, CU_UPGRADEABLE_LOADER)) {
        header = PROGRAM_DATA_HEADER_BYTES;
        if (!follow_to_program_data(fetch, &account))
            return false;
    }
    CuText elf = cu_after(account.data, cu_min(header, account.data.length));
    if (!cu_starts(elf, CU_ELF_MAGIC))
        return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                       "%s holds no ELF file: it is a builtin, a closed program or a data account "
                       "(its owner is %.*s)",
                       address.data, CU_SHOW(account.owner));
    return cu_write(fetch->context, fetch->output.descriptor, fetch->output.name,
                    cu_without_padding(elf));
}
