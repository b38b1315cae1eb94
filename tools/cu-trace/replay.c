#include "replay.h"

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

struct CuReplay {
    const CuImage *image;
    CuTraced *traced;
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

static void charge(CuTraced *traced, CuCallNode *node, uint64_t units) {
    node->units += units;
    traced->calls.units += units;
    traced->last_units = units + (traced->last == node ? traced->last_units : 0);
    traced->last = node;
}

static void charge_syscall(CuTraced *traced, CuCallNode *node, CuSite *site, uint64_t units) {
    charge(traced, node, units);
    site->syscall_units += units;
}

/* Ends the searches whose bump is in a range that was loaded, or else overwritten. */
static void settle_searches(CuReplay *replay, uint64_t address, uint64_t bytes, CuCount loaded) {
    for (size_t i = replay->search_count; i-- > 0;) {
        Search search = replay->searches[i];
        uint64_t offset = search.bump_address - address;
        if (offset >= bytes)
            continue;
        replay->searches[i] = replay->searches[--replay->search_count];
        CuDerivation *found = &replay->traced->derivations.all.items[search.derivation];
        if (loaded.known) {
            uint64_t bump = (uint8_t)(loaded.value >> 8 * offset);
            found->luck = (FIRST_BUMP - bump) * CU_PDA_TRY_COST;
            charge_syscall(replay->traced, found->node, found->site, found->luck);
        } else {
            cu_doubt_call(found->node);
            found->is_open = replay->traced->unknown_tries = true;
        }
    }
}

static void begin_search(CuReplay *replay) {
    const CuSyscallUse *use = &replay->use;
    settle_searches(replay, use->r[5], 1, (CuCount){0});
    if (replay->search_count == MAX_SEARCHES)
        settle_searches(replay, replay->searches[0].bump_address, 1, (CuCount){0});
    replay->searches[replay->search_count++] =
        (Search){use->r[5], replay->traced->derivations.all.count - 1};
    /* A search that failed wrote no bump. */
    if (!use->result.known || use->result.value)
        settle_searches(replay, use->r[5], 1, (CuCount){0});
}

static bool names_instruction(const CuShadow *shadow, const CuSyscallUse *use) {
    static const char prefix[] = "Instruction: ";
    bool matches = cu_is(use->syscall->name, "sol_log_") && use->r[2] >= strlen(prefix);
    for (size_t i = 0; matches && prefix[i]; i++)
        matches = cu_shadow_read(shadow, use->r[1] + i, 1).value == (uint64_t)prefix[i];
    return matches;
}

static void finish_syscall(CuReplay *replay, CuCount result) {
    CuTraced *traced = replay->traced;
    const CuSyscallUse *use = &replay->use;
    CuTariff tariff = use->syscall->tariff;
    replay->use.result = result;
    replay->use_site->names_instruction |= names_instruction(&replay->shadow, use);
    CuPrice price = cu_replay_syscall(&replay->shadow, use);
    bool is_cpi = tariff == CU_TARIFF_INVOKE_C || tariff == CU_TARIFF_INVOKE_RUST;
    /* A failing callee and a panic are paid for first. Any other call may have failed sooner. */
    if (!result.known && price.units && !is_cpi && tariff != CU_TARIFF_PANIC)
        price = (CuPrice){0, true};
    charge_syscall(traced, replay->use_node, replay->use_site,
                   cu_min(price.units, CU_MAX_TRACED_UNITS));
    if (price.inexact)
        cu_doubt_call(replay->use_node);
    traced->unknown_price |= price.inexact;
    traced->unbounded_price |= price.inexact && !is_cpi;
    traced->made_cpi |= is_cpi;
    CuPricedCall call = {use, replay->use_site, replay->use_node, price.units, traced->calls.units};
    cu_follow_derivations(&traced->derivations, &replay->shadow, &call);
    settle_searches(replay, use->r[use->syscall->result_register], use->syscall->result_bytes,
                    (CuCount){0});
    if (tariff == CU_TARIFF_COPY || tariff == CU_TARIFF_FILL) {
        settle_searches(replay, use->r[1], use->r[3], (CuCount){0});
        cu_note_write(&traced->heap, use->r[1], use->r[3]);
    }
    if (tariff == CU_TARIFF_FIND_ADDRESS)
        begin_search(replay);
}

static void enter_function(CuReplay *replay, size_t slot) {
    CuTraced *traced = replay->traced;
    replay->function = cu_enter_call(&traced->calls, replay->function,
                                     cu_routine_at(replay->image, slot)->name, false);
    if (!replay->function)
        return;
    size_t depth = replay->function->depth;
    traced->deepest_call = cu_max(traced->deepest_call, depth);
    /* Recursion makes any number of sites. Past the limit, a callee shares its caller's chain. */
    bool has_room = traced->sites.all.count < CU_MAX_SITES;
    replay->callers[depth] = has_room ? replay->site : replay->callers[depth - 1];
}

static bool finish_last_step(CuReplay *replay, const char *registers, size_t slot) {
    Waiting waiting = replay->waiting;
    replay->waiting = FOR_NOTHING;
    if (waiting == FOR_LOAD) {
        uint64_t value = in_register(registers, replay->load.target);
        cu_shadow_write(&replay->shadow, replay->load.address, replay->load.bytes, value);
        settle_searches(replay, replay->load.address, replay->load.bytes, cu_count(value));
    } else if (waiting == FOR_RESULT) {
        finish_syscall(replay, cu_count(in_register(registers, 0)));
    } else if (cu_is_blank_image(replay->image) && replay->site && slot == replay->site->slot + 1) {
        /* Without the file, a syscall that we do not know looks like a call until it returns. */
        replay->traced->unknown_price = replay->traced->unbounded_price = true;
    } else {
        enter_function(replay, slot);
    }
    return replay->function && replay->traced->calls.units < CU_MAX_TRACED_UNITS;
}

static bool begin_call(CuReplay *replay, const char *registers, size_t slot) {
    static const CuSyscall unknown = {.tariff = CU_TARIFF_UNKNOWN};
    CuCallee callee = cu_callee_of(replay->image, slot);
    if (callee.slot.known) {
        replay->waiting = FOR_CALLEE;
        return true;
    }
    CuArena scratch = {0};
    replay->use_node = cu_enter_call(&replay->traced->calls, replay->function,
                                     cu_syscall_name(&scratch, replay->image, slot), true);
    cu_arena_free(&scratch);
    replay->use.syscall = callee.syscall ? callee.syscall : &unknown;
    for (unsigned i = 1; i < CU_LENGTH(replay->use.r); i++)
        replay->use.r[i] = in_register(registers, i);
    replay->use_site = replay->site;
    replay->waiting = replay->use_node ? FOR_RESULT : FOR_NOTHING;
    return replay->use_node;
}

static void access_memory(CuReplay *replay, const char *registers, CuInstruction instruction,
                          CuAccess access) {
    if (instruction.source > CU_FRAME_POINTER || instruction.target > CU_FRAME_POINTER)
        return;
    uint64_t offset = (uint64_t)(int64_t)instruction.offset;
    if (access.kind == CU_LOAD) {
        replay->load.address = in_register(registers, instruction.source) + offset;
        replay->load.bytes = access.bytes;
        replay->load.target = instruction.target;
        replay->waiting = FOR_LOAD;
        return;
    }
    uint64_t address = in_register(registers, instruction.target) + offset;
    uint64_t value = access.kind == CU_STORE_REGISTER ? in_register(registers, instruction.source)
                                                      : (uint64_t)(int64_t)instruction.immediate;
    cu_shadow_write(&replay->shadow, address, access.bytes, value);
    cu_note_store(&replay->traced->heap, address, access.bytes, value);
    settle_searches(replay, address, access.bytes, (CuCount){0});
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
static void learn_step(CuReplay *replay, size_t slot, const char *traced_slot) {
    enum { LOAD_IN_V2 = 0x9c };
    uint8_t opcode = cu_instruction(traced_slot).opcode;
    cu_fill_slot(replay->image, slot, traced_slot);
    if (!replay->is_version_known && opcode == LOAD_IN_V2)
        replay->version = 2;
    replay->is_version_known |= cu_access_of(opcode, replay->version).kind != CU_NO_ACCESS;
}

static void enter_site(CuReplay *replay, size_t slot) {
    const CuSite *last = replay->site;
    const CuSite *caller = replay->callers[replay->function->depth];
    CuSite *site = replay->site = cu_site_at(&replay->traced->sites, caller, slot);
    if (site->steps++)
        return;
    /* After a return, the call is what came before. */
    const CuSite *before = last && last->caller != caller ? last->caller : last;
    site->previous = before && before->caller == caller ? before : NULL;
}

static CuReplayFault take_step(CuReplay *replay, const char *registers, const char *traced_slot) {
    const CuImage *image = replay->image;
    uint64_t slot = in_register(registers, SLOT_REGISTER);
    if (slot >= image->slot_count)
        return CU_REPLAY_OTHER_CODE;
    if (cu_is_blank_image(image))
        learn_step(replay, slot, traced_slot);
    CuInstruction instruction = cu_instruction_at(image, slot);
    if (!is_same_step(cu_instruction(traced_slot), instruction))
        return CU_REPLAY_OTHER_CODE;
    /* The runtime writes the step twice when it does not offer the syscall, and then stops. */
    if (replay->waiting == FOR_RESULT && slot == replay->use_site->slot) {
        replay->waiting = FOR_NOTHING;
        return CU_REPLAY_OK;
    }
    if (replay->waiting && !finish_last_step(replay, registers, slot))
        return CU_REPLAY_TOO_LARGE;
    if (!replay->function)
        return CU_REPLAY_PAST_END;
    charge(replay->traced, replay->function, 1);
    enter_site(replay, slot);
    CuAccess access = cu_access_of(instruction.opcode, replay->version);
    if (access.kind)
        access_memory(replay, registers, instruction, access);
    else if (instruction.opcode == CU_OP_EXIT)
        replay->function = replay->function->parent;
    else if (instruction.opcode == CU_OP_CALL_REGISTER)
        replay->waiting = FOR_CALLEE;
    else if (instruction.opcode == CU_OP_CALL && !begin_call(replay, registers, slot))
        return CU_REPLAY_TOO_LARGE;
    return CU_REPLAY_OK;
}

CuReplay *cu_start_replay(const CuImage *image, bool legacy_cpi_price, CuTraced *traced) {
    CuReplay *replay = cu_allocate(1, sizeof *replay);
    replay->image = replay->shadow.image = image;
    replay->traced = traced;
    replay->version = image->version;
    cu_begin_sites(&traced->sites);
    replay->waiting = FOR_CALLEE;
    replay->use.legacy_cpi_price = legacy_cpi_price;
    return replay;
}

CuReplayFault cu_replay_steps(CuReplay *replay, const char *registers, const char *instructions,
                              size_t count) {
    for (size_t i = 0; i < count; i++, replay->traced->steps++) {
        CuReplayFault fault =
            take_step(replay, registers + i * CU_STEP_BYTES, instructions + i * CU_SLOT_BYTES);
        if (fault)
            return fault;
    }
    return CU_REPLAY_OK;
}

void cu_end_replay(CuReplay *replay) {
    if (replay->waiting == FOR_RESULT)
        finish_syscall(replay, (CuCount){0});
    while (replay->search_count)
        settle_searches(replay, replay->searches[0].bump_address, 1, (CuCount){0});
    cu_end_derivations(&replay->traced->derivations, replay->image);
    replay->traced->stopped = replay->function != NULL;
    cu_end_sites(&replay->traced->sites, replay->site);
    cu_shadow_free(&replay->shadow);
    free(replay);
}

void cu_free_traced(CuTraced *traced) {
    cu_free_call_tree(&traced->calls);
    cu_arena_free(&traced->sites.arena);
    cu_arena_free(&traced->derivations.arena);
    traced->calls = (CuCallTree){0};
    traced->sites = (CuSites){0};
    traced->derivations = (CuDerivations){0};
    traced->last = NULL;
}
