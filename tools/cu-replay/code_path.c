#include "code_path.h"

#include "base/map.h"
#include "base/number.h"

typedef struct Call {
    CuText program;
    uint64_t own; /* with the builtins that it calls, which log no cost */
    uint64_t called;
    size_t caller; /* its index, from 1 */
} Call;

typedef CU_LIST(Call) Calls;

/* The executor's log is whole, and each of its items is one line. */
static Calls calls_in(CuArena *arena, const CuTexts *logs) {
    Calls calls = {0};
    size_t open = 0;
    CU_EACH (const CuText, line, *logs) {
        CuText rest = *line;
        CuText program = cu_take(&rest, "Program ") ? cu_take_word(&rest) : (CuText){0};
        uint64_t units = 0;
        if (program.length < CU_ADDRESS_BYTES)
            continue;
        if (cu_starts(rest, " invoke [")) {
            *CU_APPEND(arena, calls) = (Call){.program = program, .caller = open};
            open = calls.count;
        } else if (open && cu_take(&rest, " consumed ") && cu_take_count(&rest, &units)) {
            Call *call = &calls.items[open - 1];
            call->own = cu_subtract(units, call->called);
            if (call->caller)
                calls.items[call->caller - 1].called += units;
        } else if (open && (cu_is(rest, " success") || cu_starts(rest, " failed: "))) {
            open = calls.items[open - 1].caller;
        }
    }
    return calls;
}

uint64_t cu_own_path_key(const CuRecordedTransaction *transaction) {
    return cu_hash(transaction->state.check, 1) | 1;
}

static uint64_t hash_of_program(CuStore *store, const CuAccounts *accounts, CuText program) {
    CuAddress address = {0};
    cu_parse_address(program, &address);
    const CuAccount *account = cu_find_account(accounts, &address);
    CuCode code = account ? cu_code_of(store, accounts, account) : (CuCode){0};
    return code.holder ? cu_hash_code(store, code) : cu_hash(program, 0);
}

bool cu_find_code_path(CuMachine *machine, CuArena *arena, const CuRecordedTransaction *transaction,
                       const CuResult *result, CuCodePath *path) {
    CuResult counted;
    if (!cu_run_transaction(machine, arena, CU_LANE_COUNTING, transaction, &transaction->before,
                            &counted))
        return false;
    Calls calls = calls_in(arena, &result->logs);
    Calls cheaper = calls_in(arena, &counted.logs);
    /* One that ran out of CU, or that reads how many it has left, may take another way. */
    bool is_alike = calls.count == cheaper.count && cu_equal(result->error, counted.error);
    *path = (CuCodePath){.key = cu_hash(result->error, 0), .may_search = !is_alike};
    for (size_t i = 0; i < calls.count; i++) {
        const Call *call = &calls.items[i];
        uint64_t saved = is_alike ? cu_subtract(call->own, cheaper.items[i].own) : 0;
        uint64_t tries = saved - saved % CU_PDA_TRY_COST;
        uint64_t facts[] = {hash_of_program(machine->store, &transaction->before, call->program),
                            call->own - tries, saved - tries, call->caller};
        path->key = cu_hash((CuText){(const char *)facts, sizeof facts}, path->key) | 1;
        path->may_search |= saved > 0;
        *CU_APPEND(arena, path->try_costs) = tries;
    }
    if (!is_alike || !calls.count)
        path->key = cu_own_path_key(transaction);
    return true;
}
