#include "machine.h"

#include "base/codec.h"
#include "base/map.h"
#include "data/json_writer.h"
#include "sendable.h"

#include <inttypes.h>

#define SYSVAR_OWNER "Sysvar1111111111111111111111111111111111111"

enum { DEFAULT_HEAP_BYTES = 32 << 10 };

/* One request as it is put together. */
typedef struct Run {
    CuMachine *machine;
    CuArena *arena;
    CuInstance *instance;
    CuAccounts accounts; /* to set */
    CuAccounts programs; /* to load */
} Run;

bool cu_start_machine(const CuInvocation *invocation, CuStore *store, CuMachine *machine) {
    *machine = (CuMachine){.store = store};
    const CuValue *reply = NULL;
    if (!cu_start_executor(invocation, &machine->executor))
        return false;
    cu_puts(&machine->executor.request, "{\"type\":\"name\"");
    if (!cu_ask_executor(&machine->executor, invocation->arena, &reply))
        return false;
    machine->runtime =
        cu_copy(invocation->arena, cu_or(cu_text_in(reply, "runtime"), CU_TEXT("litesvm")));
    return true;
}

void cu_stop_machine(CuMachine *machine) {
    cu_stop_executor(&machine->executor);
    cu_arena_free(&machine->arena);
    for (size_t i = 0; i < CU_LENGTH(machine->instances); i++)
        cu_arena_free(&machine->instances[i].arena);
}

static bool is_held(const CuAccounts *held, const CuAccount *account) {
    const CuAccount *found = cu_find_account(held, &account->address);
    return found && cu_same_account(found, account);
}

/* Whether the instance has to be given the account. */
static bool make_lasting(Run *run, const CuAccount *account) {
    CuAccounts *lasting = &run->instance->lasting;
    if (is_held(lasting, account))
        return false;
    CuAccount *held = cu_find_account(lasting, &account->address);
    *(held ? held : CU_APPEND(&run->machine->arena, *lasting)) = *account;
    return true;
}

/* A program is loaded again when its code has changed, and not when only its header has. */
static void plan_program(Run *run, const CuAccount *program, CuCode code) {
    CuStore *store = run->machine->store;
    const CuAccounts *lasting = &run->instance->lasting;
    const CuAccount *held = cu_find_account(lasting, &program->address);
    CuCode loaded = held ? cu_code_of(store, lasting, held) : (CuCode){0};
    bool is_loaded = loaded.holder && cu_hash_code(store, loaded) == cu_hash_code(store, code);
    if (code.holder != program && make_lasting(run, code.holder))
        *CU_APPEND(run->arena, run->accounts) = *code.holder;
    if (make_lasting(run, program) || !is_loaded)
        *CU_APPEND(run->arena, run->programs) = *program;
}

static void plan_accounts(Run *run, const CuAccounts *wanted) {
    CuInstance *instance = run->instance;
    CuAccounts passing = {0};
    CU_EACH (const CuAccount, old, instance->passing)
        if (!cu_find_account(wanted, &old->address))
            *CU_APPEND(run->arena, run->accounts) = (CuAccount){.address = old->address};
    CU_EACH (const CuAccount, account, *wanted) {
        CuCode code = cu_code_of(run->machine->store, wanted, account);
        if (code.holder)
            plan_program(run, account, code);
    }
    CU_EACH (const CuAccount, account, *wanted) {
        bool is_new = false;
        if (account->executable || cu_is_address(&account->owner, SYSVAR_OWNER) ||
            cu_find_account(&instance->lasting, &account->address)) {
            is_new = make_lasting(run, account);
        } else {
            is_new = !is_held(&instance->passing, account);
            *CU_APPEND(run->arena, passing) = *account;
        }
        /* One that is executable and has no code is a builtin, or a stub that is never called. */
        if (is_new)
            *CU_APPEND(run->arena, *(account->executable ? &run->programs : &run->accounts)) =
                *account;
    }
    cu_arena_reset(&instance->arena);
    instance->passing = cu_copy_accounts(&instance->arena, &passing);
}

static void put_accounts(CuMachine *machine, const char *key, const CuAccounts *accounts) {
    CuExecutor *executor = &machine->executor;
    CuBuffer data = {0};
    cu_printf(&executor->request, ",\"%s\":[", key);
    CU_EACH (const CuAccount, account, *accounts) {
        data.length = 0;
        cu_store_get(machine->store, account->data, &data);
        cu_request_bytes(executor, account == accounts->items ? "{\"address\":" : ",{\"address\":",
                         cu_address_bytes(&account->address));
        cu_request_bytes(executor, ",\"owner\":", cu_address_bytes(&account->owner));
        cu_request_bytes(executor, ",\"data\":", cu_buffer_text(&data));
        cu_printf(&executor->request, ",\"lamports\":\"%" PRIu64 "\",\"executable\":%s}",
                  account->lamports, account->executable ? "true" : "false");
    }
    cu_putc(&executor->request, ']');
    cu_buffer_free(&data);
}

