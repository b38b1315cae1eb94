/* How much of its heap an invocation used, from what it wrote there. */
#ifndef CU_HEAP_H
#define CU_HEAP_H

#include "sbf/isa.h"

#define CU_HEAP_START (3 * CU_REGION_BYTES)

/* A program has the first unless its transaction asks for more. */
enum { CU_DEFAULT_HEAP_BYTES = 32 << 10, CU_LARGEST_HEAP_BYTES = 256 << 10 };

/* Offsets in the heap. The range is empty while `high` is 0. */
typedef struct CuHeapRange {
    uint64_t low;
    uint64_t high;
} CuHeapRange;

/* Ready for use when zeroed. */
typedef struct CuHeapUse {
    CuHeapRange written;
    CuHeapRange cursor; /* the positions that a bump allocator kept in the heap's first word */
} CuHeapUse;

void cu_note_write(CuHeapUse *heap, uint64_t address, uint64_t bytes);
/* The same for one instruction, whose value is known. */
void cu_note_store(CuHeapUse *heap, uint64_t address, unsigned bytes, uint64_t value);

/* What a bump allocator handed out, and under any other the span that was written. */
uint64_t cu_peak_heap(const CuHeapUse *heap);

#endif
