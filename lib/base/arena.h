/* Memory that is released all at once. A zeroed arena is ready for use. */
#ifndef CU_ARENA_H
#define CU_ARENA_H

#include "memory.h"
#include "text.h"

#include <stdarg.h>

typedef struct CuArenaBlock CuArenaBlock;

typedef struct CuArena {
    char *next;
    size_t room;
    size_t size; /* of all its blocks */
    CuArenaBlock *blocks;
} CuArena;

/* Makes sure that the next `size` bytes come from one block. */
void cu_arena_reserve(CuArena *arena, size_t size);

/* Aligned for any record, and not zeroed. */
__attribute__((returns_nonnull)) static inline void *cu_arena_bytes(CuArena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > arena->room || !arena->next)
        cu_arena_reserve(arena, size);
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

/* Zeroed. */
__attribute__((returns_nonnull)) void *cu_arena_array(CuArena *arena, size_t count, size_t size);

#define CU_NEW(arena, Type) ((Type *)cu_arena_array(arena, 1, sizeof(Type)))

/* Forgets the contents and keeps the memory, so that a warm arena allocates nothing. */
void cu_arena_reset(CuArena *arena);
void cu_arena_free(CuArena *arena);

/* The texts that these return are followed by a NUL. A copy of an absent text is absent. */
static inline CuText cu_copy(CuArena *arena, CuText text) {
    if (!text.data)
        return (CuText){0};
    char *copy = cu_arena_bytes(arena, text.length + 1);
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (CuText){copy, text.length};
}

/* Inlined, so that the loops unroll and a literal is copied with no call. */
CU_ALWAYS_INLINE CuText cu_join_parts(CuArena *arena, const CuText *parts, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += parts[i].length;
    char *joined = cu_arena_bytes(arena, length + 1);
    char *at = joined;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; at += parts[i++].length)
        if (parts[i].length)
            memcpy(at, parts[i].data, parts[i].length);
    *at = '\0';
    return (CuText){joined, length};
}

/* Any number of texts, one after another. */
#define cu_join(arena, ...)                                                                        \
    cu_join_parts(arena, (const CuText[]){__VA_ARGS__}, CU_LENGTH(((const CuText[]){__VA_ARGS__})))

__attribute__((format(printf, 2, 3))) CuText cu_format(CuArena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) CuText cu_vformat(CuArena *arena, const char *format,
                                                        va_list arguments);

/* A number in base 10 or 16, with zeros up to `width`: for where cu_format would be too slow. */
CuText cu_digits(CuArena *arena, uint64_t number, unsigned base, size_t width);

/* Returns a larger copy of a list's items, and updates its capacity. For CU_APPEND. */
__attribute__((returns_nonnull)) static inline void *
cu_list_grow(CuArena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    *capacity = count ? 2 * count : size > 64 ? 2 : 4;
    void *larger = cu_arena_bytes(arena, *capacity * size);
    return items ? memcpy(larger, items, count * size) : larger;
}

/*
 * Makes room at the end of a CU_LIST and gives that slot's address, for the caller to fill whole:
 * `*CU_APPEND(arena, list) = item`. Earlier items may move.
 */
#define CU_APPEND(arena, list)                                                                     \
    (!(list).items || (list).count >= (list).capacity                                              \
         ? (void)((list).items = cu_list_grow(arena, (list).items, (list).count, &(list).capacity, \
                                              sizeof *(list).items))                               \
         : (void)0,                                                                                \
     &(list).items[(list).count++])

/* Appends one formatted text to a list. */
__attribute__((format(printf, 3, 4))) void cu_add_text(CuArena *arena, CuTexts *texts,
                                                       const char *format, ...);

/* `list, item`, or the item alone when the list is empty. */
CuText cu_listed(CuArena *arena, CuText list, CuText item);

#endif
