#include "state.h"

#include "base/codec.h"
#include "base/map.h"
#include "capture/writer.h"
#include "io/project.h"

enum { ADDRESS, OWNER, LAMPORTS, EXECUTABLE, CONTENT };

/* A hook numbers its contents within its own file. */
static uint64_t content_key(const CuSpooledState *spooled, uint64_t number) {
    return cu_store_key(number, ~spooled->file);
}

void cu_take_content(CuSpooledState *spooled, CuArena *arena, const CuValue *line) {
    CuCount number = cu_count_in(line, "content");
    CuText data = number.known ? cu_decoded_base64(arena, cu_text_in(line, "data")) : (CuText){0};
    if (data.data && data.length <= CU_MAX_CAPTURED_BYTES)
        cu_store_put_number(spooled->store, content_key(spooled, number.value),
                            cu_keep_data(spooled->store, data));
}

static bool take_address(CuArena *arena, const CuValue *base64, CuAddress *address) {
    CuText bytes = cu_decoded_base64(arena, cu_value_text(base64));
    if (bytes.length == sizeof *address)
        memcpy(address, bytes.data, sizeof *address);
    return bytes.length == sizeof *address;
}

static bool take_account(CuSpooledState *spooled, CuArena *arena, const CuValue *given,
                         CuAccount *account) {
    *account = (CuAccount){0};
    if (!take_address(arena, cu_value_at(given, ADDRESS), &account->address))
        return false;
    if (!cu_value_at(given, OWNER))
        return true;
    account->executable = cu_is(cu_value_text(cu_value_at(given, EXECUTABLE)), "true");
    if (!take_address(arena, cu_value_at(given, OWNER), &account->owner) ||
        !cu_parse_count(cu_value_text(cu_value_at(given, LAMPORTS)), &account->lamports))
        return false;
    uint64_t content = cu_value_count(cu_value_at(given, CONTENT)).value;
    return !content ||
           cu_store_get_number(spooled->store, content_key(spooled, content), &account->data);
}

static bool take_accounts(CuSpooledState *spooled, CuArena *arena, const CuValue *list,
                          CuAccounts *accounts) {
    for (size_t i = 0; list && i < list->items.count; i++)
        if (!take_account(spooled, arena, cu_value_at(list, i), CU_APPEND(arena, *accounts)))
            return false;
    /* So that the capture does not depend on the order in which a hook read them. */
    CU_SORT(*accounts, cu_order_accounts);
    return true;
}

static void note_programs(CuSpooledState *spooled, const CuAccounts *accounts) {
    CU_EACH (const CuAccount, account, *accounts) {
        CuCode code = cu_code_of(spooled->store, accounts, account);
        uint64_t hash = code.holder ? cu_hash_code(spooled->store, code) : 0;
        if (hash && cu_store_put(spooled->store, cu_hash(cu_address_bytes(&account->address), hash),
                                 CU_TEXT(""))) {
            CuRecordedProgram program = {.address =
                                             cu_address_text(&spooled->arena, &account->address),
                                         .hash = cu_hash_text(&spooled->arena, hash)};
            *CU_APPEND(&spooled->arena, spooled->programs) = program;
        }
    }
}

/* Only nodes give `loadedAddresses`. Without them, the same accounts would hash as other ones. */
static void put_record(CuBuffer *out, CuArena *arena, CuText record, const CuStartingState *start) {
    bool has_tables = start->wire && start->wire->lookups.count;
    CuText meta = has_tables ? cu_find_member(arena, record, "meta") : (CuText){0};
    CuText members = cu_after(record, strlen("{"));
    cu_take_suffix(&members, "}");
    if (cu_take_suffix(&meta, "}") &&
        !cu_starts(cu_find_member(arena, meta, "loadedAddresses"), "{")) {
        cu_put(out, cu_span(members.data, cu_end(meta)));
        cu_put_loaded_addresses(out, arena, start);
        members = cu_span(cu_end(meta), cu_end(members));
    }
    cu_put(out, members);
}

CuAccounts cu_put_members(CuBuffer *out, CuSpooledState *spooled, CuArena *arena, CuText record,
                          const CuValue *state) {
    CuAccounts before = {0};
    CuAccounts after = {0};
    if (!take_accounts(spooled, arena, cu_value_get(state, "before"), &before) || !before.count ||
        !take_accounts(spooled, arena, cu_value_get(state, "after"), &after)) {
        put_record(out, arena, record, &(CuStartingState){0});
        return (CuAccounts){0};
    }
    note_programs(spooled, &before);
    CuText base64 = cu_find_string(arena, record, "transaction");
    CuWire wire;
    bool is_sound = cu_read_wire(arena, cu_decoded_base64(arena, base64), &wire);
    CuStartingState start = {spooled->store, is_sound ? &wire : NULL, &before,
                             cu_count_in(state, "heapBytes")};
    put_record(out, arena, record, &start);
    cu_put_state_summary(out, arena, &start);
    if (!spooled->is_kept)
        return (CuAccounts){0};
    CuTransactionState kept = {
        .before = cu_list_accounts(arena, spooled->store, &before, NULL),
        .after = cu_list_accounts(arena, spooled->store, &after, &before),
        .after_unknown = !cu_value_get(state, "after"),
        .return_data = cu_or(cu_text_in(state, "returnData"), (CuText){0}),
        .no_fee = cu_is(cu_text_in(state, "noFee"), "true"),
        .compute_limit = cu_count_in(state, "computeLimit"),
        .heap_bytes = start.heap_bytes,
    };
    cu_put_state(out, arena, kept, base64);
    CU_EACH (const CuAccount, account, after)
        *CU_APPEND(arena, before) = *account;
    return before;
}

static int order_programs(const void *a, const void *b) {
    const CuRecordedProgram *first = a;
    const CuRecordedProgram *second = b;
    int order = cu_compare(first->address, second->address);
    return order ? order : cu_compare(first->hash, second->hash);
}

void cu_find_program_files(CuSpooledState *spooled) {
    if (!spooled->programs.count)
        return;
    CU_SORT(spooled->programs, order_programs);
    CuProject project = {.folder = CU_TEXT(".")};
    cu_search_project(&project);
    CU_EACH (const CuText, path, project.builds) {
        CuText hash =
            cu_ends(*path, ".so") ? cu_hash_program_file(&project.arena, path->data) : (CuText){0};
        CU_EACH (CuRecordedProgram, program, spooled->programs)
            if (!program->file.data && cu_equal(program->hash, hash))
                program->file = cu_path_in_project(&spooled->arena, &project, *path);
    }
    cu_close_project(&project);
}

void cu_free_spooled_state(CuSpooledState *spooled) {
    cu_store_close(spooled->store);
    cu_arena_free(&spooled->arena);
}
