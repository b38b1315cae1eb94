#include "verify.h"

#include "base/codec.h"
#include "capture/programs.h"

#define RENT_SYSVAR "SysvarRent111111111111111111111111111111111"

CuText cu_logged_failure(const CuTexts *logs) {
    CU_EACH (const CuText, line, *logs) {
        CuText rest = *line;
        if (cu_take(&rest, "Program ") && !cu_ends(cu_take_word(&rest), ":") &&
            cu_take(&rest, " failed: "))
            return rest;
    }
    return (CuText){0};
}

CuText cu_describe_outcome(const CuResult *result) {
    CuText error = result->error;
    if (cu_take(&error, "\""))
        cu_take_suffix(&error, "\"");
    return error.data ? cu_or(cu_logged_failure(&result->logs), error) : CU_TEXT("success");
}

/* The outcome and the log alone. */
static CuResult recorded_result(CuArena *arena, CuText meta) {
    CuResult recorded = {0};
    CuValue root = {0};
    cu_parse_json(&(CuContext){0}, arena, meta, "", CU_EXIT_DATA, &root);
    const CuValue *item = cu_value_get(&root, "err");
    if (item)
        recorded.error = cu_or(cu_value_text(item), CU_TEXT("an error"));
    for (size_t i = 0; (item = cu_value_at(cu_value_get(&root, "logMessages"), i)); i++)
        *CU_APPEND(arena, recorded.logs) = cu_value_text(item);
    return recorded;
}

/* Runtimes word their own errors differently, so only a program's error is held to its text. */
static bool same_outcome(const CuResult *recorded, const CuResult *again) {
    if (!recorded->error.data || !again->error.data)
        return !recorded->error.data && !again->error.data;
    CuText before = cu_logged_failure(&recorded->logs);
    CuText now = cu_logged_failure(&again->logs);
    if (!before.data)
        return !recorded->logs.count == !again->logs.count;
    if (cu_starts(before, "custom program error") || cu_starts(now, "custom program error"))
        return cu_equal(before, now);
    return now.data != NULL;
}

static bool is_as_recorded(const CuAccount *recorded, const CuAccount *again) {
    return recorded && again &&
           (cu_same_account(recorded, again) || (!recorded->lamports && !again->lamports));
}

static const CuAccount *first_other_account(const CuRecordedTransaction *transaction,
                                            const CuResult *result) {
    CU_EACH (const CuAccount, recorded, transaction->after)
        if (!is_as_recorded(recorded, cu_find_account(&result->after, &recorded->address)))
            return recorded;
    CU_EACH (const CuAccount, again, result->after) {
        const CuAccount *before = cu_find_account(&transaction->before, &again->address);
        if (before && !cu_find_account(&transaction->after, &again->address) &&
            !is_as_recorded(before, again))
            return again;
    }
    return NULL;
}

static CuText object_to(CuArena *arena, const CuRecordedTransaction *transaction,
                        const CuResult *recorded, const CuResult *result) {
    if (!same_outcome(recorded, result))
        return cu_format(arena, "its outcome was `%.*s`, and on the executor is `%.*s`",
                         CU_SHOW(cu_describe_outcome(recorded)),
                         CU_SHOW(cu_describe_outcome(result)));
    if (result->error.data)
        return (CuText){0};
    CuText returned = cu_decoded_base64(arena, transaction->state.return_data);
    /* Older runtimes drop the zeros at the end, as the hash does. */
    if (returned.length && cu_program_hash(returned) != cu_program_hash(result->return_data))
        return CU_TEXT("it returns other data on the executor");
    const CuAccount *other =
        transaction->state.after_unknown ? NULL : first_other_account(transaction, result);
    return other ? cu_format(arena, "it leaves the account %s otherwise on the executor",
                             cu_address_text(arena, &other->address).data)
                 : (CuText){0};
}

/* Mollusk does not check that accounts stay exempt from rent. */
static void make_rent_free(CuStore *store, CuAccounts *accounts) {
    CuBuffer data = {0};
    CU_EACH (CuAccount, account, *accounts)
        if (cu_is_address(&account->address, RENT_SYSVAR) &&
            cu_store_get(store, account->data, &data) && data.length >= sizeof(uint64_t)) {
            memset(data.data, 0, sizeof(uint64_t));
            account->data = cu_keep_data(store, cu_buffer_text(&data));
        }
    cu_buffer_free(&data);
}

bool cu_verify(CuMachine *machine, CuArena *arena, CuRecordedTransaction *transaction,
               CuVerification *verification) {
    *verification = (CuVerification){0};
    CuResult recorded = recorded_result(arena, transaction->meta);
    CuResult *result = &verification->result;
    if (!transaction->has_state) {
        verification->objection = CU_TEXT("the recorder could not take its state");
    } else {
        if (!cu_run_transaction(machine, arena, CU_LANE_RECORDED, transaction, &transaction->before,
                                result))
            return false;
        if (transaction->state.no_fee && cu_contains(result->error, "InsufficientFundsForRent")) {
            make_rent_free(machine->store, &transaction->before);
            if (!cu_run_transaction(machine, arena, CU_LANE_RECORDED, transaction,
                                    &transaction->before, result))
                return false;
        }
        verification->objection = object_to(arena, transaction, &recorded, result);
    }
    verification->ran_nothing =
        verification->objection.data && recorded.error.data && !recorded.logs.count;
    return true;
}
