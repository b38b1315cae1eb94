#include "message.h"

#include "base/codec.h"
#include "base/map.h"
#include "base/number.h"
#include "model/solana.h"

enum { VERSIONED = 0x80, VERSION_1 = 0x81 };

/* The Compute Budget program's instructions, and the bits of a version 1 config mask. */
enum { SET_HEAP = 1, SET_LIMIT = 2, SET_PRICE = 3 };
enum { CONFIG_LIMIT_BIT = 2, CONFIG_HEAP_BIT = 4 };

typedef struct Wire {
    CuText rest;
    bool overrun;
} Wire;

static CuText take_bytes(Wire *wire, size_t count) {
    wire->overrun |= count > wire->rest.length;
    CuText bytes = {wire->rest.data, wire->overrun ? 0 : count};
    wire->rest = cu_after(wire->rest, bytes.length);
    return bytes;
}

static uint64_t take_number(Wire *wire, size_t size) {
    CuText bytes = take_bytes(wire, size);
    return cu_little_endian(bytes.data, bytes.length);
}

/* Solana's compact-u16. */
static uint64_t take_length(Wire *wire) {
    uint64_t length = 0;
    for (int shift = 0; shift < 21; shift += 7) {
        uint64_t byte = take_number(wire, 1);
        length |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return length;
}

static void take_header(Wire *wire, CuMessage *message) {
    message->signatures = cu_count(take_number(wire, 1));
    message->readonly_signed = cu_count(take_number(wire, 1));
    message->readonly_unsigned = cu_count(take_number(wire, 1));
}

static void take_keys(CuArena *arena, Wire *wire, uint64_t count, CuMessage *message) {
    while (count-- > 0 && !wire->overrun)
        *CU_APPEND(arena, message->keys) = take_bytes(wire, CU_ADDRESS_BYTES);
}

/* A legacy or version 0 transaction. Returns its first signature. */
static CuText read_version_0(CuArena *arena, Wire *wire, CuMessage *message) {
    CuText signatures = take_bytes(wire, take_length(wire) * CU_SIGNATURE_BYTES);
    if (wire->rest.length && (wire->rest.data[0] & VERSIONED))
        take_bytes(wire, 1);
    take_header(wire, message);
    take_keys(arena, wire, take_length(wire), message);
    take_bytes(wire, CU_ADDRESS_BYTES); /* the blockhash */
    for (uint64_t count = take_length(wire); count > 0 && !wire->overrun; count--) {
        CuListedCall call = {.form = CU_DATA_FROM_WIRE,
                             .program_index = cu_count(take_number(wire, 1))};
        take_bytes(wire, take_length(wire));
        call.data = take_bytes(wire, take_length(wire));
        *CU_APPEND(arena, message->calls) = call;
    }
    return signatures;
}

/* SIMD-0385. Returns its first signature. */
static CuText read_version_1(CuArena *arena, Wire *wire, CuMessage *message, CuCloseEvent *facts) {
    take_bytes(wire, 1);
    take_header(wire, message);
    uint64_t mask = take_number(wire, 4);
    take_bytes(wire, CU_ADDRESS_BYTES); /* the blockhash */
    uint64_t call_count = take_number(wire, 1);
    take_keys(arena, wire, take_number(wire, 1), message);
    message->has_config = true;
    for (int bit = 0; bit < 32; bit++) {
        CuCount value = mask >> bit & 1 ? cu_count(take_number(wire, 4)) : (CuCount){0};
        if (bit == CONFIG_LIMIT_BIT)
            facts->requested_limit = value;
        if (bit == CONFIG_HEAP_BIT)
            facts->heap_bytes = value;
    }
    for (Wire heads = {take_bytes(wire, 4 * call_count), false}; heads.rest.length;) {
        CuListedCall call = {.form = CU_DATA_FROM_WIRE,
                             .program_index = cu_count(take_number(&heads, 1))};
        take_bytes(wire, take_number(&heads, 1));
        call.data = take_bytes(wire, take_number(&heads, 2));
        *CU_APPEND(arena, message->calls) = call;
    }
    return wire->rest;
}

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
    Wire wire = {decoded(arena, scratch,
                         message->wire_is_base64 ? cu_decode_base64 : cu_decode_base58,
                         message->wire),
                 false};
    if (!wire.rest.length)
        return false;
    message->keys.count = message->calls.count = 0;
    CuText signature = (uint8_t)wire.rest.data[0] == VERSION_1
                           ? read_version_1(arena, &wire, message, facts)
                           : read_version_0(arena, &wire, message);
    if (!wire.overrun && signature.length >= CU_SIGNATURE_BYTES)
        facts->signature =
            encoded(arena, scratch, cu_put_base58, (CuText){signature.data, CU_SIGNATURE_BYTES});
    return !wire.overrun;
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
    Wire wire = {data, false};
    uint64_t tag = take_number(&wire, 1);
    CuCount value = cu_count(take_number(&wire, tag == SET_PRICE ? 8 : 4));
    if (wire.overrun)
        return;
    if (tag == SET_HEAP)
        facts->heap_bytes = value;
    else if (tag == SET_LIMIT)
        facts->requested_limit = value;
    else if (tag == SET_PRICE)
        facts->unit_price = value;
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
    if (!inner && !message->has_config && cu_is(call.program_id, CU_COMPUTE_BUDGET_PROGRAM))
        read_budget(data, facts);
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
        facts->writable_accounts =
            cu_count(cu_subtract(message->keys.count, readonly) + message->loaded_writable.count);
    }
}

/* A sum, so that the order of the keys makes no difference. */
static uint64_t hash_keys(CuBuffer *scratch, const CuTexts *keys, bool in_base58) {
    uint64_t sum = 0;
    CU_EACH (const CuText, key, *keys) {
        scratch->length = 0;
        bool is_decoded = in_base58 && cu_decode_base58(scratch, *key);
        sum += cu_hash(is_decoded ? cu_buffer_text(scratch) : *key, 0);
    }
    return sum;
}

CuText cu_digest_accounts(CuArena *arena, CuBuffer *scratch, const CuMessage *message) {
    if (!message->keys.count)
        return (CuText){0};
    return cu_hash_text(arena, hash_keys(scratch, &message->keys, !message->wire.data) +
                                   hash_keys(scratch, &message->loaded_writable, true) +
                                   hash_keys(scratch, &message->loaded_readonly, true));
}
