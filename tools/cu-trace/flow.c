#include "flow.h"

#include "base/number.h"

enum { MAX_WAY_OUT = 32, MAX_VISITED = 256, MAX_CALLERS = 2 };

/* The low three bits of an opcode are its class, and the high four a jump's condition. */
enum { CLASS_BITS = 7, STORE_IMMEDIATE = 2, STORE_REGISTER = 3, BY_REGISTER = 8 };
enum { IF_EQUAL = 1, IF_NOT_EQUAL = 5 };

typedef struct Way {
    size_t slots[MAX_WAY_OUT];
    size_t count;
} Way;

/* A blank image has zeros where no step has been. */
static bool is_code(const CuImage *image, size_t slot) {
    return slot < image->slot_count && cu_instruction_at(image, slot).opcode;
}

static size_t jump_target(size_t slot, CuInstruction jump) {
    return slot + 1 + (size_t)(int64_t)jump.offset;
}

/* Absent when the jump depends on more than r0. */
static CuCount follow_jump(size_t slot, CuInstruction jump, CuCount r0) {
    unsigned condition = jump.opcode >> 4;
    if (jump.opcode == CU_OP_JUMP)
        return cu_count(jump_target(slot, jump));
    if (!r0.known || jump.target || (jump.opcode & BY_REGISTER) ||
        (condition != IF_EQUAL && condition != IF_NOT_EQUAL))
        return (CuCount){0};
    bool is_equal = r0.value == (uint64_t)(int64_t)jump.immediate;
    return cu_count(is_equal == (condition == IF_EQUAL) ? jump_target(slot, jump) : slot + 1);
}

static Way way_after(const CuImage *image, size_t call, CuCount r0) {
    Way way = {.count = 0};
    for (CuCount slot = cu_count(call + 1); slot.known && way.count < MAX_WAY_OUT;) {
        way.slots[way.count++] = slot.value;
        if (!is_code(image, slot.value))
            break;
        CuInstruction step = cu_instruction_at(image, slot.value);
        unsigned class = step.opcode & CLASS_BITS;
        if (step.opcode == CU_OP_EXIT || step.opcode == CU_OP_CALL ||
            step.opcode == CU_OP_CALL_REGISTER)
            break;
        if (cu_is_jump(step.opcode, image->version)) {
            slot = follow_jump(slot.value, step, r0);
            continue;
        }
        r0.known &= step.target || class == STORE_IMMEDIATE || class == STORE_REGISTER;
        slot.value += cu_slots_of(step);
    }
    return way;
}

CuWaysOut cu_ways_out(const CuImage *image, size_t first_slot, size_t second_slot, CuCount result) {
    Way first = way_after(image, first_slot, result);
    Way second = way_after(image, second_slot, result);
    for (size_t i = 0; i < first.count; i++)
        for (size_t j = 0; j < second.count; j++)
            if (first.slots[i] == second.slots[j])
                return (CuWaysOut){i, j};
    return (CuWaysOut){0};
}

typedef struct Walk {
    size_t slots[MAX_VISITED];
    uint64_t steps[MAX_VISITED];
    size_t count;
} Walk;

static void visit(Walk *walk, size_t slot, uint64_t steps) {
    for (size_t i = 0; i < walk->count; i++)
        if (walk->slots[i] == slot)
            return;
    if (walk->count == MAX_VISITED)
        return;
    walk->slots[walk->count] = slot;
    walk->steps[walk->count++] = steps;
}

static bool is_same_call(const CuImage *image, size_t a, size_t b) {
    if (cu_instruction_at(image, a).opcode != CU_OP_CALL ||
        cu_instruction_at(image, b).opcode != CU_OP_CALL)
        return false;
    CuCallee left = cu_callee_of(image, a);
    CuCallee right = cu_callee_of(image, b);
    return left.syscall == right.syscall && left.slot.value == right.slot.value;
}

/* Breadth first, to the call at `goal`, or with `any_copy` to any call of the same callee. */
static CuCount find_call(const CuImage *image, size_t from, size_t goal, bool any_copy,
                         size_t *found) {
    Walk walk = {.count = 0};
    visit(&walk, from + 1, 1);
    for (size_t i = 0; i < walk.count; i++) {
        size_t slot = *found = walk.slots[i];
        if (!is_code(image, slot))
            continue;
        if (slot == goal || (any_copy && is_same_call(image, slot, goal)))
            return cu_count(walk.steps[i]);
        CuInstruction step = cu_instruction_at(image, slot);
        if (cu_is_jump(step.opcode, image->version))
            visit(&walk, jump_target(slot, step), walk.steps[i] + 1);
        if (step.opcode != CU_OP_JUMP && step.opcode != CU_OP_EXIT)
            visit(&walk, slot + cu_slots_of(step), walk.steps[i] + 1);
    }
    return (CuCount){0};
}

static CuCount steps_in_function(const CuImage *image, size_t last, size_t first) {
    size_t copy = 0;
    CuCount steps = find_call(image, last, first, true, &copy);
    bool loops = steps.known && find_call(image, copy, copy, false, &(size_t){0}).known;
    return loops ? steps : (CuCount){0};
}

CuCount cu_steps_to_repeat(const CuImage *image, const CuSite *last, const CuSite *first) {
    const CuSite *end = last;
    for (int up = 0; end && up <= MAX_CALLERS; up++, end = end->caller) {
        const CuSite *start = first;
        while (start && start->caller != end->caller)
            start = start->caller;
        CuCount steps = start ? steps_in_function(image, end->slot, start->slot) : (CuCount){0};
        if (steps.known)
            return steps;
    }
    return (CuCount){0};
}
