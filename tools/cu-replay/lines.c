#include "lines.h"

#include "base/codec.h"
#include "base/number.h"
#include "data/json_writer.h"

#include <inttypes.h>

void cu_put_line_number(CuBuffer *out, const CuRecordedTransaction *transaction) {
    if (transaction->kept_number)
        cu_put_line(out, CU_LINE_NUMBER, &cu_uint_schema, &transaction->kept_number);
}

static void open_line(CuBuffer *out, CuText test, const CuRecordedTransaction *transaction) {
    cu_open_test_line(out, test);
    cu_puts(out, "\"transaction\":[");
    cu_put_json_string(out, transaction->base64);
    cu_puts(out, ",\"base64\"],\"meta\":");
}

static void put_inner_call(CuBuffer *out, const CuInnerCall *inner) {
    const CuWireCall *call = &inner->call;
    cu_printf(out, "{\"programIdIndex\":%d,\"accounts\":[", call->program);
    for (size_t i = 0; i < call->accounts.length; i++) {
        cu_puts(out, i ? "," : "");
        cu_put_count(out, (uint8_t)call->accounts.data[i]);
    }
    cu_puts(out, "],\"data\":\"");
    cu_put_base58(out, (CuText){call->data.data, cu_min(call->data.length, CU_MAX_BASE58_BYTES)});
    cu_printf(out, "\",\"stackHeight\":%" PRIu64 "}", inner->depth);
}

static void put_inner_calls(CuBuffer *out, const CuResult *result) {
    cu_puts(out, ",\"innerInstructions\":[");
    CU_EACH (const CuInnerCall, inner, result->calls) {
        bool is_first = inner == result->calls.items;
        if (is_first || inner[-1].parent != inner->parent)
            cu_printf(out, "%s{\"index\":%" PRIu64 ",\"instructions\":[", is_first ? "" : "]},",
                      inner->parent);
        else
            cu_putc(out, ',');
        put_inner_call(out, inner);
    }
    cu_puts(out, result->calls.count ? "]}]" : "]");
}

void cu_put_result(CuBuffer *out, CuArena *arena, CuStore *store, CuText test,
                   const CuRecordedTransaction *transaction, const CuResult *result) {
    open_line(out, test, transaction);
    cu_printf(out, "{\"err\":%.*s,\"logMessages\":[",
              CU_SHOW(cu_or(result->error, CU_TEXT("null"))));
    CU_EACH (const CuText, line, result->logs) {
        cu_puts(out, line == result->logs.items ? "" : ",");
        cu_put_json_string(out, *line);
    }
    cu_printf(out, "],\"computeUnitsConsumed\":%" PRIu64, result->units);
    put_inner_calls(out, result);
    cu_put_loaded_addresses(out, arena,
                            &(CuStartingState){.store = store,
                                               .wire = &transaction->wire,
                                               .accounts = &transaction->before});
    cu_putc(out, '}');
}

void cu_write_replayed(CuCaptureWriter *writer, CuArena *arena, CuText test,
                       const CuRecordedTransaction *transaction, const CuSide *side) {
    const CuAccounts *before = &side->before;
    const CuResult *result = &side->result;
    CuBuffer *out = &writer->pending;
    CuStore *store = writer->store;
    CuBuffer returned = {0};
    cu_put_base64(&returned, result->return_data);
    CuTransactionState state = transaction->state;
    state.before = cu_list_accounts(arena, store, before, NULL);
    state.after = cu_list_accounts(arena, store, &result->after, before);
    state.after_unknown = result->error.data != NULL;
    state.return_data = (CuText){returned.data, returned.length};
    cu_write_accounts(writer, before);
    cu_write_accounts(writer, &result->after);
    cu_put_line_number(&writer->pending, transaction);
    cu_put_result(out, arena, store, test, transaction, result);
    cu_put_state_summary(out, arena,
                         &(CuStartingState){store, &transaction->wire, before, state.heap_bytes});
    /* What was traced on the recorded programs still holds where they have not been replaced. */
    if (transaction->calls.data && before->items == transaction->before.items)
        cu_printf(out, ",\"cuCalls\":%.*s", CU_SHOW(transaction->calls));
    cu_put_state(out, arena, state, transaction->base64);
    cu_puts(out, "}\n");
    writer->with_state++;
    cu_buffer_free(&returned);
}

void cu_write_recorded(CuCaptureWriter *writer, const CuRecordedTransaction *transaction) {
    cu_write_accounts(writer, &transaction->before);
    cu_write_accounts(writer, &transaction->after);
    cu_put_line_number(&writer->pending, transaction);
    cu_copy_line(&writer->pending, transaction->line);
    writer->with_state += transaction->state.check.data != NULL;
}

void cu_write_unreplayed(CuCaptureWriter *writer, const CuRecordedTransaction *transaction,
                         CuText objection) {
    CuBuffer *out = &writer->pending;
    cu_put_line_number(&writer->pending, transaction);
    open_line(out, transaction->test, transaction);
    cu_put(out, transaction->meta);
    if (objection.data) {
        cu_puts(out, ",\"cuUnverified\":");
        cu_put_json_string(out, objection);
    }
    cu_puts(out, "}\n");
}
