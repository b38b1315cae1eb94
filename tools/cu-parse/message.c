#include "message.h"

#include "base/codec.h"
#include "base/map.h"
#include "base/number.h"
#include "model/solana.h"
#include "model/wire.h"
#include "sends.h"

static CuText encoded(CuArena *arena, CuBuffer *scratch, void (*put)(CuBuffer *, CuText),
                      CuText bytes) {
    scratch->length = 0;
    put(scratch, bytes);
    return cu_copy(arena, cu_buffer_text(scratch));
}

/* Absent when it is malformed. */
static CuText decoded(CuArena *arena, CuBuffer *scratch, bool (*decode)(CuBuffer *, CuText),
                      CuText text) {
    scratch->length = 0;
    return text.data && decode(scratch, text) ? cu_copy(arena, cu_buffer_text(scratch))
                                              : (CuText){0};
}

static bool read_wire(CuArena *arena, CuBuffer *scratch, CuMessage *message, CuCloseEvent *facts) {
    CuText bytes =
        decoded(arena, scratch, message->wire_is_base64 ? cu_decode_base64 : cu_decode_base58,
                message->wire);
    CuWire wire;
    message->keys.count = message->calls.count = 0;
    if (!bytes.length || !cu_read_wire(arena, bytes, &wire))
        return false;
    message->signatures = cu_count(wire.signers);
    message->readonly_signed = cu_count(wire.readonly_signers);
    message->readonly_unsigned = cu_count(wire.readonly_others);
    for (size_t i = 0; i < wire.key_count; i++)
        *CU_APPEND(arena, message->keys) = (CuText){(const char *)&wire.keys[i], CU_ADDRESS_BYTES};
    CU_EACH (const CuWireCall, call, wire.calls)
        *CU_APPEND(arena, message->calls) = (CuListedCall){.program_index = cu_count(call->program),
                                                           .form = CU_DATA_FROM_WIRE,
                                                           .data = call->data};
    CU_EACH (const CuWireLookup, lookup, wire.lookups)
        message->looked_up_writable += lookup->writable.length;
    if (wire.is_version_1) {
        facts->footprint.version_1 = true;
        facts->requested_limit = wire.compute_limit;
        if (wire.heap_bytes.known)
            facts->footprint.heap_bytes = wire.heap_bytes;
        facts->footprint.data_limit = wire.data_limit;
    }
    if (wire.signatures.length >= CU_SIGNATURE_BYTES)
        facts->signature = encoded(arena, scratch, cu_put_base58,
                                   (CuText){wire.signatures.data, CU_SIGNATURE_BYTES});
    return true;
}

static CuText program_of(CuArena *arena, CuBuffer *scratch, const CuMessage *message,
                         const CuListedCall *call) {
    const CuTexts *lists[] = {&message->keys, &message->loaded_writable, &message->loaded_readonly};
    uint64_t index = call->program_index.value;
    for (size_t i = 0; call->program_index.known && i < CU_LENGTH(lists);
         index -= lists[i++]->count)
        if (index < lists[i]->count)
            return i == 0 && message->wire.data
                       ? encoded(arena, scratch, cu_put_base58, lists[i]->items[index])
                       : lists[i]->items[index];
    return call->program_id;
}

static void read_budget(CuText data, CuCloseEvent *facts) {
    CuRequestedBudget budget = {facts->footprint.heap_bytes, facts->requested_limit,
                                facts->unit_price, facts->footprint.data_limit};
    cu_read_budget_call(data, &budget);
    facts->footprint.heap_bytes = budget.heap_bytes;
    facts->footprint.data_limit = budget.data_limit;
    facts->requested_limit = budget.compute_limit;
    facts->unit_price = budget.unit_price;
}

