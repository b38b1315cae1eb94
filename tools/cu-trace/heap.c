#include "heap.h"

#include "base/number.h"

/* A heap's size is a multiple of this. */
enum { HEAP_STEP_BYTES = 1024 };

static void widen(CuHeapRange *range, uint64_t low, uint64_t high) {
    range->low = range->high ? cu_min(range->low, low) : low;
    range->high = cu_max(range->high, high);
}

void cu_note_write(CuHeapUse *heap, uint64_t address, uint64_t bytes) {
    uint64_t offset = address - CU_HEAP_START;
    if (offset < CU_LARGEST_HEAP_BYTES && bytes)
        widen(&heap->written, offset, cu_min(cu_add(offset, bytes), CU_LARGEST_HEAP_BYTES));
}

void cu_note_store(CuHeapUse *heap, uint64_t address, unsigned bytes, uint64_t value) {
    uint64_t position = value - CU_HEAP_START;
    if (address == CU_HEAP_START && bytes == sizeof value && position <= CU_LARGEST_HEAP_BYTES)
        widen(&heap->cursor, position, position);
    else
        cu_note_write(heap, address, bytes);
}

/* The SDK's allocator starts at the heap's end and moves down. Others start at 0 and move up. */
static bool grows_down(const CuHeapUse *heap) {
    if (heap->written.high)
        return heap->written.low >= heap->cursor.low;
    return heap->cursor.high > CU_DEFAULT_HEAP_BYTES / 2;
}

uint64_t cu_peak_heap(const CuHeapUse *heap) {
    if (!heap->cursor.high)
        return heap->written.high - heap->written.low;
    uint64_t highest = cu_max(heap->cursor.high, heap->written.high);
    if (!grows_down(heap))
        return highest;
    uint64_t end = (highest + HEAP_STEP_BYTES - 1) / HEAP_STEP_BYTES * HEAP_STEP_BYTES;
    return cu_max(end, CU_DEFAULT_HEAP_BYTES) - heap->cursor.low;
}
