/*
 * Allocation. Nothing here returns NULL: a failure unwinds to the innermost cu_guard of the thread,
 * whose caller reports it and ends the run. Files are replaced by rename, so that loses nothing.
 */
#ifndef CU_MEMORY_H
#define CU_MEMORY_H

#include <cu/base.h>
#include <string.h>

#define CU_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Runs `body`. False when it ran out of memory; what it had allocated is then not freed. */
bool cu_guard(void (*body)(void *), void *argument);

/* For the failed allocations of other libraries, too. Aborts outside cu_guard. */
_Noreturn void cu_out_of_memory(void);

/* Zeroed. Both are released by free(). */
__attribute__((returns_nonnull)) void *cu_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *cu_resize(void *memory, size_t count, size_t size);

/* Zeroes a large struct on a hot path. For all of it at once, gcc would emit a slow `rep stos`. */
__attribute__((always_inline)) static inline void cu_clear(void *memory, size_t size) {
    enum { STEP = 32 };
#pragma GCC unroll 32
    for (size_t at = 0; at < size; at += STEP)
        memset((char *)memory + at, 0, size - at < STEP ? size - at : STEP);
}

/* qsort that takes an empty list. */
void cu_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *));

#define CU_SORT(list, order) cu_sort((list).items, (list).count, sizeof *(list).items, order)

#endif