static void add_call(CuArena *arena, CuBuffer *scratch, const CuMessage *message,
                     const CuListedCall *listed, bool inner, CuCloseEvent *facts) {
    CuCall call = {.program_id = program_of(arena, scratch, message, listed),
                   .parsed_type = listed->parsed_type,
                   .inner = inner};
    CuText data = listed->data;
    if (listed->form == CU_DATA_IN_BASE58)
        data = decoded(arena, scratch, cu_decode_base58, data);
    call.data_bytes = (CuCount){data.length, data.data != NULL};
    if (listed->form == CU_DATA_IN_NUMBERS) {
        data = (CuText){listed->bytes, cu_min(listed->byte_count, sizeof listed->bytes)};
        call.data_bytes = (CuCount){listed->byte_count, !listed->is_cut};
    }
    if (!inner && !facts->footprint.version_1 && cu_is(call.program_id, CU_COMPUTE_BUDGET_PROGRAM))
        read_budget(data, facts);
    call.whole_data = listed->form == CU_DATA_IN_NUMBERS ? cu_copy(arena, data) : data;
    if (data.length)
        call.data = encoded(arena, scratch, cu_put_hex,
                            (CuText){data.data, cu_min(data.length, CU_KEPT_DATA_BYTES)});
    *CU_APPEND(arena, facts->calls) = call;
}

void cu_describe_message(CuArena *arena, CuBuffer *scratch, CuMessage *message,
                         CuCloseEvent *facts) {
    if (message->wire.data && !read_wire(arena, scratch, message, facts))
        return;
    for (size_t i = 0; i < message->calls.count && i < CU_MAX_LISTED; i++) {
        add_call(arena, scratch, message, &message->calls.items[i], false, facts);
        CU_EACH (const CuListedCall, inner, message->inner_calls)
            if (inner->parent == i)
                add_call(arena, scratch, message, inner, true, facts);
    }
    if (facts->requested_limit.known)
        facts->requested_limit.value = cu_min(facts->requested_limit.value, CU_MAX_COMPUTE_LIMIT);
    facts->writable_accounts = message->marked_writable;
    if (!message->marked_writable.known && message->signatures.known && message->keys.count) {
        uint64_t readonly =
            cu_add(message->readonly_signed.value, message->readonly_unsigned.value);
        uint64_t loaded = cu_max(message->loaded_writable.count, message->looked_up_writable);
        facts->writable_accounts = cu_count(cu_subtract(message->keys.count, readonly) + loaded);
    }
}

/* One that is not base58 stays as it is. */
static void list_keys(CuArena *arena, CuBuffer *scratch, const CuTexts *keys, bool in_base58,
                      CuTexts *bytes) {
    CU_EACH (const CuText, key, *keys) {
        CuText plain = in_base58 ? decoded(arena, scratch, cu_decode_base58, *key) : *key;
        *CU_APPEND(arena, *bytes) = plain.data ? plain : *key;
    }
}

/* A client may set its compute limit from a simulation, which the keys move. */
static uint64_t hash_sends(CuArena *arena, CuBuffer *scratch, const CuMessage *message,
                           const CuTexts *keys, const CuCalls *calls) {
    uint64_t hash = 0;
    const CuListedCall *next = message->calls.items;
    CU_EACH (const CuCall, call, *calls) {
        const CuListedCall *listed = call->inner ? NULL : next++;
        if (!listed || cu_is(call->program_id, CU_COMPUTE_BUDGET_PROGRAM))
            continue;
        CuText data = listed->form == CU_DATA_FROM_WIRE ? listed->data : call->data;
        if (listed->form == CU_DATA_IN_BASE58)
            data = decoded(arena, scratch, cu_decode_base58, listed->data);
        hash = cu_hash_without_keys(arena, cu_or(data, call->parsed_type), keys, hash);
    }
    return hash;
}

void cu_digest_message(CuArena *arena, CuBuffer *scratch, const CuMessage *message,
                       CuCloseEvent *facts) {
    if (!message->keys.count)
        return;
    CuTexts keys = {0};
    list_keys(arena, scratch, &message->keys, !message->wire.data, &keys);
    list_keys(arena, scratch, &message->loaded_writable, true, &keys);
    list_keys(arena, scratch, &message->loaded_readonly, true, &keys);
    uint64_t sum = 0; /* so that the order of the keys makes no difference */
    CU_EACH (const CuText, key, keys)
        sum += cu_hash(*key, 0);
    facts->accounts_digest = cu_hash_text(arena, sum);
    if (facts->calls.count)
        facts->sends_digest =
            cu_hash_text(arena, hash_sends(arena, scratch, message, &keys, &facts->calls));
}
