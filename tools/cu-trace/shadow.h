/*
 * What a trace has shown of the virtual machine's memory: the bytes that it stored or loaded, and
 * the program's own constants. Any other byte is unknown.
 */
#ifndef CU_SHADOW_H
#define CU_SHADOW_H

#include "sbf/routines.h"

/* Stack, heap and input. */
enum { CU_WRITABLE_REGIONS = 3 };

typedef struct CuShadowPage CuShadowPage;

/* Ready for use when zeroed, but for its image. */
typedef struct CuShadow {
    const CuImage *image;
    CuShadowPage **pages[CU_WRITABLE_REGIONS];
    size_t page_counts[CU_WRITABLE_REGIONS];
    CuArena arena;
} CuShadow;

/* Each takes at most 8 bytes, as a little-endian number. */
void cu_shadow_write(CuShadow *shadow, uint64_t address, unsigned bytes, uint64_t value);
CuCount cu_shadow_read(const CuShadow *shadow, uint64_t address, unsigned bytes);

/* The ranges may overlap. An absent `byte` makes the range unknown. */
void cu_shadow_copy(CuShadow *shadow, uint64_t to, uint64_t from, uint64_t length);
void cu_shadow_fill(CuShadow *shadow, uint64_t address, uint64_t length, CuCount byte);

void cu_shadow_free(CuShadow *shadow);

static inline void cu_shadow_forget(CuShadow *shadow, uint64_t address, uint64_t length) {
    cu_shadow_fill(shadow, address, length, (CuCount){0});
}

/* The 8 bytes at an offset from a pointer that may itself be unknown. */
static inline CuCount cu_shadow_field(const CuShadow *shadow, CuCount base, uint64_t offset) {
    return base.known ? cu_shadow_read(shadow, base.value + offset, 8) : base;
}

#endif
