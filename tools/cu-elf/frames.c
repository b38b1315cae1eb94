#include "frames.h"

/* Arguments past the fifth are stored at the end of a fixed frame that it fills last. */
enum { EDGE_BYTES = 256 };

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
    *use = adds ? (StackUse){.offset = instruction.immediate}
                : (StackUse){instruction.offset, access.bytes, is_store};
    return adds || (access.kind &&
                    (is_store ? instruction.target : instruction.source) == CU_FRAME_POINTER);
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

static bool is_near(int64_t offset, int64_t edge) {
    return offset >= edge - EDGE_BYTES && offset < edge + EDGE_BYTES;
}

/* Every frame has locals at the end where it starts, and few frames reach the other. */
bool cu_frames_grow_upward(const CuImage *image) {
    Scan scan = {image, .end = image->version == 3 ? image->slot_count : 0};
    int64_t votes = 0;
    for (StackUse use; next_use(&scan, &use);)
        if (!use.is_store && use.offset >= -CU_FRAME_BYTES)
            votes += is_near(use.offset, -CU_FRAME_BYTES) - is_near(use.offset, 0);
    return votes > 0;
}

static int64_t depth_of(StackUse use, unsigned version, bool upward) {
    if (upward && use.is_store && is_near(use.offset, 0))
        return 0;
    if (upward) /* An address shows where an object starts, and not its size. */
        return CU_FRAME_BYTES + use.offset + (use.bytes ? use.bytes : use.offset < 0);
    bool is_argument = use.is_store && (version == 0 || version == 3) &&
                       use.offset >= -CU_FRAME_BYTES && is_near(use.offset, -CU_FRAME_BYTES);
    return is_argument ? 0 : -use.offset;
}

uint64_t cu_frame_bytes(const CuImage *image, const CuRoutine *routine, bool upward) {
    Scan scan = {image, routine->first, routine->end, 0};
    int64_t deepest = 0;
    for (StackUse use; next_use(&scan, &use);) {
        int64_t depth = depth_of(use, image->version, upward);
        deepest = depth > deepest ? depth : deepest;
    }
    return (uint64_t)deepest;
}
