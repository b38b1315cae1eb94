/* Bytes as text. A decoder appends to `out`, and is false when the text is malformed. */
#ifndef CU_CODEC_H
#define CU_CODEC_H

#include "arena.h"
#include "buffer.h"

/* Base58 takes quadratic time. The runtime's largest instruction data is 10,240 bytes. */
enum { CU_MAX_BASE58_BYTES = 10240 };

/* -1 for what is no hex digit. */
int cu_hex_digit(char c);

void cu_put_hex(CuBuffer *out, CuText bytes);
bool cu_decode_hex(CuBuffer *out, CuText text);

/* Takes at most CU_MAX_BASE58_BYTES. */
void cu_put_base58(CuBuffer *out, CuText bytes);
bool cu_decode_base58(CuBuffer *out, CuText text);
/* Whether `text` is `size` bytes in base58, and so also safe to put between JSON's quotes. */
bool cu_is_base58_of(CuText text, size_t size);

void cu_put_base64(CuBuffer *out, CuText bytes);
bool cu_decode_base64(CuBuffer *out, CuText text);
/* The same, into an arena. Absent when the text is malformed. */
CuText cu_decoded_base64(CuArena *arena, CuText text);

/* The unsigned little-endian number in `size` bytes, at most 8. */
static inline uint64_t cu_little_endian(const void *bytes, size_t size) {
    uint64_t value = 0;
#pragma GCC unroll 8 /* into one load, when the size is a constant */
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)((const uint8_t *)bytes)[i] << (8 * i);
    return value;
}

#endif
