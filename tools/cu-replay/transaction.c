#include "transaction.h"

#include "base/codec.h"
#include "capture/state_lines.h"
#include "data/json_reader.h"

enum { MAX_ACCOUNTS = 1024 };

static bool read_members(CuJsonReader *json, CuRecordedTransaction *transaction, CuText *state) {
    CuText key;
    CuText value;
    cu_json_open(json, '{');
    while (cu_json_next_key(json, &key) && cu_json_skip(json, &value)) {
        CuJsonReader member = cu_json_reader(value, json->arena);
        if (cu_is(key, "cuTest"))
            cu_json_string(&member, &transaction->test);
        else if (cu_is(key, "transaction") && cu_json_open(&member, '[') &&
                 cu_json_next(&member, ']'))
            cu_json_string(&member, &transaction->base64);
        else if (cu_is(key, "meta"))
            transaction->meta = value;
        else if (cu_is(key, "cuState"))
            *state = value;
        else if (cu_is(key, "cuCalls"))
            transaction->calls = value;
        else if (cu_is(key, "cuPath"))
            cu_json_string(&member, &transaction->path);
    }
    return !json->error && cu_json_end(json);
}

static bool read_state(CuCaptureReader *reader, CuArena *arena, CuStore *store, CuText json,
                       CuRecordedTransaction *transaction) {
    CuTransactionState *state = &transaction->state;
    if (!cu_decode(reader->context, arena, &cu_transaction_state_schema, state, json, reader->name,
                   reader->number))
        return false;
    if (!cu_equal(state->check, cu_state_check(arena, *state, transaction->base64)) ||
        !transaction->meta.data || state->before.count + state->after.count > MAX_ACCOUNTS)
        return cu_refuse_edited(reader, "this transaction is not the one that its state is of");
    if (cu_look_up_accounts(arena, store, &state->before, &transaction->before).data ||
        cu_look_up_accounts(arena, store, &state->after, &transaction->after).data)
        return cu_refuse_edited(reader, "no line before this transaction has all its accounts");
    transaction->bytes = cu_decoded_base64(arena, transaction->base64);
    /* A test may well send bytes that are no transaction. */
    transaction->has_state = cu_read_wire(arena, transaction->bytes, &transaction->wire);
    return true;
}

bool cu_read_transaction(CuCaptureReader *reader, CuArena *arena, CuStore *store,
                         CuRecordedTransaction *transaction) {
    *transaction = (CuRecordedTransaction){.line = reader->line};
    CuJsonReader json = cu_json_reader(reader->line, arena);
    CuText state = {0};
    if (!read_members(&json, transaction, &state) || !transaction->test.data)
        return cu_refuse_edited(reader, "this transaction is not whole JSON");
    reader->failed = state.data && !read_state(reader, arena, store, state, transaction);
    return !reader->failed;
}
