/* Bytes that grow at the end. A zeroed buffer is ready for use. */
#ifndef CU_BUFFER_H
#define CU_BUFFER_H

#include "text.h"

typedef struct CuBuffer {
    char *data;
    size_t length;
    size_t capacity;
} CuBuffer;

void cu_buffer_grow(CuBuffer *buffer, size_t more);
void cu_buffer_free(CuBuffer *buffer);

/* Where `more` bytes may be written. The caller then adds to `length`. */
static inline char *cu_buffer_room(CuBuffer *buffer, size_t more) {
    if (buffer->capacity - buffer->length <= more)
        cu_buffer_grow(buffer, more);
    return buffer->data + buffer->length;
}

/* Valid until the buffer next changes. */
static inline CuText cu_buffer_text(const CuBuffer *buffer) {
    return (CuText){buffer->data ? buffer->data : "", buffer->length};
}

static inline void cu_put(CuBuffer *buffer, CuText text) {
    if (text.length)
        memcpy(cu_buffer_room(buffer, text.length), text.data, text.length);
    buffer->length += text.length;
}

static inline void cu_puts(CuBuffer *buffer, const char *string) {
    cu_put(buffer, cu_text(string));
}

static inline void cu_putc(CuBuffer *buffer, char c) {
    *cu_buffer_room(buffer, 1) = c;
    buffer->length++;
}

void cu_put_count(CuBuffer *buffer, uint64_t count);
void cu_put_repeated(CuBuffer *buffer, char c, size_t times);
__attribute__((format(printf, 2, 3))) void cu_printf(CuBuffer *buffer, const char *format, ...);

#endif
