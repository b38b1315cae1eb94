#include "writer.h"

#include "base/codec.h"
#include "base/number.h"
#include "capture/footprint.h"
#include "capture/outline.h"
#include "data/json_writer.h"
#include "io/output.h"

#include <inttypes.h>

enum { FLUSH_BYTES = 1 << 16 };

bool cu_flush_all(CuCaptureWriter *writer) {
    CuText bytes = cu_buffer_text(&writer->pending);
    writer->pending.length = 0;
    return cu_write(writer->context, writer->output, "the capture", bytes);
}

bool cu_flush_some(CuCaptureWriter *writer) {
    return writer->pending.length < FLUSH_BYTES || cu_flush_all(writer);
}

void cu_write_line_number(CuCaptureWriter *writer) {
    if (writer->line)
        cu_put_line(&writer->pending, CU_LINE_NUMBER, &cu_uint_schema, &writer->line);
}

void cu_put_whole_line(CuBuffer *out, CuText line) {
    cu_put(out, line);
    cu_putc(out, '\n');
}

void cu_put_provenance(CuBuffer *out, const CuPairs *provenance) {
    cu_put_line(out, CU_LINE_PROVENANCE, &cu_provenance_line_schema, provenance);
}

static void open_line(CuBuffer *out, CuText test, const CuRecordedTransaction *transaction) {
    cu_puts(out, "{\"cuTest\":");
    cu_put_json_string(out, test);
    cu_puts(out, ",\"transaction\":[");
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

static void put_loaded_addresses(CuBuffer *out, CuArena *arena, CuStore *store,
                                 const CuRecordedTransaction *transaction) {
    CuAddresses addresses = cu_addresses_of(arena, store, &transaction->wire, &transaction->before);
    size_t starts[] = {transaction->wire.key_count, transaction->wire.key_count, addresses.count};
    CU_EACH (const CuWireLookup, lookup, transaction->wire.lookups)
        starts[1] += lookup->writable.length;
    for (size_t list = 0; list < 2; list++) {
        cu_puts(out, list ? "],\"readonly\":[" : ",\"loadedAddresses\":{\"writable\":[");
        for (size_t i = starts[list]; i < starts[list + 1]; i++)
            cu_printf(out, "%s\"%s\"", i > starts[list] ? "," : "",
                      cu_address_text(arena, &addresses.items[i]).data);
    }
    cu_puts(out, "]}");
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
    if (transaction->wire.lookups.count)
        put_loaded_addresses(out, arena, store, transaction);
    cu_putc(out, '}');
}

void cu_write_replayed(CuCaptureWriter *writer, CuArena *arena, CuText test,
                       const CuRecordedTransaction *transaction, const CuAccounts *before,
                       const CuResult *result) {
    CuBuffer *out = &writer->pending;
    CuStore *store = writer->state.store;
    CuBuffer returned = {0};
    cu_put_base64(&returned, result->return_data);
    CuTransactionState state = transaction->state;
    state.before = cu_list_accounts(arena, store, before, NULL);
    state.after = cu_list_accounts(arena, store, &result->after, before);
    state.after_unknown = result->error.data != NULL;
    state.return_data = (CuText){returned.data, returned.length};
    state.check = cu_state_check(arena, state, transaction->base64);
    cu_put_account_lines(out, arena, writer->state, before);
    cu_put_account_lines(out, arena, writer->state, &result->after);
    cu_write_line_number(writer);
    cu_put_result(out, arena, store, test, transaction, result);
    cu_put_programs(out, arena, store, before);
    cu_put_footprint(out, arena, store, &transaction->wire, before, &state);
    /* What was traced on the recorded programs still holds where they have not been replaced. */
    if (transaction->calls.data && before->items == transaction->before.items)
        cu_printf(out, ",\"cuCalls\":%.*s", CU_SHOW(transaction->calls));
    cu_puts(out, ",\"cuState\":");
    cu_encode(out, &cu_transaction_state_schema, &state);
    cu_puts(out, "}\n");
    writer->count.transactions++;
    cu_buffer_free(&returned);
}

void cu_write_recorded(CuCaptureWriter *writer, CuArena *arena,
                       const CuRecordedTransaction *transaction, CuText line) {
    cu_put_account_lines(&writer->pending, arena, writer->state, &transaction->before);
    cu_put_account_lines(&writer->pending, arena, writer->state, &transaction->after);
    cu_write_line_number(writer);
    cu_put_whole_line(&writer->pending, line);
    writer->count.transactions += transaction->state.check.data != NULL;
}

void cu_write_unreplayed(CuCaptureWriter *writer, const CuRecordedTransaction *transaction,
                         CuText objection) {
    CuBuffer *out = &writer->pending;
    cu_write_line_number(writer);
    open_line(out, transaction->test, transaction);
    cu_put(out, transaction->meta);
    if (objection.data) {
        cu_puts(out, ",\"cuUnverified\":");
        cu_put_json_string(out, objection);
    }
    cu_puts(out, "}\n");
}

void cu_write_state_count(CuCaptureWriter *writer) {
    if (writer->count.transactions)
        cu_put_line(&writer->pending, CU_LINE_STATES, &cu_state_count_schema, &writer->count);
    writer->count = (CuStateCount){0};
}
