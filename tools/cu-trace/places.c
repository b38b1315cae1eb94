#include "places.h"

#include "base/number.h"
#include "model/function_costs.h"

#include <sys/stat.h>

enum { MAX_TEXT_BYTES = 200 };

static CuWork work_of(CuText function) {
    if (cu_contains(function, "core::fmt::") || cu_contains(function, "alloc::fmt::"))
        return CU_FORMATTING;
    if (cu_contains(function, "BorshDeserialize") || cu_contains(function, "AccountDeserialize") ||
        cu_contains(function, "bincode::"))
        return CU_DESERIALISING;
    return CU_OTHER_WORK;
}

/* An instruction that was merged from several lines counts for its function's first line. */
static bool add_own_line(CuPlaces *places, CuPlace *place, const CuSourcePlace *source) {
    CuText name = source->line ? source->file : source->declared_file;
    uint64_t line = source->line ? source->line : source->declared_line;
    const CuSourceFile *file = cu_find_own_source(places->own_source, source, name);
    if (!file || !line || line > file->lines.count)
        return false;
    CuText text = file->lines.items[line - 1];
    text.length = cu_min(text.length, MAX_TEXT_BYTES);
    *CU_APPEND(&places->arena, place->own_lines) =
        (CuLineCost){.file = file->shown,
                     .line = line,
                     .function = cu_enclosing_function(source->function),
                     .text = cu_repaired_copy(&places->arena, text)};
    place->is_merged = !source->line;
    places->found_source = true;
    if (file->changed > places->built)
        places->newer_source = file;
    return true;
}

/*
 * Adds the functions from the outermost to this one, and tells whether this one is the project's.
 */
static bool add_functions(CuPlaces *places, CuPlace *place, const CuSourcePlace *source,
                          CuText symbol) {
    bool is_outermost = !source->caller;
    bool caller_is_own = !is_outermost && add_functions(places, place, source->caller, symbol);
    CuSourcePlace named = *source;
    if (is_outermost)
        named.function = symbol;
    bool is_own = add_own_line(places, place, &named);
    if (is_outermost || is_own || caller_is_own) {
        *CU_APPEND(&places->arena, place->names) = named.function;
        place->library = is_own ? (CuText){0} : named.function;
    }
    if (!place->work)
        place->work = work_of(named.function);
    return is_own;
}

static CuPlace *make_place(CuPlaces *places, size_t slot) {
    const CuImage *image = &places->build->image;
    CuPlace *place = CU_NEW(&places->arena, CuPlace);
    CuText symbol = cu_routine_at(image, slot)->name;
    CuSourcePlace source =
        places->debug_info ? cu_source_at(places->debug_info, slot) : (CuSourcePlace){0};
    add_functions(places, place, &source, symbol);
    if (source.line && source.file.length) {
        cu_take(&source.file, "./");
        place->line = (CuLineCost){.file = cu_repaired_copy(&places->arena, source.file),
                                   .line = source.line,
                                   .function = symbol};
    }
    if (cu_instruction_at(image, slot).opcode == CU_OP_CALL &&
        !cu_callee_of(image, slot).slot.known)
        place->syscall = cu_syscall_name(&places->arena, image, slot);
    return place;
}

const CuPlace *cu_place_at(CuPlaces *places, size_t slot) {
    if (!places->by_slot) {
        const CuImage *image = &places->build->image;
        struct stat status;
        places->built =
            stat(cu_named_image(image)->path, &status) == 0 ? status.st_mtime : time(NULL);
        places->debug_info = cu_open_debug_info(image, &places->is_corrupt);
        places->by_slot =
            (CuPlace **)cu_arena_array(&places->arena, image->slot_count, sizeof(CuPlace *));
    }
    if (!places->by_slot[slot])
        places->by_slot[slot] = make_place(places, slot);
    return places->by_slot[slot];
}

void cu_free_places(CuPlaces *places) {
    cu_close_debug_info(places->debug_info);
    cu_arena_free(&places->arena);
}