static void put_budget(CuBuffer *out, const CuRecordedTransaction *transaction, bool is_counting) {
    const CuTransactionState *state = &transaction->state;
    CuCount heap = state->heap_bytes.known ? state->heap_bytes
                                           : cu_requested_budget(&transaction->wire).heap_bytes;
    cu_printf(out,
              ",\"budget\":{\"limit\":%" PRIu64 ",\"heapBytes\":%" PRIu64
              ",\"tryCost\":%d,\"curveDiscount\":%d}",
              state->compute_limit.known ? state->compute_limit.value : CU_MAX_COMPUTE_LIMIT,
              heap.known ? heap.value : DEFAULT_HEAP_BYTES, is_counting ? 0 : CU_PDA_TRY_COST,
              is_counting);
}

static CuText bytes_in(CuArena *arena, const CuValue *map, const char *key) {
    return cu_decoded_base64(arena, cu_text_in(map, key));
}

static CuAddress address_in(CuArena *arena, const CuValue *map, const char *key) {
    CuAddress address = {0};
    CuText bytes = bytes_in(arena, map, key);
    if (bytes.length == sizeof address)
        memcpy(&address, bytes.data, sizeof address);
    return address;
}

static uint64_t count_in(const CuValue *map, const char *key) {
    uint64_t count = 0;
    cu_parse_count(cu_text_in(map, key), &count);
    return count;
}

static void read_effects(const Run *run, const CuValue *reply, CuResult *result) {
    CuArena *arena = run->arena;
    const CuValue *item = NULL;
    for (size_t i = 0; (item = cu_value_at(cu_value_get(reply, "calls"), i)); i++) {
        CuInnerCall inner = {.parent = count_in(item, "parent"),
                             .depth = count_in(item, "depth"),
                             .call = {(uint8_t)count_in(item, "program"),
                                      bytes_in(arena, item, "accounts"),
                                      bytes_in(arena, item, "data")}};
        *CU_APPEND(arena, result->calls) = inner;
    }
    for (size_t i = 0; (item = cu_value_at(cu_value_get(reply, "accounts"), i)); i++) {
        CuAccount account = {.address = address_in(arena, item, "address"),
                             .owner = address_in(arena, item, "owner"),
                             .lamports = count_in(item, "lamports"),
                             .data =
                                 cu_keep_data(run->machine->store, bytes_in(arena, item, "data")),
                             .executable = cu_is(cu_text_in(item, "executable"), "true")};
        *CU_APPEND(arena, result->after) =
            account.lamports ? account : (CuAccount){.address = account.address};
    }
    result->return_data = bytes_in(arena, reply, "returnData");
}

static void read_result(const Run *run, const CuValue *reply, CuResult *result) {
    *result = (CuResult){.units = count_in(reply, "unitsConsumed")};
    const CuValue *item = cu_value_get(reply, "err");
    if (item) {
        CuBuffer json = {0};
        cu_put_json_value(&json, item);
        result->error = cu_copy(run->arena, cu_buffer_text(&json));
        cu_buffer_free(&json);
    }
    for (size_t i = 0; (item = cu_value_at(cu_value_get(reply, "logs"), i)); i++)
        *CU_APPEND(run->arena, result->logs) = cu_value_text(item);
    for (size_t i = 0; (item = cu_value_at(cu_value_get(reply, "refused"), i)); i++) {
        uint64_t index = cu_value_count(item).value;
        const CuAccounts *lasting = &run->instance->lasting;
        if (index < run->programs.count &&
            cu_code_of(run->machine->store, lasting, &run->programs.items[index]).holder)
            result->refused = &run->programs.items[index];
    }
    read_effects(run, reply, result);
}

bool cu_run_transaction(CuMachine *machine, CuArena *arena, CuLane lane,
                        const CuRecordedTransaction *transaction, const CuAccounts *accounts,
                        CuResult *result) {
    CuExecutor *executor = &machine->executor;
    bool has_budget = lane == CU_LANE_COUNTING || transaction->state.compute_limit.known;
    size_t number = 2 * (size_t)lane + has_budget;
    Run run = {.machine = machine, .arena = arena, .instance = &machine->instances[number]};
    CuSendable sendable = cu_make_sendable(arena, transaction, accounts);
    plan_accounts(&run, &sendable.accounts);
    cu_printf(&executor->request, "{\"type\":\"replay\",\"instance\":%zu", number);
    if (lane == CU_LANE_TRACED) {
        cu_puts(&executor->request, ",\"traceDir\":");
        cu_put_json_string(&executor->request, machine->trace_folder);
    }
    if (has_budget)
        put_budget(&executor->request, transaction, lane == CU_LANE_COUNTING);
    put_accounts(machine, "accounts", &run.accounts);
    put_accounts(machine, "programs", &run.programs);
    cu_request_bytes(executor, ",\"transaction\":", sendable.bytes);
    const CuValue *reply = NULL;
    if (!cu_ask_executor(executor, arena, &reply))
        return false;
    read_result(&run, reply, result);
    if (transaction->state.no_fee)
        cu_undo_fee_payer(arena, accounts, result);
    return true;
}
