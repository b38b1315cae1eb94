#include "measure.h"

#include "base/number.h"
#include "model/sizes.h"
#include "model/solana.h"
#include "sbf/builds.h"
#include "stack_frames.h"

#include <inttypes.h>

enum { KEPT_CONSTANTS = 10, PREVIEW_BYTES = 40 };

static void note_call(CuArena *arena, const CuImage *image, size_t slot, CuFunction *function) {
    CuCallee callee = cu_callee_of(image, slot);
    if (callee.slot.known)
        return;
    function->estimated_cu += callee.syscall ? callee.syscall->least_units : 0;
    /* No real function comes near the bound, which keeps the search short in a damaged file. */
    if (function->syscalls.count >= 2 * cu_syscall_count)
        return;
    CuText name = cu_syscall_name(arena, image, slot);
    if (!cu_texts_contain(&function->syscalls, name))
        *CU_APPEND(arena, function->syscalls) = name;
}

static void add_function(CuArena *arena, const CuImage *image, const CuRoutine *routine,
                         bool upward, CuProgram *program) {
    CuFrameSize frame = cu_measure_frame(image, routine, upward);
    CuFunction function = {.name = routine->name,
                           .crate = routine->crate,
                           .address = image->text->header.sh_addr + routine->first * CU_SLOT_BYTES,
                           .size = (routine->end - routine->first) * CU_SLOT_BYTES,
                           .frame_bytes = frame.bytes,
                           .frame_is_lower_bound = frame.is_lower_bound,
                           .unnamed = routine->unnamed};
    for (size_t slot = routine->first; slot < routine->end;) {
        CuInstruction instruction = cu_instruction_at(image, slot);
        if (instruction.opcode == CU_OP_CALL)
            note_call(arena, image, slot, &function);
        function.estimated_cu++;
        program->instruction_count++;
        slot += cu_slots_of(instruction);
    }
    CU_SORT(function.syscalls, cu_order_by_name);
    program->max_frame_bytes =
        cu_count(cu_max(program->max_frame_bytes.value, function.frame_bytes));
    program->max_frame_is_lower_bound |= frame.is_lower_bound;
    *CU_APPEND(arena, program->functions) = function;
}

static int largest_function_first(const void *a, const void *b) {
    const CuFunction *left = a;
    const CuFunction *right = b;
    if (left->size != right->size)
        return cu_order(right->size, left->size);
    return cu_order(left->address, right->address);
}

static CuSizes measure_sections(CuArena *arena, const CuImage *image) {
    CuSizes sizes = {0};
    uint64_t rest = image->bytes.length;
    CU_EACH (const CuSection, section, image->sections) {
        if (section->size)
            *CU_APPEND(arena, sizes) = (CuSize){section->name, section->size};
        rest -= section->size;
    }
    *CU_APPEND(arena, sizes) = (CuSize){CU_TEXT("(headers and padding)"), rest};
    CU_SORT(sizes, cu_order_by_size);
    return sizes;
}

/* Empty when no name has a crate, as in a stripped program or one in C. */
static CuSizes measure_crates(CuArena *arena, const CuFunctions *functions) {
    CuSizes sizes = {0};
    bool any = false;
    CU_EACH (const CuFunction, function, *functions) {
        *CU_APPEND(arena, sizes) =
            (CuSize){cu_or(function->crate, CU_TEXT("(other)")), function->size};
        any |= function->crate.length > 0;
    }
    cu_sum_sizes_by_name(&sizes);
    CU_SORT(sizes, cu_order_by_size);
    return any ? sizes : (CuSizes){0};
}

static int ascending(const void *a, const void *b) {
    return cu_order(*(const uint64_t *)a, *(const uint64_t *)b);
}

static CuText name_constant(CuArena *arena, const CuImage *image, uint64_t address, uint64_t size) {
    const CuImage *named = cu_named_image(image);
    CU_EACH (const CuSymbol, symbol, named->symbols)
        if (symbol->address == address && !symbol->is_function)
            return cu_readable_name(arena, symbol->name);
    const CuSection *section = cu_section_at(image, address);
    uint64_t offset = address - section->address;
    CuText preview = {section->loaded + offset, cu_min(size, PREVIEW_BYTES)};
    for (size_t i = 0; i < preview.length; i++)
        if (preview.data[i] < ' ' || preview.data[i] > '~')
            return cu_format(arena, "%.*s+0x%" PRIx64, CU_SHOW(section->name), offset);
    return cu_format(arena, "\"%.*s%s\"", CU_SHOW(preview), size > preview.length ? "..." : "");
}

typedef struct Piece {
    uint64_t address;
    uint64_t size;
} Piece;

static int largest_piece_first(const void *a, const void *b) {
    const Piece *left = a;
    const Piece *right = b;
    if (left->size != right->size)
        return cu_order(right->size, left->size);
    return cu_order(left->address, right->address);
}

/* A piece of read-only data runs from one address that something refers to, up to the next. */
static CuSizes measure_constants(CuArena *arena, const CuImage *image) {
    CuCounts starts = cu_find_references(arena, image);
    const CuImage *named = cu_named_image(image);
    CU_EACH (const CuSymbol, symbol, named->symbols)
        *CU_APPEND(arena, starts) = symbol->address;
    CU_EACH (const CuSection, section, image->sections)
        *CU_APPEND(arena, starts) = section->address;
    CU_SORT(starts, ascending);
    CU_LIST(Piece) pieces = {0};
    for (size_t i = 0; i < starts.count; i++) {
        uint64_t address = starts.items[i];
        uint64_t room = i + 1 < starts.count ? starts.items[i + 1] - address : UINT64_MAX;
        const CuSection *section = room ? cu_section_at(image, address) : NULL;
        if (section && section != image->text && !cu_is(section->name, ".eh_frame"))
            *CU_APPEND(arena, pieces) =
                (Piece){address, cu_min(room, section->size - (address - section->address))};
    }
    CU_SORT(pieces, largest_piece_first);
    pieces.count = cu_min(pieces.count, KEPT_CONSTANTS);
    CuSizes sizes = {0};
    CU_EACH (const Piece, piece, pieces)
        *CU_APPEND(arena, sizes) =
            (CuSize){name_constant(arena, image, piece->address, piece->size), piece->size};
    return sizes;
}

CuProgram cu_measure_program(CuArena *arena, const CuImage *image, uint64_t lamports_per_byte) {
    uint64_t charged =
        CU_ACCOUNT_OVERHEAD_BYTES + CU_PROGRAM_DATA_HEADER_BYTES + image->bytes.length;
    CuProgram program = {.size = image->bytes.length,
                         .machine = image->header.e_machine,
                         .sbpf_version = image->version,
                         .stripped = image->stripped,
                         .lamports_per_byte = lamports_per_byte,
                         .rent_lamports = cu_multiply(charged, lamports_per_byte),
                         .sections = measure_sections(arena, image),
                         .constants = measure_constants(arena, image)};
    bool upward = cu_frames_grow_upward(image);
    CU_EACH (const CuRoutine, routine, image->routines)
        add_function(arena, image, routine, upward, &program);
    CU_SORT(program.functions, largest_function_first);
    program.crates = measure_crates(arena, &program.functions);
    return program;
}
