#include "line_program.h"

#include "base/codec.h"

#include <dwarf.h>
#include <string.h>

typedef struct Cursor {
    char *at;
    char *end;
    bool overran;
} Cursor;

typedef struct Code {
    uint64_t low;
    uint64_t high;
    size_t inside; /* the sequences that begin in it */
    size_t beyond;
} Code;

static char *take(Cursor *cursor, uint64_t bytes) {
    char *start = cursor->at;
    cursor->overran |= bytes > (uint64_t)(cursor->end - start);
    cursor->at = cursor->overran ? cursor->end : start + bytes;
    return start;
}

static uint64_t take_number(Cursor *cursor, size_t bytes) {
    const char *start = take(cursor, bytes);
    return cursor->overran ? 0 : cu_little_endian(start, bytes);
}

static uint64_t take_leb128(Cursor *cursor) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint64_t byte = take_number(cursor, 1);
        number |= shift < 64 ? (byte & 0x7f) << shift : 0;
        if (byte < 0x80)
            return number;
    }
}

static Cursor take_part(Cursor *cursor, uint64_t bytes) {
    char *start = take(cursor, bytes);
    return (Cursor){start, cursor->at, cursor->overran};
}

static void check_address(Cursor *operation, Code *code) {
    static const char far_away[8] = {[7] = 0x40};
    char *place = operation->at;
    uint64_t address = take_number(operation, sizeof far_away);
    if (operation->overran)
        return;
    if (address >= code->low && address <= code->high) {
        code->inside++;
        return;
    }
    /* Newer linkers mark what they dropped with -1. */
    code->beyond += address > code->high && address != UINT64_MAX;
    memcpy(place, far_away, sizeof far_away);
}

static bool read_unit(Cursor unit, size_t offset_bytes, Code *code) {
    uint64_t version = take_number(&unit, 2);
    take(&unit, version >= 5 ? 2 : 0);
    Cursor header = take_part(&unit, take_number(&unit, offset_bytes));
    take(&header, version >= 4 ? 5 : 4);
    uint64_t first_special = take_number(&header, 1);
    const char *operand_counts = take(&header, first_special - 1);
    while (!header.overran && unit.at < unit.end) {
        uint64_t opcode = take_number(&unit, 1);
        if (!opcode) {
            Cursor operation = take_part(&unit, take_leb128(&unit));
            if (take_number(&operation, 1) == DW_LNE_set_address)
                check_address(&operation, code);
        } else if (opcode == DW_LNS_fixed_advance_pc && opcode < first_special) {
            take(&unit, 2);
        } else if (opcode < first_special) {
            for (unsigned char i = 0; i < (unsigned char)operand_counts[opcode - 1]; i++)
                take_leb128(&unit);
        }
    }
    return !header.overran && !unit.overran;
}

bool cu_move_dropped_sequences(char *table, size_t size, uint64_t low, uint64_t high) {
    Cursor cursor = {.at = table, .end = table + size};
    Code code = {.low = low, .high = high};
    bool is_whole = true;
    while (cursor.at < cursor.end) {
        uint64_t length = take_number(&cursor, 4);
        size_t offset_bytes = length == UINT32_MAX ? 8 : 4;
        if (offset_bytes == 8)
            length = take_number(&cursor, 8);
        is_whole &= read_unit(take_part(&cursor, length), offset_bytes, &code);
    }
    return is_whole && code.beyond <= code.inside;
}
