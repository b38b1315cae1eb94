#include "memory.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local jmp_buf *recovery;

bool cu_guard(void (*body)(void *), void *argument) {
    jmp_buf here;
    jmp_buf *outer = recovery;
    if (setjmp(here) != 0) {
        recovery = outer;
        return false;
    }
    recovery = &here;
    body(argument);
    recovery = outer;
    return true;
}

_Noreturn void cu_out_of_memory(void) {
    if (!recovery)
        abort();
    longjmp(*recovery, 1);
}

void *cu_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        cu_out_of_memory();
    return memory;
}

void *cu_resize(void *memory, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        cu_out_of_memory();
    void *resized = realloc(memory, bytes ? bytes : 1);
    if (!resized)
        cu_out_of_memory();
    return resized;
}

void cu_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, order);
}
