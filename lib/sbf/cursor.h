/* Reads bytes that may be damaged. Past the end every read gives 0, so callers check only once. */
#ifndef CU_CURSOR_H
#define CU_CURSOR_H

#include "base/text.h"

typedef struct CuCursor {
    const char *at;
    const char *end;
    bool failed;
} CuCursor;

static inline void cu_fail_cursor(CuCursor *cursor) {
    cursor->at = cursor->end;
    cursor->failed = true;
}

static inline const char *cu_take_bytes(CuCursor *cursor, uint64_t bytes) {
    const char *start = cursor->at;
    if (bytes > (uint64_t)(cursor->end - start))
        cu_fail_cursor(cursor);
    else
        cursor->at += bytes;
    return start;
}

static inline CuCursor cu_cursor_at(CuText bytes, uint64_t offset) {
    const char *start = bytes.data ? bytes.data : "";
    CuCursor cursor = {.at = start, .end = start + bytes.length};
    cu_take_bytes(&cursor, offset);
    return cursor;
}

static inline CuCursor cu_take_part(CuCursor *cursor, uint64_t bytes) {
    const char *start = cu_take_bytes(cursor, bytes);
    return (CuCursor){cursor->failed ? cursor->at : start, cursor->at, cursor->failed};
}

/* Little-endian. Of a number wider than 8 bytes, the low 8. */
static inline uint64_t cu_take_number(CuCursor *cursor, size_t bytes) {
    const unsigned char *start = (const unsigned char *)cu_take_bytes(cursor, bytes);
    uint64_t number = 0;
    while (!cursor->failed && bytes)
        number = number << 8 | start[--bytes];
    return number;
}

/* A signed one comes back in two's complement. */
static inline uint64_t cu_take_leb128(CuCursor *cursor, bool is_signed) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 70; shift += 7) {
        uint64_t byte = cu_take_number(cursor, 1);
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && byte & 0x40 && shift < 57 ? number | UINT64_MAX << (shift + 7)
                                                          : number;
    }
    cu_fail_cursor(cursor);
    return 0;
}

static inline uint64_t cu_take_uleb(CuCursor *cursor) {
    return cu_take_leb128(cursor, false);
}

/* Absent when no NUL ends it. */
static inline CuText cu_take_string(CuCursor *cursor) {
    const char *start = cursor->at;
    const char *nul = memchr(start, 0, (size_t)(cursor->end - start));
    if (!nul) {
        cu_fail_cursor(cursor);
        return (CuText){0};
    }
    cursor->at = nul + 1;
    return cu_span(start, nul);
}

#endif
