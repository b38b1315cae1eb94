#include "stepper.h"

#include "base/number.h"
#include "model/solana.h"
#include "prices.h"

#include <stdlib.h>

enum { SLOT_REGISTER = 11, MAX_SEARCHES = 32, FIRST_BUMP = 255 };

/* A search for an address costs by the try, which shows only when the program loads the bump. */
typedef struct Search {
    uint64_t bump_address;
    size_t derivation;
} Search;

/* What the last step began, and the registers of the next one complete. */
typedef enum Waiting { FOR_NOTHING, FOR_CALLEE, FOR_LOAD, FOR_RESULT } Waiting;

struct CuStepper {
    const CuImage *image;
    CuExecution *execution;
    CuShadow shadow;
    unsigned version;
    bool is_version_known;
    CuCallNode *function;
    Waiting waiting;
    struct {
        uint64_t address;
        unsigned bytes;
        unsigned target;
    } load;
    CuSyscallUse use;
    CuCallNode *use_node;
    CuSite *use_site;
    CuSite *site;                             /* of the last step */
    CuSite *callers[CU_MAX_TRACED_DEPTH + 1]; /* the call that entered the function at each depth */
    Search searches[MAX_SEARCHES];
    size_t search_count;
};

static uint64_t in_register(const char *registers, unsigned number) {
    return cu_word64(registers + (size_t)8 * number);
}

static void charge(CuExecution *execution, CuCallNode *node, uint64_t units) {
    node->units += units;
    execution->calls.units += units;
    execution->last_units = units + (execution->last == node ? execution->last_units : 0);
    execution->last = node;
}

static void charge_syscall(CuExecution *execution, CuCallNode *node, CuSite *site, uint64_t units) {
    charge(execution, node, units);
    site->syscall_units += units;
}

/* Ends the searches whose bump is in a range that was loaded, or else overwritten. */
static void settle_searches(CuStepper *stepper, uint64_t address, uint64_t bytes, CuCount loaded) {
    for (size_t i = stepper->search_count; i-- > 0;) {
        Search search = stepper->searches[i];
        uint64_t offset = search.bump_address - address;
        if (offset >= bytes)
            continue;
        stepper->searches[i] = stepper->searches[--stepper->search_count];
        CuDerivation *found = &stepper->execution->derivations.all.items[search.derivation];
        if (loaded.known) {
            uint64_t bump = (uint8_t)(loaded.value >> 8 * offset);
            found->luck = (FIRST_BUMP - bump) * CU_PDA_TRY_COST;
            charge_syscall(stepper->execution, found->node, found->site, found->luck);
        } else {
            cu_doubt_call(found->node);
            found->is_open = stepper->execution->unknown_tries = true;
        }
    }
}

static void begin_search(CuStepper *stepper) {
    const CuSyscallUse *use = &stepper->use;
    settle_searches(stepper, use->r[5], 1, (CuCount){0});
    if (stepper->search_count == MAX_SEARCHES)
        settle_searches(stepper, stepper->searches[0].bump_address, 1, (CuCount){0});
    stepper->searches[stepper->search_count++] =
        (Search){use->r[5], stepper->execution->derivations.all.count - 1};
    /* A search that failed wrote no bump. */
    if (!use->result.known || use->result.value)
        settle_searches(stepper, use->r[5], 1, (CuCount){0});
}

static bool names_instruction(const CuShadow *shadow, const CuSyscallUse *use) {
    static const char prefix[] = "Instruction: ";
    bool matches = cu_is(use->syscall->name, "sol_log_") && use->r[2] >= strlen(prefix);
    for (size_t i = 0; matches && prefix[i]; i++)
        matches = cu_shadow_read(shadow, use->r[1] + i, 1).value == (uint64_t)prefix[i];
    return matches;
}

static void finish_syscall(CuStepper *stepper, CuCount result) {
    CuExecution *execution = stepper->execution;
    const CuSyscallUse *use = &stepper->use;
    CuTariff tariff = use->syscall->tariff;
    stepper->use.result = result;
    stepper->use_site->names_instruction |= names_instruction(&stepper->shadow, use);
    CuPrice price = cu_follow_syscall(&stepper->shadow, use);
    bool is_cpi = tariff == CU_TARIFF_INVOKE_C || tariff == CU_TARIFF_INVOKE_RUST;
    /* A failing callee and a panic are paid for first. Any other call may have failed sooner. */
    if (!result.known && price.units && !is_cpi && tariff != CU_TARIFF_PANIC)
        price = (CuPrice){0, true};
    charge_syscall(execution, stepper->use_node, stepper->use_site,
                   cu_min(price.units, CU_MAX_TRACED_UNITS));
    if (price.inexact)
        cu_doubt_call(stepper->use_node);
    execution->unknown_price |= price.inexact;
    execution->unbounded_price |= price.inexact && !is_cpi;
    execution->made_cpi |= is_cpi;
    CuPricedCall call = {use, stepper->use_site, stepper->use_node, price.units,
                         execution->calls.units};
    cu_follow_derivations(&execution->derivations, &stepper->shadow, &call);
    settle_searches(stepper, use->r[use->syscall->result_register], use->syscall->result_bytes,
                    (CuCount){0});
    if (tariff == CU_TARIFF_COPY || tariff == CU_TARIFF_FILL) {
        settle_searches(stepper, use->r[1], use->r[3], (CuCount){0});
        cu_note_write(&execution->heap, use->r[1], use->r[3]);
    }
    if (tariff == CU_TARIFF_FIND_ADDRESS)
        begin_search(stepper);
}

