/* As much of the sBPF instruction set as it takes to follow calls, the stack and memory. */
#ifndef CU_ISA_H
#define CU_ISA_H

#include <cu/base.h>

/* The regions of the virtual machine's memory are this far apart. */
#define CU_REGION_BYTES ((uint64_t)1 << 32)
enum { CU_INPUT_REGION = 4 };

enum { CU_SLOT_BYTES = 8, CU_FRAME_POINTER = 10, CU_FRAME_BYTES = 4096, CU_NEWEST_SBPF = 3 };

enum {
    CU_OP_JUMP = 0x05,
    CU_OP_ADD = 0x07,       /* of an immediate */
    CU_OP_LOAD_WIDE = 0x18, /* takes two slots */
    CU_OP_CALL = 0x85,
    CU_OP_CALL_REGISTER = 0x8d,
    CU_OP_EXIT = 0x95,
    CU_OP_MOVE_LOW = 0xb4, /* with OR_HIGH, what v2 has in place of LOAD_WIDE */
    CU_OP_MOVE = 0xbf,     /* of a register */
    CU_OP_OR_HIGH = 0xf7,
};

typedef struct CuInstruction {
    uint8_t opcode;
    uint8_t target;
    uint8_t source;
    int16_t offset;
    int32_t immediate;
} CuInstruction;

static inline uint32_t cu_word32(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t cu_word64(const char *bytes) {
    return cu_word32(bytes) | (uint64_t)cu_word32(bytes + 4) << 32;
}

static inline CuInstruction cu_instruction(const char *slot) {
    uint32_t head = cu_word32(slot);
    return (CuInstruction){(uint8_t)head, (head >> 8) & 15, (head >> 12) & 15,
                           (int16_t)(head >> 16), (int32_t)cu_word32(slot + 4)};
}

static inline size_t cu_slots_of(CuInstruction instruction) {
    return instruction.opcode == CU_OP_LOAD_WIDE ? 2 : 1;
}

typedef enum CuAccessKind {
    CU_NO_ACCESS,
    CU_LOAD,            /* target = [source + offset] */
    CU_STORE_IMMEDIATE, /* [target + offset] = immediate */
    CU_STORE_REGISTER,  /* [target + offset] = source */
} CuAccessKind;

typedef struct CuAccess {
    CuAccessKind kind;
    unsigned bytes;
} CuAccess;

static inline CuAccess cu_access_of(uint8_t opcode, unsigned version) {
    if (version != 2) {
        static const uint8_t widths[] = {4, 2, 1, 8};
        bool is_memory = (opcode & 0xe4) == 0x60;
        return (CuAccess){is_memory ? (CuAccessKind)(opcode & 3) : CU_NO_ACCESS,
                          widths[(opcode >> 3) & 3]};
    }
    /* SIMD-0173 moved them to the opcodes that multiplication and division had. */
    static const uint8_t widths[16] = {[2] = 1, [3] = 2, [8] = 4, [9] = 8};
    static const uint8_t kinds[16] = {
        [0xc] = CU_LOAD, [0x7] = CU_STORE_IMMEDIATE, [0xf] = CU_STORE_REGISTER};
    unsigned bytes = widths[opcode >> 4];
    return (CuAccess){bytes ? (CuAccessKind)kinds[opcode & 15] : CU_NO_ACCESS, bytes};
}

/* A jump within a function, conditional or not. */
static inline bool cu_is_jump(uint8_t opcode, unsigned version) {
    if (opcode == CU_OP_CALL || opcode == CU_OP_CALL_REGISTER || opcode == CU_OP_EXIT)
        return false;
    return (opcode & 7) == 5 || ((opcode & 7) == 6 && version != 2);
}

#endif
