#include "state.h"

#include "base/codec.h"
#include "base/map.h"
#include "base/number.h"
#include "programs.h"

/* Each kind of entry in the store has a seed of its own for its keys. */
enum { DATA_SEED, ACCOUNT_SEED, CODE_SEED, SIZE_SEED };
enum { PROGRAMDATA_ADDRESS_AT = 4, LOADER_4_HEADER_BYTES = 48, TABLE_HEADER_BYTES = 56 };

static const CuField state_fields[] = {
    CU_FIELD(CuTransactionState, before, CU_REQUIRED, NULL),
    CU_FIELD(CuTransactionState, after, CU_OPTIONAL, NULL),
    CU_FIELD(CuTransactionState, after_unknown, CU_OPTIONAL, NULL),
    CU_FIELD(CuTransactionState, return_data, CU_OPTIONAL, NULL),
    CU_FIELD(CuTransactionState, no_fee, CU_OPTIONAL, NULL),
    CU_FIELD(CuTransactionState, compute_limit, CU_OPTIONAL, NULL),
    CU_FIELD(CuTransactionState, heap_bytes, CU_OPTIONAL, NULL),
    CU_FIELD(CuTransactionState, check, CU_OPTIONAL, NULL),
};
const CuSchema cu_transaction_state_schema = CU_SCHEMA("cuState", CuTransactionState, state_fields);

CuAccount *cu_find_account(const CuAccounts *accounts, const CuAddress *address) {
    CU_EACH (CuAccount, account, *accounts)
        if (cu_same_address(&account->address, address))
            return account;
    return NULL;
}

CuAccounts cu_copy_accounts(CuArena *arena, const CuAccounts *accounts) {
    CuAccounts copy = {0};
    CU_EACH (const CuAccount, account, *accounts)
        *CU_APPEND(arena, copy) = *account;
    return copy;
}

int cu_order_accounts(const void *a, const void *b) {
    return memcmp(a, b, sizeof(CuAddress));
}

uint64_t cu_keep_data(CuStore *store, CuText data) {
    uint64_t id = data.length ? cu_hash(data, DATA_SEED) : 0;
    if (id)
        cu_store_put(store, id, data);
    return id;
}

uint64_t cu_keep_account(CuStore *store, const CuAccount *account) {
    CuText bytes = {(const char *)account, sizeof *account};
    uint64_t id = cu_hash(bytes, ACCOUNT_SEED);
    cu_store_put(store, id, bytes);
    return id;
}

static void look_up(CuArena *arena, CuText table, CuText indexes, CuAddresses *addresses) {
    for (size_t i = 0; i < indexes.length; i++) {
        size_t at = TABLE_HEADER_BYTES + (uint8_t)indexes.data[i] * sizeof(CuAddress);
        CuAddress address = {0};
        if (at + sizeof address <= table.length)
            memcpy(&address, table.data + at, sizeof address);
        *CU_APPEND(arena, *addresses) = address;
    }
}

CuAddresses cu_addresses_of(CuArena *arena, CuStore *store, const CuWire *wire,
                            const CuAccounts *before) {
    CuAddresses addresses = {0};
    CuAddresses readonly = {0};
    CuBuffer data = {0};
    for (size_t i = 0; i < wire->key_count; i++)
        *CU_APPEND(arena, addresses) = wire->keys[i];
    CU_EACH (const CuWireLookup, lookup, wire->lookups) {
        const CuAccount *table = cu_find_account(before, lookup->table);
        data.length = 0;
        if (table)
            cu_store_get(store, table->data, &data);
        look_up(arena, cu_buffer_text(&data), lookup->writable, &addresses);
        look_up(arena, cu_buffer_text(&data), lookup->readonly, &readonly);
    }
    CU_EACH (const CuAddress, address, readonly)
        *CU_APPEND(arena, addresses) = *address;
    cu_buffer_free(&data);
    return addresses;
}

