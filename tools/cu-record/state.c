#include "state.h"

#include "base/codec.h"
#include "base/map.h"
#include "base/path.h"
#include "io/project.h"

enum { ADDRESS, OWNER, LAMPORTS, EXECUTABLE, CONTENT };

/* A hook numbers its contents within its own file. */
static uint64_t content_key(const CuSpooledState *spooled, uint64_t number) {
    return cu_hash((CuText){(const char *)&number, sizeof number}, ~spooled->file);
}

static bool decode(CuSpooledState *spooled, const CuValue *base64) {
    spooled->scratch.length = 0;
    return base64 && cu_decode_base64(&spooled->scratch, cu_value_text(base64));
}

void cu_take_content(CuSpooledState *spooled, const CuValue *line) {
    CuCount number = cu_count_in(line, "content");
    if (!number.known || !decode(spooled, cu_value_get(line, "data")) ||
        spooled->scratch.length > CU_MAX_ACCOUNT_BYTES)
        return;
    uint64_t id = cu_keep_data(spooled->store, cu_buffer_text(&spooled->scratch));
    cu_store_put_number(spooled->store, content_key(spooled, number.value), id);
}

static bool take_address(CuSpooledState *spooled, const CuValue *base64, CuAddress *address) {
    bool ok = decode(spooled, base64) && spooled->scratch.length == sizeof *address;
    if (ok)
        memcpy(address, spooled->scratch.data, sizeof *address);
    return ok;
}

static bool take_account(CuSpooledState *spooled, const CuValue *given, CuAccount *account) {
    *account = (CuAccount){0};
    if (!take_address(spooled, cu_value_at(given, ADDRESS), &account->address))
        return false;
    if (!cu_value_at(given, OWNER))
        return true;
    account->executable = cu_is(cu_value_text(cu_value_at(given, EXECUTABLE)), "true");
    if (!take_address(spooled, cu_value_at(given, OWNER), &account->owner) ||
        !cu_parse_count(cu_value_text(cu_value_at(given, LAMPORTS)), &account->lamports))
        return false;
    uint64_t content = cu_value_count(cu_value_at(given, CONTENT)).value;
    return !content ||
           cu_store_get_number(spooled->store, content_key(spooled, content), &account->data);
}

static bool take_accounts(CuSpooledState *spooled, CuArena *arena, const CuValue *list,
                          CuAccounts *accounts) {
    for (size_t i = 0; list && i < list->items.count; i++)
        if (!take_account(spooled, cu_value_at(list, i), CU_APPEND(arena, *accounts)))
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

/* The hooks write `"transaction":["BASE64","base64"]`. */
static CuText wire_in(CuText record) {
    CuText key = CU_TEXT("\"transaction\":[\"");
    const char *found = cu_find(record, key);
    CuText rest = found ? cu_span(found + key.length, cu_end(record)) : CU_TEXT("");
    return cu_take_until(&rest, '"');
}

void cu_take_state(CuSpooledState *spooled, CuArena *arena, const CuValue *given, CuText record,
                   CuBuffer *json) {
    CuAccounts before = {0};
    CuAccounts after = {0};
    if (!take_accounts(spooled, arena, cu_value_get(given, "before"), &before) || !before.count ||
        !take_accounts(spooled, arena, cu_value_get(given, "after"), &after))
        return;
    note_programs(spooled, &before);
    CuTransactionState state = {
        .before = cu_list_accounts(arena, spooled->store, &before, NULL),
        .after = cu_list_accounts(arena, spooled->store, &after, &before),
        .after_unknown = !cu_value_get(given, "after"),
        .return_data = cu_or(cu_text_in(given, "returnData"), (CuText){0}),
        .no_fee = cu_is(cu_text_in(given, "noFee"), "true"),
        .compute_limit = cu_count_in(given, "computeLimit"),
        .heap_bytes = cu_count_in(given, "heapBytes"),
    };
    state.check = cu_state_check(arena, state, wire_in(record));
    cu_encode(json, &cu_transaction_state_schema, &state);
}

/* Both are real paths. A file outside the workspace keeps its whole path. */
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
    cu_buffer_free(&spooled->scratch);
    cu_arena_free(&spooled->arena);
}
