#include "buffer.h"

#include "memory.h"
#include "number.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void cu_buffer_grow(CuBuffer *buffer, size_t more) {
    size_t capacity = cu_max(cu_add(buffer->length + 1, more), cu_max(2 * buffer->capacity, 128));
    buffer->data = cu_resize(buffer->data, capacity, 1);
    buffer->capacity = capacity;
}

void cu_buffer_free(CuBuffer *buffer) {
    free(buffer->data);
    *buffer = (CuBuffer){0};
}

void cu_put_count(CuBuffer *buffer, uint64_t count) {
    size_t length = 1;
    for (uint64_t rest = count; rest >= 10; rest /= 10)
        length++;
    char *digits = cu_buffer_room(buffer, length);
    buffer->length += length;
    for (; length; count /= 10)
        digits[--length] = (char)('0' + count % 10);
}

void cu_put_repeated(CuBuffer *buffer, char c, size_t times) {
    memset(cu_buffer_room(buffer, times), c, times);
    buffer->length += times;
}

void cu_printf(CuBuffer *buffer, const char *format, ...) {
    for (size_t wanted = 64;;) {
        char *at = cu_buffer_room(buffer, wanted);
        size_t room = buffer->capacity - buffer->length;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(at, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            cu_out_of_memory();
        wanted = (size_t)length;
        if (wanted < room) {
            buffer->length += wanted;
            return;
        }
    }
}
