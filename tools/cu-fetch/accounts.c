/* The fetchers that save state: account snapshots, deployed programs and the rate of rent. */
#include "fetch.h"

#include "base/codec.h"
#include "base/number.h"
#include "io/output.h"
#include "model/solana.h"
#include "net/accounts.h"

#include <inttypes.h>

/* The keys of `solana account --output json`, in its order. */
static bool write_snapshot(CuFetch *fetch, CuText address, const CuNodeAccount *account) {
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
    for (size_t done = 0; done < addresses->count; done += CU_ACCOUNTS_A_CALL) {
        cu_fetch_progress(fetch, done, addresses->count, "accounts");
        cu_arena_reset(&fetch->scratch);
        size_t count = cu_min(addresses->count - done, CU_ACCOUNTS_A_CALL);
        CuNodeAccount *accounts = cu_arena_array(&fetch->scratch, count, sizeof *accounts);
        if (!cu_get_accounts(fetch->rpc, &fetch->scratch, addresses->items + done, count, accounts))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!write_snapshot(fetch, addresses->items[done + i], &accounts[i]))
                return false;
    }
    return true;
}

bool cu_fetch_deployed_program(CuFetch *fetch) {
    CuText elf = {0};
    return cu_get_program(fetch->rpc, &fetch->scratch, fetch->settings->program, &elf) &&
           cu_write(fetch->context, fetch->output.descriptor, fetch->output.name, elf);
}

bool cu_fetch_rent(CuFetch *fetch) {
    const CuValue *result = NULL;
    CuText params =
        cu_format(&fetch->scratch, "[0,{\"commitment\":\"%s\"}]", cu_rpc_commitment(fetch->rpc));
    if (!cu_rpc_call(fetch->rpc, &fetch->scratch, "getMinimumBalanceForRentExemption", params,
                     &result))
        return false;
    CuCount lamports = cu_value_count(result);
    if (lamports.value < CU_ACCOUNT_OVERHEAD_BYTES)
        return cu_fail(
            fetch->context, CU_EXIT_UNMEASURED,
            "getMinimumBalanceForRentExemption at %s gave no balance that is a rate of rent",
            cu_rpc_origin(fetch->rpc));
    return cu_write(
        fetch->context, fetch->output.descriptor, fetch->output.name,
        cu_format(&fetch->scratch, "%" PRIu64 "\n", lamports.value / CU_ACCOUNT_OVERHEAD_BYTES));
}
