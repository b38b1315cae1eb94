#include "wire.h"

#include "base/codec.h"

enum { VERSIONED = 0x80, VERSION_1 = 0x81 };

/* The Compute Budget program's instructions, and the bits of a version 1 config mask. */
enum { SET_HEAP = 1, SET_LIMIT = 2, SET_PRICE = 3, SET_DATA_LIMIT = 4 };
enum { CONFIG_LIMIT_BIT = 2, CONFIG_DATA_LIMIT_BIT = 3, CONFIG_HEAP_BIT = 4 };

typedef struct Cursor {
    CuText rest;
    bool overrun;
} Cursor;

static CuText take_bytes(Cursor *cursor, size_t count) {
    cursor->overrun |= count > cursor->rest.length;
    CuText bytes = {cursor->rest.data, cursor->overrun ? 0 : count};
    cursor->rest = cu_after(cursor->rest, bytes.length);
    return bytes;
}

static uint64_t take_number(Cursor *cursor, size_t size) {
    CuText bytes = take_bytes(cursor, size);
    return cu_little_endian(bytes.data, bytes.length);
}

static uint8_t take_byte(Cursor *cursor) {
    return (uint8_t)take_number(cursor, 1);
}

static uint64_t take_length(Cursor *cursor) {
    uint64_t length = 0;
    for (int shift = 0; shift < 21; shift += 7) {
        uint64_t byte = take_byte(cursor);
        length |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return length;
}

void cu_put_compact_length(CuBuffer *out, size_t length) {
    for (; length >= 0x80; length >>= 7)
        cu_putc(out, (char)(length | 0x80));
    cu_putc(out, (char)length);
}

static void take_header(Cursor *cursor, CuWire *wire) {
    wire->signers = take_byte(cursor);
    wire->readonly_signers = take_byte(cursor);
    wire->readonly_others = take_byte(cursor);
}

static void take_keys(Cursor *cursor, size_t count, CuWire *wire) {
    CuText keys = take_bytes(cursor, count * sizeof(CuAddress));
    wire->keys = (const CuAddress *)keys.data;
    wire->key_count = keys.length / sizeof(CuAddress);
}

static void read_version_0(CuArena *arena, Cursor *cursor, CuWire *wire) {
    wire->signatures = take_bytes(cursor, take_length(cursor) * CU_SIGNATURE_BYTES);
    wire->message = cursor->rest;
    bool is_versioned = cursor->rest.length && (cursor->rest.data[0] & VERSIONED);
    take_bytes(cursor, is_versioned);
    take_header(cursor, wire);
    take_keys(cursor, take_length(cursor), wire);
    take_bytes(cursor, CU_ADDRESS_BYTES); /* the blockhash */
    for (uint64_t count = take_length(cursor); count > 0 && !cursor->overrun; count--) {
        CuWireCall call = {.program = take_byte(cursor)};
        call.accounts = take_bytes(cursor, take_length(cursor));
        call.data = take_bytes(cursor, take_length(cursor));
        *CU_APPEND(arena, wire->calls) = call;
    }
    for (uint64_t count = is_versioned ? take_length(cursor) : 0; count > 0 && !cursor->overrun;
         count--) {
        CuWireLookup lookup = {.table =
                                   (const CuAddress *)take_bytes(cursor, sizeof(CuAddress)).data};
        lookup.writable = take_bytes(cursor, take_length(cursor));
        lookup.readonly = take_bytes(cursor, take_length(cursor));
        *CU_APPEND(arena, wire->lookups) = lookup;
    }
}

static void read_version_1(CuArena *arena, Cursor *cursor, CuWire *wire) {
    const char *start = take_bytes(cursor, 1).data;
    take_header(cursor, wire);
    uint64_t mask = take_number(cursor, 4);
    take_bytes(cursor, CU_ADDRESS_BYTES); /* the blockhash */
    size_t call_count = take_byte(cursor);
    take_keys(cursor, take_byte(cursor), wire);
    for (int bit = 0; bit < 32; bit++) {
        CuCount value = {0};
        if ((value.known = mask >> bit & 1))
            value.value = take_number(cursor, 4);
        if (bit == CONFIG_LIMIT_BIT)
            wire->compute_limit = value;
        if (bit == CONFIG_DATA_LIMIT_BIT)
            wire->data_limit = value;
        if (bit == CONFIG_HEAP_BIT)
            wire->heap_bytes = value;
    }
    for (Cursor heads = {take_bytes(cursor, 4 * call_count), false}; heads.rest.length;) {
        CuWireCall call = {.program = take_byte(&heads)};
        call.accounts = take_bytes(cursor, take_byte(&heads));
        call.data = take_bytes(cursor, take_number(&heads, 2));
        *CU_APPEND(arena, wire->calls) = call;
    }
    wire->message = cu_span(start, cursor->rest.data);
    wire->signatures = cursor->rest;
}

bool cu_read_wire(CuArena *arena, CuText bytes, CuWire *wire) {
    Cursor cursor = {bytes, false};
    *wire = (CuWire){.is_version_1 = bytes.length && (uint8_t)bytes.data[0] == VERSION_1};
    if (wire->is_version_1)
        read_version_1(arena, &cursor, wire);
    else
        read_version_0(arena, &cursor, wire);
    return !cursor.overrun;
}

void cu_read_budget_call(CuText data, CuRequestedBudget *budget) {
    Cursor cursor = {data, false};
    uint8_t tag = take_byte(&cursor);
    CuCount value = {take_number(&cursor, tag == SET_PRICE ? 8 : 4), true};
    if (cursor.overrun)
        return;
    if (tag == SET_HEAP)
        budget->heap_bytes = value;
    else if (tag == SET_LIMIT)
        budget->compute_limit = value;
    else if (tag == SET_PRICE)
        budget->unit_price = value;
    else if (tag == SET_DATA_LIMIT)
        budget->data_limit = value;
}

CuRequestedBudget cu_requested_budget(const CuWire *wire) {
    CuRequestedBudget budget = {.heap_bytes = wire->heap_bytes,
                                .compute_limit = wire->compute_limit,
                                .data_limit = wire->data_limit};
    CU_EACH (const CuWireCall, call, wire->calls)
        if (!wire->is_version_1 && call->program < wire->key_count &&
            cu_is_address(&wire->keys[call->program], CU_COMPUTE_BUDGET_PROGRAM))
            cu_read_budget_call(call->data, &budget);
    return budget;
}
