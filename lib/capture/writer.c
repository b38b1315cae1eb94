#include "writer.h"

#include "data/json_writer.h"
#include "io/output.h"
#include "state_lines.h"

#include <inttypes.h>

#define INSTRUCTIONS_SYSVAR "Sysvar1nstructions1111111111111111111111111"

/* SIMD-0186, as in account_loader.rs of solana-svm 4.4. */
enum { ACCOUNT_BASE_BYTES = 64, LOOKUP_TABLE_BYTES = 8248 };

enum { FLUSH_BYTES = 1 << 16 };

bool cu_flush_all(CuCaptureWriter *writer) {
    CuText bytes = cu_buffer_text(&writer->pending);
    writer->pending.length = 0;
    return cu_write(writer->context, writer->output, "the capture", bytes);
}

bool cu_flush_some(CuCaptureWriter *writer) {
    return writer->pending.length < FLUSH_BYTES || cu_flush_all(writer);
}

static bool is_first_writing(CuCaptureWriter *writer, uint64_t id) {
    return cu_store_put(writer->store, ~id - writer->id, CU_TEXT(""));
}

void cu_write_accounts(CuCaptureWriter *writer, const CuAccounts *accounts) {
    CuArena arena = {0};
    CU_EACH (const CuAccount, account, *accounts) {
        uint64_t id = cu_keep_account(writer->store, account);
        if (!is_first_writing(writer, id))
            continue;
        if (account->data && is_first_writing(writer, account->data))
            cu_put_data_line(&writer->pending, &arena, writer->store, account->data);
        cu_put_account_line(&writer->pending, &arena, id, account);
    }
    cu_arena_free(&arena);
}

void cu_write_state_count(CuCaptureWriter *writer) {
    if (writer->with_state)
        cu_put_line(&writer->pending, CU_LINE_STATES, &cu_state_count_schema,
                    &(CuStateCount){writer->with_state});
    writer->with_state = 0;
}

void cu_open_test_line(CuBuffer *out, CuText test) {
    cu_puts(out, "{\"cuTest\":");
    cu_put_json_string(out, test);
    cu_putc(out, ',');
}

static void put_addresses(CuBuffer *out, CuArena *arena, const CuAddresses *all, size_t first,
                          size_t end) {
    for (size_t i = first; i < end; i++)
        cu_printf(out, "%s\"%s\"", i > first ? "," : "",
                  cu_address_text(arena, &all->items[i]).data);
}

void cu_put_loaded_addresses(CuBuffer *out, CuArena *arena, const CuStartingState *start) {
    const CuWire *wire = start->wire;
    if (!wire || !wire->lookups.count)
        return;
    CuAddresses all = cu_addresses_of(arena, start->store, wire, start->accounts);
    size_t first_readonly = wire->key_count;
    CU_EACH (const CuWireLookup, lookup, wire->lookups)
        first_readonly += lookup->writable.length;
    cu_puts(out, ",\"loadedAddresses\":{\"writable\":[");
    put_addresses(out, arena, &all, wire->key_count, first_readonly);
    cu_puts(out, "],\"readonly\":[");
    put_addresses(out, arena, &all, first_readonly, all.count);
    cu_puts(out, "]}");
}

static void put_programs(CuBuffer *out, CuArena *arena, CuStore *store,
                         const CuAccounts *accounts) {
    size_t start = out->length;
    CU_EACH (const CuAccount, account, *accounts) {
        CuCode code = cu_code_of(store, accounts, account);
        if (code.holder)
            cu_printf(out, "%s\"%s\":\"%016" PRIx64 "\"",
                      out->length > start ? "," : ",\"cuPrograms\":{",
                      cu_address_text(arena, &account->address).data, cu_hash_code(store, code));
    }
    cu_puts(out, out->length > start ? "}" : "");
}

static bool is_listed(const CuAddresses *addresses, const CuAddress *address) {
    CU_EACH (const CuAddress, listed, *addresses)
        if (cu_same_address(listed, address))
            return true;
    return false;
}

static void put_footprint(CuBuffer *out, CuArena *arena, CuStore *store, const CuWire *wire,
                          const CuAccounts *before) {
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
}

void cu_put_state_summary(CuBuffer *out, CuArena *arena, const CuStartingState *start) {
    put_programs(out, arena, start->store, start->accounts);
    if (start->wire)
        put_footprint(out, arena, start->store, start->wire, start->accounts);
    if (start->heap_bytes.known)
        cu_printf(out, ",\"cuHeapBytes\":%" PRIu64, start->heap_bytes.value);
}

void cu_put_state(CuBuffer *out, CuArena *arena, CuTransactionState state, CuText base64) {
    state.check = cu_state_check(arena, state, base64);
    cu_puts(out, ",\"cuState\":");
    cu_encode(out, &cu_transaction_state_schema, &state);
}
