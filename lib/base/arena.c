#include "arena.h"

#include "number.h"

#include <stdio.h>
#include <stdlib.h>

/*
 * An arena grows by a quarter, up to the larger size. That bounds what it wastes, and lets a report
 * fill the small gaps that its scenarios leave as they are freed.
 */
enum { FIRST_BLOCK_BYTES = 256, LARGEST_STEP_BYTES = 4 * 1024 };

struct CuArenaBlock {
    CuArenaBlock *older;
    uint64_t data[];
};

void cu_arena_reserve(CuArena *arena, size_t size) {
    if (arena->next && size <= arena->room)
        return;
    size = cu_max(size, cu_min(cu_max(arena->size / 4, FIRST_BLOCK_BYTES), LARGEST_STEP_BYTES));
    CuArenaBlock *block = cu_resize(NULL, 1, cu_add(sizeof *block, size));
    block->older = arena->blocks;
    *arena = (CuArena){(char *)block->data, size, arena->size + size, block};
}

void *cu_arena_array(CuArena *arena, size_t count, size_t size) {
    size_t bytes = cu_multiply(count, size);
    if (bytes > SIZE_MAX / 2)
        cu_out_of_memory();
    return memset(cu_arena_bytes(arena, bytes), 0, bytes);
}

void cu_arena_reset(CuArena *arena) {
    size_t size = arena->size;
    if (!arena->blocks)
        return;
    if (arena->blocks->older) {
        cu_arena_free(arena);
        cu_arena_reserve(arena, size);
        return;
    }
    arena->next = (char *)arena->blocks->data;
    arena->room = size;
}

void cu_arena_free(CuArena *arena) {
    for (CuArenaBlock *block = arena->blocks, *older = NULL; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (CuArena){0};
}

CuText cu_vformat(CuArena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(arena->next, arena->room, format, again);
    va_end(again);
    if (length < 0)
        cu_out_of_memory();
    const char *attempt = (size_t)length < arena->room ? arena->next : NULL;
    char *text = cu_arena_bytes(arena, (size_t)length + 1);
    if (text != attempt)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return (CuText){text, (size_t)length};
}

CuText cu_format(CuArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CuText text = cu_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void cu_add_text(CuArena *arena, CuTexts *texts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CuText text = cu_vformat(arena, format, arguments);
    va_end(arguments);
    *CU_APPEND(arena, *texts) = text;
}

CuText cu_listed(CuArena *arena, CuText list, CuText item) {
    return list.length ? cu_format(arena, "%.*s, %.*s", CU_SHOW(list), CU_SHOW(item)) : item;
}

CuText cu_digits(CuArena *arena, uint64_t number, unsigned base, size_t width) {
    char digits[sizeof "18446744073709551615"];
    size_t first = sizeof digits;
    for (; first && (number || sizeof digits - first < width); number /= base)
        digits[--first] = "0123456789abcdef"[number % base];
    return cu_copy(arena, cu_span(digits + first, digits + sizeof digits));
}
