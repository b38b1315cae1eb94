#include "codec.h"

#include "number.h"

#include <assert.h>

static const char base58[] = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Base58 is worked five digits at a time, the most that fit 32 bits. */
enum {
    LIMB_DIGITS = 5,
    LIMB_BASE = 58 * 58 * 58 * 58 * 58,
    MAX_BASE58_DIGITS = CU_MAX_BASE58_BYTES * 137 / 100 + 1,
    MAX_LIMBS = MAX_BASE58_DIGITS / LIMB_DIGITS + 2,
};

int cu_hex_digit(char c) {
    if (cu_is_digit(c))
        return c - '0';
    c = cu_lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

void cu_put_hex(CuBuffer *out, CuText bytes) {
    char *digits = cu_buffer_room(out, 2 * bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        digits[2 * i] = "0123456789abcdef"[(uint8_t)bytes.data[i] >> 4];
        digits[2 * i + 1] = "0123456789abcdef"[bytes.data[i] & 15];
    }
    out->length += 2 * bytes.length;
}

bool cu_decode_hex(CuBuffer *out, CuText text) {
    for (size_t i = 0; i + 1 < text.length; i += 2) {
        int high = cu_hex_digit(text.data[i]);
        int low = cu_hex_digit(text.data[i + 1]);
        if (high < 0 || low < 0)
            return false;
        cu_putc(out, (char)(high << 4 | low));
    }
    return text.length % 2 == 0;
}

/* limbs = limbs * factor + carry, least significant first. Returns their new count. */
static inline size_t multiply_add(uint32_t *limbs, size_t count, uint64_t factor, uint64_t carry,
                                  uint64_t base) {
    for (size_t i = 0; i < count; i++) {
        carry += limbs[i] * factor;
        limbs[i] = (uint32_t)(carry % base);
        carry /= base;
    }
    for (; carry; carry /= base)
        limbs[count++] = (uint32_t)(carry % base);
    return count;
}

void cu_put_base58(CuBuffer *out, CuText bytes) {
    assert(bytes.length <= CU_MAX_BASE58_BYTES);
    for (; bytes.length && bytes.data[0] == 0; bytes = cu_after(bytes, 1))
        cu_putc(out, '1');
    uint32_t limbs[MAX_LIMBS];
    size_t count = 0;
    for (size_t at = 0; at < bytes.length;) {
        uint64_t word = 0;
        uint64_t factor = 1;
        for (size_t stop = cu_min(at + 4, bytes.length); at < stop; at++, factor <<= 8)
            word = word << 8 | (uint8_t)bytes.data[at];
        count = multiply_add(limbs, count, factor, word, LIMB_BASE);
    }
    size_t length = count * LIMB_DIGITS;
    char *digits = cu_buffer_room(out, length);
    char *first = digits + length;
    for (size_t i = 0; i < count; i++)
        for (uint32_t limb = limbs[i], left = LIMB_DIGITS; left; left--, limb /= 58)
            *--first = base58[limb % 58];
    for (; length && *first == '1'; length--) /* the zeros that fill the top limb */
        first++;
    memmove(digits, first, length);
    out->length += length;
}

/* -1 for what is no digit. */
static int base58_digit(char c) {
    /* clang-format off */
    static const uint8_t plus_one[256] = {
        ['1'] = 1, 2, 3, 4, 5, 6, 7, 8, 9,
        ['A'] = 10, 11, 12, 13, 14, 15, 16, 17, ['J'] = 18, 19, 20, 21, 22,
        ['P'] = 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33,
        ['a'] = 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44,
        ['m'] = 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58};
    /* clang-format on */
    return plus_one[(uint8_t)c] - 1;
}

bool cu_decode_base58(CuBuffer *out, CuText text) {
    if (text.length > MAX_BASE58_DIGITS)
        return false;
    while (cu_take(&text, "1"))
        cu_putc(out, 0);
    uint32_t limbs[MAX_LIMBS];
    size_t count = 0;
    for (size_t at = 0; at < text.length;) {
        uint64_t word = 0;
        uint64_t factor = 1;
        for (size_t stop = cu_min(at + LIMB_DIGITS, text.length); at < stop; at++, factor *= 58) {
            int digit = base58_digit(text.data[at]);
            if (digit < 0)
                return false;
            word = word * 58 + (unsigned)digit;
        }
        count = multiply_add(limbs, count, factor, word, (uint64_t)1 << 32);
    }
    for (size_t i = count; i-- > 0;)
        for (int shift = 24; shift >= 0; shift -= 8)
            if (i + 1 < count || limbs[i] >> shift)
                cu_putc(out, (char)(limbs[i] >> shift));
    return true;
}

bool cu_is_base58_of(CuText text, size_t size) {
    CuBuffer bytes = {0};
    bool ok = text.length >= size && text.length <= 2 * size && cu_decode_base58(&bytes, text) &&
              bytes.length == size;
    cu_buffer_free(&bytes);
    return ok;
}

void cu_put_base64(CuBuffer *out, CuText bytes) {
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t length = cu_min(3, bytes.length - at);
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < length ? (uint8_t)bytes.data[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            cu_putc(out, (char)(i <= length ? base64[(group >> (18 - 6 * i)) & 63] : '='));
    }
}

/* Turns four digits into three bytes. The result is 64 or more when one of them is no digit. */
static inline uint32_t decode_base64_group(const char *from, char *to) {
    /* clang-format off */
    static const uint8_t plus_one[256] = {
        ['A'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
        14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
        ['a'] = 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39,
        40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52,
        ['0'] = 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, ['+'] = 63, ['/'] = 64};
    /* clang-format on */
    uint32_t seen = 0;
    uint32_t group = 0;
    for (size_t i = 0; i < 4; i++) {
        uint32_t digit = plus_one[(uint8_t)from[i]] - 1U;
        seen |= digit;
        group = group << 6 | digit;
    }
    to[0] = (char)(group >> 16);
    to[1] = (char)(group >> 8);
    to[2] = (char)group;
    return seen;
}

bool cu_decode_base64(CuBuffer *out, CuText text) {
    if (!cu_take_suffix(&text, "=="))
        cu_take_suffix(&text, "=");
    char *to = cu_buffer_room(out, text.length + 3);
    out->length += text.length * 3 / 4;
    uint32_t seen = 0;
    for (; text.length >= 4; text = cu_after(text, 4), to += 3)
        seen |= decode_base64_group(text.data, to);
    char last[] = "AAAA";
    if (text.length)
        memcpy(last, text.data, text.length);
    return (seen | decode_base64_group(last, to)) < 64 && text.length != 1;
}

CuText cu_decoded_base64(CuArena *arena, CuText text) {
    CuBuffer bytes = {0};
    CuText copy =
        cu_decode_base64(&bytes, text) ? cu_copy(arena, cu_buffer_text(&bytes)) : (CuText){0};
    cu_buffer_free(&bytes);
    return copy;
}
