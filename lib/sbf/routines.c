#include "routines.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_reference(CuArena *arena, const CuImage *image, CuCounts *found, uint64_t address) {
    /* v3 has its data at address 0, where any small number would pass for an address. */
    if (address && cu_section_at(image, address))
        *CU_APPEND(arena, *found) = address;
}

CuCounts cu_find_references(CuArena *arena, const CuImage *image) {
    CuCounts found = {0};
    for (size_t slot = 0; slot + 1 < image->slot_count; slot++) {
        CuInstruction low = cu_instruction_at(image, slot);
        CuInstruction high = cu_instruction_at(image, slot + 1);
        if (low.opcode == CU_OP_LOAD_WIDE ||
            (low.opcode == CU_OP_MOVE_LOW && high.opcode == CU_OP_OR_HIGH))
            add_reference(arena, image, &found,
                          (uint32_t)low.immediate | (uint64_t)(uint32_t)high.immediate << 32);
    }
    CU_EACH (const CuSection, section, image->sections)
        for (size_t at = 0; section->loaded && section != image->text && at + 8 <= section->size;
             at += 8)
            if (cu_word64(section->loaded + at) >= CU_REGION_BYTES)
                add_reference(arena, image, &found, cu_word64(section->loaded + at));
    return found;
}

static CuCount slot_at(const CuImage *image, uint64_t address) {
    uint64_t offset = address - image->text->address;
    bool valid = offset % CU_SLOT_BYTES == 0 && offset / CU_SLOT_BYTES < image->slot_count;
    return valid ? cu_count(offset / CU_SLOT_BYTES) : (CuCount){0};
}

/* What is known of one slot. */
typedef struct Mark {
    bool called;
    bool pointed_at;
    uint32_t symbol; /* its index and 1 */
} Mark;

static void mark_entries(CuImage *image, Mark *marks) {
    for (size_t slot = 0; slot < image->slot_count; slot++) {
        if (cu_instruction_at(image, slot).opcode != CU_OP_CALL)
            continue;
        CuCount callee = cu_callee_of(image, slot).slot;
        marks[callee.value].called |= callee.known;
    }
    CuArena scratch = {0};
    CuCounts references = cu_find_references(&scratch, image);
    CU_EACH (const uint64_t, address, references) {
        CuCount slot = slot_at(image, *address);
        marks[slot.value].pointed_at |= slot.known;
    }
    cu_arena_free(&scratch);
    marks[slot_at(image, cu_loaded_address(image, image->header.e_entry)).value].called = true;
}

/* Of two names for one function, the choice must not depend on the order of the table. */
static void mark_symbols(const CuImage *image, const CuSymbols *symbols, Mark *marks) {
    for (size_t i = 0; i < symbols->count; i++) {
        const CuSymbol *symbol = &symbols->items[i];
        CuCount slot = slot_at(image, symbol->address);
        uint32_t *chosen = &marks[slot.value].symbol;
        if (symbol->is_function && slot.known &&
            (!*chosen || cu_compare(symbol->name, symbols->items[*chosen - 1].name) < 0))
            *chosen = (uint32_t)i + 1;
    }
}

/*
 * Without a size to go by, a function ends where another is entered, or where it stops with no jump
 * that goes further. A number that only looks like a pointer is told by a jump that passes it.
 */
static size_t find_end(const CuImage *image, const Mark *marks, size_t slot) {
    for (int64_t reach = 0;;) {
        CuInstruction last = cu_instruction_at(image, slot);
        if (cu_is_jump(last.opcode, image->version) && (int64_t)slot + 1 + last.offset > reach)
            reach = (int64_t)slot + 1 + last.offset;
        slot += cu_slots_of(last);
        if (slot >= image->slot_count)
            return image->slot_count;
        bool stops = last.opcode == CU_OP_EXIT || last.opcode == CU_OP_JUMP ||
                     (last.opcode == CU_OP_CALL && marks[slot].pointed_at);
        if (marks[slot].called || marks[slot].symbol || (stops && reach < (int64_t)slot))
            return slot;
    }
}

static size_t end_of_symbol(const CuImage *image, const Mark *marks, size_t first, uint64_t size) {
    size_t limit = cu_min(image->slot_count, first + size / CU_SLOT_BYTES);
    size_t end = first + 1;
    while (end < limit && !marks[end].symbol)
        end++;
    return end;
}

/* Leaves out addresses, so that a function keeps its name when others grow and it is moved. */
static CuText name_by_content(CuImage *image, const CuRoutine *routine) {
    uint64_t hash = 0;
    for (size_t slot = routine->first; slot < routine->end;) {
        CuInstruction instruction = cu_instruction_at(image, slot);
        bool moves = instruction.opcode == CU_OP_LOAD_WIDE ||
                     (instruction.opcode == CU_OP_CALL && cu_callee_of(image, slot).slot.known);
        hash = cu_hash((CuText){image->text->loaded + slot * CU_SLOT_BYTES, moves ? 4 : 8}, hash);
        slot += cu_slots_of(instruction);
    }
    return cu_format(&image->arena, "fn_%08" PRIx32, (uint32_t)hash);
}

void cu_find_routines(CuImage *image) {
    const CuSymbols *symbols = image->unstripped ? &image->unstripped->symbols : &image->symbols;
    size_t entry = slot_at(image, cu_loaded_address(image, image->header.e_entry)).value;
    Mark *marks = cu_allocate(image->slot_count + 1, sizeof *marks);
    mark_entries(image, marks);
    mark_symbols(image, symbols, marks);
    for (size_t first = 0; first < image->slot_count;) {
        const CuSymbol *symbol =
            marks[first].symbol ? &symbols->items[marks[first].symbol - 1] : NULL;
        CuRoutine routine = {.first = first, .unnamed = !symbol && first != entry};
        if (symbol && symbol->size)
            routine.end = end_of_symbol(image, marks, first, symbol->size);
        else
            routine.end = find_end(image, marks, first);
        if (symbol)
            routine.name = cu_readable_name(&image->arena, symbol->name);
        else if (routine.unnamed)
            routine.name = name_by_content(image, &routine);
        else
            routine.name = CU_TEXT("entrypoint");
        routine.crate = cu_crate_of(routine.name);
        *CU_APPEND(&image->arena, image->routines) = routine;
        first = routine.end;
    }
    free(marks);
}

static int order_slot_in_routine(const void *key, const void *item) {
    size_t slot = *(const size_t *)key;
    const CuRoutine *routine = item;
    return slot < routine->first ? -1 : slot >= routine->end;
}

const CuRoutine *cu_routine_at(const CuImage *image, size_t slot) {
    return bsearch(&slot, image->routines.items, image->routines.count, sizeof(CuRoutine),
                   order_slot_in_routine);
}