static void enter_function(CuStepper *stepper, size_t slot) {
    CuExecution *execution = stepper->execution;
    stepper->function = cu_enter_call(&execution->calls, stepper->function,
                                      cu_routine_at(stepper->image, slot)->name, false);
    if (!stepper->function)
        return;
    size_t depth = stepper->function->depth;
    execution->deepest_call = cu_max(execution->deepest_call, depth);
    /* Recursion makes any number of sites. Past the limit, a callee shares its caller's chain. */
    bool has_room = execution->sites.all.count < CU_MAX_SITES;
    stepper->callers[depth] = has_room ? stepper->site : stepper->callers[depth - 1];
}

static bool finish_last_step(CuStepper *stepper, const char *registers, size_t slot) {
    Waiting waiting = stepper->waiting;
    stepper->waiting = FOR_NOTHING;
    if (waiting == FOR_LOAD) {
        uint64_t value = in_register(registers, stepper->load.target);
        cu_shadow_write(&stepper->shadow, stepper->load.address, stepper->load.bytes, value);
        settle_searches(stepper, stepper->load.address, stepper->load.bytes, cu_count(value));
    } else if (waiting == FOR_RESULT) {
        finish_syscall(stepper, cu_count(in_register(registers, 0)));
    } else if (cu_is_blank_image(stepper->image) && stepper->site &&
               slot == stepper->site->slot + 1) {
        /* Without the file, a syscall that we do not know looks like a call until it returns. */
        stepper->execution->unknown_price = stepper->execution->unbounded_price = true;
    } else {
        enter_function(stepper, slot);
    }
    return stepper->function && stepper->execution->calls.units < CU_MAX_TRACED_UNITS;
}

static bool begin_call(CuStepper *stepper, const char *registers, size_t slot) {
    static const CuSyscall unknown = {.tariff = CU_TARIFF_UNKNOWN};
    CuCallee callee = cu_callee_of(stepper->image, slot);
    if (callee.slot.known) {
        stepper->waiting = FOR_CALLEE;
        return true;
    }
    CuArena scratch = {0};
    stepper->use_node = cu_enter_call(&stepper->execution->calls, stepper->function,
                                      cu_syscall_name(&scratch, stepper->image, slot), true);
    cu_arena_free(&scratch);
    stepper->use.syscall = callee.syscall ? callee.syscall : &unknown;
    for (unsigned i = 1; i < CU_LENGTH(stepper->use.r); i++)
        stepper->use.r[i] = in_register(registers, i);
    stepper->use_site = stepper->site;
    stepper->waiting = stepper->use_node ? FOR_RESULT : FOR_NOTHING;
    return stepper->use_node;
}

static void access_memory(CuStepper *stepper, const char *registers, CuInstruction instruction,
                          CuAccess access) {
    if (instruction.source > CU_FRAME_POINTER || instruction.target > CU_FRAME_POINTER)
        return;
    uint64_t offset = (uint64_t)(int64_t)instruction.offset;
    if (access.kind == CU_LOAD) {
        stepper->load.address = in_register(registers, instruction.source) + offset;
        stepper->load.bytes = access.bytes;
        stepper->load.target = instruction.target;
        stepper->waiting = FOR_LOAD;
        return;
    }
    uint64_t address = in_register(registers, instruction.target) + offset;
    uint64_t value = access.kind == CU_STORE_REGISTER ? in_register(registers, instruction.source)
                                                      : (uint64_t)(int64_t)instruction.immediate;
    cu_shadow_write(&stepper->shadow, address, access.bytes, value);
    cu_note_store(&stepper->execution->heap, address, access.bytes, value);
    settle_searches(stepper, address, access.bytes, (CuCount){0});
}

/* Loaders differ in what they write for calls and addresses, and leave all else alone. */
static bool is_same_step(CuInstruction traced, CuInstruction ours) {
    if (traced.opcode != ours.opcode || traced.offset != ours.offset)
        return false;
    bool is_linked = ours.opcode == CU_OP_CALL || ours.opcode == CU_OP_LOAD_WIDE ||
                     ours.opcode == CU_OP_MOVE_LOW || ours.opcode == CU_OP_OR_HIGH;
    return is_linked || (traced.immediate == ours.immediate && traced.target == ours.target &&
                         traced.source == ours.source);
}