uint64_t cu_data_size(CuStore *store, const CuAccount *account) {
    uint64_t key = cu_store_key(account->data, SIZE_SEED);
    uint64_t size = 0;
    if (!account->data || cu_store_get_number(store, key, &size))
        return size;
    CuBuffer data = {0};
    cu_store_get(store, account->data, &data);
    size = data.length;
    cu_store_put_number(store, key, size);
    cu_buffer_free(&data);
    return size;
}

static const CuAccount *programdata_of(CuStore *store, const CuAccounts *accounts,
                                       const CuAccount *program) {
    CuBuffer data = {0};
    const CuAccount *found = NULL;
    if (cu_store_get(store, program->data, &data) &&
        data.length >= PROGRAMDATA_ADDRESS_AT + sizeof(CuAddress))
        found = cu_find_account(accounts, (const CuAddress *)(data.data + PROGRAMDATA_ADDRESS_AT));
    cu_buffer_free(&data);
    return found;
}

CuCode cu_code_of(CuStore *store, const CuAccounts *accounts, const CuAccount *program) {
    if (!program->executable)
        return (CuCode){0};
    const CuAddress *loader = &program->owner;
    CuCode code = {0};
    if (cu_is_address(loader, CU_LOADER_1) || cu_is_address(loader, CU_LOADER_2))
        code = (CuCode){program, 0};
    else if (cu_is_address(loader, CU_LOADER_4))
        code = (CuCode){program, LOADER_4_HEADER_BYTES};
    else if (cu_is_address(loader, CU_UPGRADEABLE_LOADER))
        code = (CuCode){programdata_of(store, accounts, program), CU_PROGRAM_DATA_HEADER_BYTES};
    return code.holder && code.holder->data ? code : (CuCode){0};
}

uint64_t cu_hash_code(CuStore *store, CuCode code) {
    uint64_t place[] = {code.holder->data, code.offset};
    uint64_t key = cu_hash((CuText){(const char *)place, sizeof place}, CODE_SEED);
    uint64_t hash = 0;
    if (cu_store_get_number(store, key, &hash))
        return hash;
    CuBuffer bytes = {0};
    cu_store_get(store, code.holder->data, &bytes);
    hash = cu_program_hash(cu_after(cu_buffer_text(&bytes), cu_min(code.offset, bytes.length)));
    cu_store_put_number(store, key, hash);
    cu_buffer_free(&bytes);
    return hash;
}

CuText cu_state_check(CuArena *arena, CuTransactionState state, CuText wire) {
    CuBuffer json = {0};
    state.check = (CuText){0};
    cu_encode(&json, &cu_transaction_state_schema, &state);
    uint64_t hash = cu_hash(cu_buffer_text(&json), cu_hash(wire, 0));
    cu_buffer_free(&json);
    return cu_hash_text(arena, hash);
}

CuTexts cu_list_accounts(CuArena *arena, CuStore *store, const CuAccounts *accounts,
                         const CuAccounts *unchanged) {
    CuTexts ids = {0};
    CU_EACH (const CuAccount, account, *accounts) {
        const CuAccount *old = unchanged ? cu_find_account(unchanged, &account->address) : NULL;
        if (!old || !cu_same_account(old, account))
            *CU_APPEND(arena, ids) = cu_hash_text(arena, cu_keep_account(store, account));
    }
    return ids;
}

CuText cu_look_up_accounts(CuArena *arena, CuStore *store, const CuTexts *ids,
                           CuAccounts *accounts) {
    CuBuffer bytes = {0};
    CuText missing = {0};
    for (size_t i = 0; !missing.data && i < ids->count; i++) {
        uint64_t id = 0;
        bytes.length = 0;
        if (cu_parse_hash(ids->items[i], &id) && cu_store_get(store, id, &bytes) &&
            bytes.length == sizeof(CuAccount) &&
            cu_hash(cu_buffer_text(&bytes), ACCOUNT_SEED) == id)
            memcpy(CU_APPEND(arena, *accounts), bytes.data, sizeof(CuAccount));
        else
            missing = cu_or(ids->items[i], CU_TEXT(""));
    }
    cu_buffer_free(&bytes);
    return missing;
}
