#include "stack_frames.h"

#include "base/number.h"

/* A caller stores arguments past the fifth at the far end of its frame, away from its locals. */
enum { ARGUMENT_BYTES = 8, MAX_ARGUMENTS = 32 };

typedef struct StackUse {
    int64_t offset;
    unsigned bytes; /* 0 when it only takes an address */
    bool is_store;
} StackUse;

typedef struct Scan {
    const CuImage *image;
    size_t slot;
    size_t end;
    uint16_t copies; /* a bit for each register that holds r10 */
} Scan;

/* Whether it loads, stores or makes an address from r10. Also keeps `copies` up to date. */
static bool uses_stack(Scan *scan, CuInstruction instruction, StackUse *use) {
    CuAccess access = cu_access_of(instruction.opcode, scan->image->version);
    uint16_t target = (uint16_t)(1U << instruction.target);
    bool is_store = access.kind == CU_STORE_IMMEDIATE || access.kind == CU_STORE_REGISTER;
    bool adds = instruction.opcode == CU_OP_ADD &&
                (instruction.target == CU_FRAME_POINTER || (scan->copies & target));
    if (instruction.opcode == CU_OP_MOVE && instruction.source == CU_FRAME_POINTER)
        scan->copies |= target;
    else if (instruction.opcode == CU_OP_CALL || instruction.opcode == CU_OP_CALL_REGISTER ||
             instruction.opcode == CU_OP_JUMP || instruction.opcode == CU_OP_EXIT)
        scan->copies = 0;
    else if (!is_store && !cu_is_jump(instruction.opcode, scan->image->version))
        scan->copies &= (uint16_t)~target;
    if (adds) {
        *use = (StackUse){.offset = instruction.immediate};
        return true;
    }
    *use = (StackUse){instruction.offset, access.bytes, is_store};
    unsigned base = is_store ? instruction.target : instruction.source;
    return access.kind && base == CU_FRAME_POINTER;
}

static bool next_use(Scan *scan, StackUse *use) {
    while (scan->slot < scan->end) {
        CuInstruction instruction = cu_instruction_at(scan->image, scan->slot);
        scan->slot += cu_slots_of(instruction);
        if (uses_stack(scan, instruction, use))
            return true;
    }
    return false;
}

/* The offsets from r10 that a function uses. The range is empty while `low` is above `high`. */
typedef struct Extent {
    int64_t low;
    int64_t high; /* the end of the highest use */
    bool takes_address;
} Extent;

/* The argument slot that a use may be a store to, counted from `first`. */
static CuCount argument_slot(StackUse use, int64_t first) {
    uint64_t distance = (uint64_t)(use.offset - first);
    bool is_slot =
        use.is_store && distance % ARGUMENT_BYTES == 0 && distance / ARGUMENT_BYTES < MAX_ARGUMENTS;
    return is_slot ? cu_count(distance / ARGUMENT_BYTES) : (CuCount){0};
}

/* Arguments fill their slots from the first on, so a store beyond a gap is to a local. */
static uint64_t count_arguments(const CuImage *image, const CuRoutine *routine, int64_t first) {
    bool stored[MAX_ARGUMENTS + 1] = {false};
    Scan scan = {image, routine->first, routine->end, 0};
    for (StackUse use; next_use(&scan, &use);) {
        CuCount slot = argument_slot(use, first);
        if (slot.known)
            stored[slot.value] = true;
    }
    uint64_t count = 0;
    while (stored[count])
        count++;
    return count;
}

/* Leaves out the stores to `arguments` slots from `first`. */
static Extent extent_of(const CuImage *image, const CuRoutine *routine, int64_t first,
                        uint64_t arguments) {
    Extent extent = {.low = INT64_MAX, .high = INT64_MIN};
    Scan scan = {image, routine->first, routine->end, 0};
    for (StackUse use; next_use(&scan, &use);) {
        CuCount slot = argument_slot(use, first);
        if (slot.known && slot.value < arguments)
            continue;
        /* An address shows where an object starts, and not its size. */
        int64_t end = use.offset + (use.bytes ? use.bytes : 1);
        extent.low = use.offset < extent.low ? use.offset : extent.low;
        extent.high = end > extent.high ? end : extent.high;
        extent.takes_address |= !use.bytes;
    }
    return extent;
}

/* Locals fill a frame from one end and seldom reach the other, so each function votes for one. */
bool cu_frames_grow_upward(const CuImage *image) {
    if (image->version != 3)
        return false;
    int64_t votes = 0;
    CU_EACH (const CuRoutine, routine, image->routines) {
        Extent extent = extent_of(image, routine, 0, 0);
        if (extent.low > extent.high)
            continue;
        int64_t from_bottom = extent.low + CU_FRAME_BYTES;
        int64_t from_top = -extent.high;
        /* A frame can only overflow at the end that it grows toward. */
        if (from_top < 0 || (from_bottom >= 0 && from_bottom < from_top))
            votes++;
        else
            votes--;
    }
    return votes > 0;
}

/* A call's arguments go to r10 and above, which is where the callee's frame starts. */
static CuFrameSize measure_upward(const CuImage *image, const CuRoutine *routine) {
    Extent extent = extent_of(image, routine, 0, count_arguments(image, routine, 0));
    if (extent.high <= -CU_FRAME_BYTES)
        return (CuFrameSize){0};
    return (CuFrameSize){(uint64_t)(CU_FRAME_BYTES + extent.high), extent.takes_address};
}

/* A fixed frame has its arguments at r10 - 4096 and above. */
static CuFrameSize measure_downward(const CuImage *image, const CuRoutine *routine) {
    bool is_fixed = image->version == 0 || image->version == 3;
    Extent extent = extent_of(image, routine, -CU_FRAME_BYTES, is_fixed ? MAX_ARGUMENTS : 0);
    return (CuFrameSize){.bytes = extent.low < 0 ? (uint64_t)-extent.low : 0};
}

CuFrameSize cu_measure_frame(const CuImage *image, const CuRoutine *routine, bool upward) {
    if (upward)
        return measure_upward(image, routine);
    return measure_downward(image, routine);
}
