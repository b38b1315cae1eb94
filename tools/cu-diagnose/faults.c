#include "faults.h"

#include "base/codec.h"
#include "base/text.h"

/* Each region of the VM's memory has 4 GiB, so an address's upper half is its region. */
enum { REGION_BITS = 32, STACK_REGION = 2, HEAP_REGION = 3 };

const CuFrame *cu_faulted_frame(const CuFrames *frames) {
    const CuFrame *last = frames->count ? &frames->items[frames->count - 1] : NULL;
    return !last || last->units_at_fault.known ? last : cu_faulted_frame(&last->children);
}

/* 0 when the error gives no address. */
static uint64_t region_in(CuText error) {
    const char *hex = cu_find(error, CU_TEXT("0x"));
    uint64_t address = 0;
    for (CuText rest = hex ? cu_after(cu_span(hex, cu_end(error)), 2) : (CuText){0};
         rest.length && cu_hex_digit(rest.data[0]) >= 0; rest = cu_after(rest, 1))
        address = address << 4 | (uint64_t)cu_hex_digit(rest.data[0]);
    return address >> REGION_BITS;
}

CuFaultPlace cu_place_of_fault(CuText error) {
    uint64_t region = region_in(error);
    if (region == HEAP_REGION || cu_contains(error, "heap"))
        return CU_FAULT_IN_HEAP;
    if (region == STACK_REGION || cu_contains(error, "stack") || cu_contains(error, "call depth"))
        return CU_FAULT_IN_STACK;
    return CU_FAULT_ELSEWHERE;
}
