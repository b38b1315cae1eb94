#include "footprint.h"

#include <inttypes.h>

#define INSTRUCTIONS_SYSVAR "Sysvar1nstructions1111111111111111111111111"

/* SIMD-0186, as in account_loader.rs of solana-svm 4.4. */
enum { ACCOUNT_BASE_BYTES = 64, LOOKUP_TABLE_BYTES = 8248 };

static bool is_listed(const CuAddresses *addresses, const CuAddress *address) {
    CU_EACH (const CuAddress, listed, *addresses)
        if (cu_same_address(listed, address))
            return true;
    return false;
}

void cu_put_footprint(CuBuffer *out, CuArena *arena, CuStore *store, const CuWire *wire,
                      const CuAccounts *before, const CuTransactionState *state) {
    CuAddresses loaded = cu_addresses_of(arena, store, wire, before);
    uint64_t bytes = wire->lookups.count * LOOKUP_TABLE_BYTES;
    uint64_t absent = 0;
    /* The list grows by each programdata account that the message does not name. */
    for (size_t i = 0; i < loaded.count; i++) {
        const CuAccount *account = cu_find_account(before, &loaded.items[i]);
        if (!account || (!account->lamports && !account->executable)) {
            absent += !cu_is_address(&loaded.items[i], INSTRUCTIONS_SYSVAR);
            continue;
        }
        bytes += ACCOUNT_BASE_BYTES + cu_data_size(store, account);
        const CuAccount *code = cu_code_of(store, before, account).holder;
        if (code && !is_listed(&loaded, &code->address))
            *CU_APPEND(arena, loaded) = code->address;
    }
    cu_printf(out, ",\"cuLoadedBytes\":%" PRIu64, bytes);
    if (absent)
        cu_printf(out, ",\"cuAbsentAccounts\":%" PRIu64, absent);
    if (state->heap_bytes.known)
        cu_printf(out, ",\"cuHeapBytes\":%" PRIu64, state->heap_bytes.value);
}
