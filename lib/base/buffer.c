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

/* Two digits at a time, into the first half of an array, so that one move of a fixed size does. */
void cu_put_count(CuBuffer *buffer, uint64_t count) {
    enum { MOST_DIGITS = 24 };
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    char digits[2 * MOST_DIGITS] = {0};
    size_t first = MOST_DIGITS;
    for (; count >= 100; count /= 100)
        memcpy(digits + (first -= 2), pairs + 2 * (count % 100), 2);
    memcpy(digits + (first -= 2), pairs + 2 * count, 2);
    first += count < 10;
    memcpy(cu_buffer_room(buffer, MOST_DIGITS), digits + first, MOST_DIGITS);
    buffer->length += MOST_DIGITS - first;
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
