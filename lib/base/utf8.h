/* UTF-8, strictly: no overlong form, no surrogate, nothing past U+10FFFF. */
#ifndef CU_UTF8_H
#define CU_UTF8_H

#include "buffer.h"

enum { CU_REPLACEMENT_CHARACTER = 0xfffd };

/* Removes one character from a text that is not empty. A bad byte reads as U+FFFD. */
uint32_t cu_take_character(CuText *text);

/* What is no Unicode scalar value is written as U+FFFD. */
void cu_put_character(CuBuffer *out, uint32_t character);

/* How many leading bytes are valid. */
size_t cu_utf8_valid_length(CuText text);

/* Writes `text` with U+FFFD for each bad byte. */
void cu_put_repaired(CuBuffer *out, CuText text);

static inline bool cu_is_high_surrogate(uint32_t unit) {
    return unit >= 0xd800 && unit < 0xdc00;
}

static inline bool cu_is_low_surrogate(uint32_t unit) {
    return unit >= 0xdc00 && unit < 0xe000;
}

static inline uint32_t cu_join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

#endif
