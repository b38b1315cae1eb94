#include "sendable.h"

static const CuAccount payer = {.address = {"cu-replay pays for this call...."},
                                .lamports = (uint64_t)1 << 60};

/* The executor would take such an account to be absent, so it is lent one lamport. */
static bool is_penniless(const CuAccount *account) {
    return !account->lamports &&
           (account->data || !cu_same_address(&account->owner, &(CuAddress){0}));
}

static void put_blank_signatures(CuBuffer *out, size_t count) {
    cu_put_compact_length(out, count);
    cu_put_repeated(out, 0, count * CU_SIGNATURE_BYTES);
}

/* A legacy message, with the payer in front of its keys. */
static void put_with_payer(CuBuffer *out, const CuWire *wire) {
    put_blank_signatures(out, wire->signers + 1U);
    cu_putc(out, (char)(wire->signers + 1));
    cu_putc(out, (char)wire->readonly_signers);
    cu_putc(out, (char)wire->readonly_others);
    cu_put_compact_length(out, wire->key_count + 1);
    cu_put(out, cu_address_bytes(&payer.address));
    cu_put(out, (CuText){(const char *)wire->keys, wire->key_count * sizeof(CuAddress)});
    cu_put_repeated(out, 0, CU_ADDRESS_BYTES); /* the blockhash */
    cu_put_compact_length(out, wire->calls.count);
    CU_EACH (const CuWireCall, call, wire->calls) {
        cu_putc(out, (char)(call->program + 1));
        cu_put_compact_length(out, call->accounts.length);
        for (size_t i = 0; i < call->accounts.length; i++)
            cu_putc(out, (char)(call->accounts.data[i] + 1));
        cu_put_compact_length(out, call->data.length);
        cu_put(out, call->data);
    }
}

CuSendable cu_make_sendable(CuArena *arena, const CuRecordedTransaction *transaction,
                            const CuAccounts *accounts) {
    const CuWire *wire = &transaction->wire;
    CuSendable sendable = {transaction->bytes, *accounts};
    CuBuffer bytes = {0};
    if (transaction->state.no_fee) {
        put_with_payer(&bytes, wire);
        sendable.accounts = cu_copy_accounts(arena, accounts);
        CU_EACH (CuAccount, account, sendable.accounts)
            account->lamports += is_penniless(account);
        *CU_APPEND(arena, sendable.accounts) = payer;
    } else if (!wire->signatures.length && wire->is_version_1) {
        cu_put(&bytes, wire->message);
        cu_put_repeated(&bytes, 0, (size_t)wire->signers * CU_SIGNATURE_BYTES);
    } else if (!wire->signatures.length) {
        put_blank_signatures(&bytes, wire->signers);
        cu_put(&bytes, wire->message);
    }
    if (bytes.length)
        sendable.bytes = cu_copy(arena, cu_buffer_text(&bytes));
    cu_buffer_free(&bytes);
    return sendable;
}

void cu_undo_fee_payer(CuArena *arena, const CuAccounts *accounts, CuResult *result) {
    size_t kept = 0;
    CU_EACH (CuAccount, after, result->after) {
        const CuAccount *before = cu_find_account(accounts, &after->address);
        after->lamports -= after->lamports && before && is_penniless(before);
        if (!cu_same_address(&after->address, &payer.address))
            result->after.items[kept++] = *after;
    }
    result->after.count = kept;
    CU_EACH (CuInnerCall, inner, result->calls) {
        char *indexes = cu_arena_bytes(arena, inner->call.accounts.length);
        for (size_t i = 0; i < inner->call.accounts.length; i++)
            indexes[i] = (char)(inner->call.accounts.data[i] - 1);
        inner->call.accounts.data = indexes;
        inner->call.program--;
    }
}