/* Only v2 has this load, and it has none of the other versions' loads and stores. */
static void learn_step(CuStepper *stepper, size_t slot, const char *traced_slot) {
    enum { LOAD_IN_V2 = 0x9c };
    uint8_t opcode = cu_instruction(traced_slot).opcode;
    cu_fill_slot(stepper->image, slot, traced_slot);
    if (!stepper->is_version_known && opcode == LOAD_IN_V2)
        stepper->version = 2;
    stepper->is_version_known |= cu_access_of(opcode, stepper->version).kind != CU_NO_ACCESS;
}

static void enter_site(CuStepper *stepper, size_t slot) {
    const CuSite *last = stepper->site;
    const CuSite *caller = stepper->callers[stepper->function->depth];
    CuSite *site = stepper->site = cu_site_at(&stepper->execution->sites, caller, slot);
    if (site->steps++)
        return;
    /* After a return, the call is what came before. */
    const CuSite *before = last && last->caller != caller ? last->caller : last;
    site->previous = before && before->caller == caller ? before : NULL;
}

static CuStepFault take_step(CuStepper *stepper, const char *registers, const char *traced_slot) {
    const CuImage *image = stepper->image;
    uint64_t slot = in_register(registers, SLOT_REGISTER);
    if (slot >= image->slot_count)
        return CU_STEP_OTHER_CODE;
    if (cu_is_blank_image(image))
        learn_step(stepper, slot, traced_slot);
    CuInstruction instruction = cu_instruction_at(image, slot);
    if (!is_same_step(cu_instruction(traced_slot), instruction))
        return CU_STEP_OTHER_CODE;
    /* The runtime writes the step twice when it does not offer the syscall, and then stops. */
    if (stepper->waiting == FOR_RESULT && slot == stepper->use_site->slot) {
        stepper->waiting = FOR_NOTHING;
        return CU_STEP_OK;
    }
    if (stepper->waiting && !finish_last_step(stepper, registers, slot))
        return CU_STEP_TOO_LARGE;
    if (!stepper->function)
        return CU_STEP_PAST_END;
    charge(stepper->execution, stepper->function, 1);
    enter_site(stepper, slot);
    CuAccess access = cu_access_of(instruction.opcode, stepper->version);
    if (access.kind)
        access_memory(stepper, registers, instruction, access);
    else if (instruction.opcode == CU_OP_EXIT)
        stepper->function = stepper->function->parent;
    else if (instruction.opcode == CU_OP_CALL_REGISTER)
        stepper->waiting = FOR_CALLEE;
    else if (instruction.opcode == CU_OP_CALL && !begin_call(stepper, registers, slot))
        return CU_STEP_TOO_LARGE;
    return CU_STEP_OK;
}

CuStepper *cu_start_stepper(const CuImage *image, bool legacy_cpi_price, CuExecution *execution) {
    CuStepper *stepper = cu_allocate(1, sizeof *stepper);
    stepper->image = stepper->shadow.image = image;
    stepper->execution = execution;
    stepper->version = image->version;
    cu_begin_sites(&execution->sites);
    stepper->waiting = FOR_CALLEE;
    stepper->use.legacy_cpi_price = legacy_cpi_price;
    return stepper;
}

CuStepFault cu_take_steps(CuStepper *stepper, const char *registers, const char *instructions,
                          size_t count) {
    for (size_t i = 0; i < count; i++, stepper->execution->steps++) {
        CuStepFault fault =
            take_step(stepper, registers + i * CU_STEP_BYTES, instructions + i * CU_SLOT_BYTES);
        if (fault)
            return fault;
    }
    return CU_STEP_OK;
}

void cu_end_stepper(CuStepper *stepper) {
    if (stepper->waiting == FOR_RESULT)
        finish_syscall(stepper, (CuCount){0});
    while (stepper->search_count)
        settle_searches(stepper, stepper->searches[0].bump_address, 1, (CuCount){0});
    cu_end_derivations(&stepper->execution->derivations, stepper->image);
    stepper->execution->stopped = stepper->function != NULL;
    cu_end_sites(&stepper->execution->sites, stepper->site);
    cu_shadow_free(&stepper->shadow);
    free(stepper);
}

void cu_free_execution(CuExecution *execution) {
    cu_free_call_tree(&execution->calls);
    cu_arena_free(&execution->sites.arena);
    cu_arena_free(&execution->derivations.arena);
    execution->calls = (CuCallTree){0};
    execution->sites = (CuSites){0};
    execution->derivations = (CuDerivations){0};
    execution->last = NULL;
}
