#include "debug_info.h"

#include "base/number.h"
#include "builds.h"
#include "dwarf_units.h"
#include "line_program.h"

#include <stdlib.h>

/* Real programs nest their scopes less than 100 deep, and name a function two entries away. */
enum { MAX_NESTING = 512, MAX_ORIGINS = 16 };

/* A compilation unit, a function in one, or one inlined copy of a function. */
typedef struct Scope {
    const CuDwarfUnit *unit;
    uint64_t entry;             /* an offset */
    struct Scope *inlined_into; /* NULL for the first two kinds */
    bool is_function;
    CuSourcePlace *place; /* without a file and a line; made when it is first asked for */
} Scope;

struct CuDebugInfo {
    const CuImage *image;
    CuArena arena;
    CuDwarf dwarf;
    CuDwarfUnits units;
    CuLines lines;
    CuAddressRanges ranges; /* of the entry that is being read */
    Scope **innermost;      /* for each slot */
    bool describes_code;
};

/* Makes the scope the innermost of its slots. Those inside it come later, and take theirs back. */
static Scope *claim_slots(CuDebugInfo *info, const CuDwarfEntry *entry, Scope scope) {
    uint64_t text = info->image->text->header.sh_addr;
    Scope *kept = NULL;
    cu_list_ranges(&info->arena, entry, &info->ranges);
    CU_EACH (const CuAddressRange, range, info->ranges) {
        /* The linker moves what it dropped to address 0. */
        if (range->start < text || range->end <= range->start)
            continue;
        if (!kept) {
            kept = CU_NEW(&info->arena, Scope);
            *kept = scope;
            kept->unit = entry->unit;
            kept->entry = entry->offset;
        }
        size_t last = cu_min((range->end - text) / CU_SLOT_BYTES, info->image->slot_count);
        for (size_t slot = (range->start - text) / CU_SLOT_BYTES; slot < last; slot++)
            info->innermost[slot] = kept;
        info->describes_code = true;
    }
    return kept;
}

static void read_scopes(CuDebugInfo *info, const CuDwarfUnit *unit) {
    CuCursor cursor = unit->entries;
    CuDwarfEntry entry;
    if (!cu_take_dwarf_entry(unit, &cursor, &entry) || !claim_slots(info, &entry, (Scope){0}))
        return;
    /* At each depth, the function with code that the entries there are part of. */
    Scope *functions[MAX_NESTING] = {0};
    size_t depth = entry.has_children;
    while (depth && cu_take_dwarf_entry(unit, &cursor, &entry)) {
        Scope *function = depth < MAX_NESTING ? functions[depth] : NULL;
        if (entry.tag == DW_TAG_subprogram)
            function = claim_slots(info, &entry, (Scope){.is_function = true});
        else if (entry.tag == DW_TAG_inlined_subroutine && function)
            function =
                claim_slots(info, &entry, (Scope){.inlined_into = function, .is_function = true});
        if (!entry.tag)
            depth--;
        else if (entry.has_children && ++depth < MAX_NESTING)
            functions[depth] = function;
    }
}

CuDebugInfo *cu_open_debug_info(const CuImage *image, bool *is_corrupt) {
    CuDebugInfo *info = cu_allocate(1, sizeof *info);
    CuArena *arena = &info->arena;
    info->image = image;
    *is_corrupt = !cu_find_dwarf(arena, cu_named_image(image), &info->dwarf) ||
                  (info->dwarf.info.length &&
                   !cu_run_line_programs(arena, &info->dwarf, image->text->header.sh_addr,
                                         image->slot_count, &info->lines));
    if (info->dwarf.info.length && !*is_corrupt) {
        info->innermost = cu_arena_array(arena, image->slot_count, sizeof(Scope *));
        info->units = cu_read_dwarf_units(arena, &info->dwarf);
        CU_EACH (const CuDwarfUnit, unit, info->units)
            read_scopes(info, unit);
    }
    if (info->describes_code)
        return info;
    cu_close_debug_info(info);
    return NULL;
}

void cu_close_debug_info(CuDebugInfo *info) {
    if (!info)
        return;
    cu_arena_free(&info->arena);
    free(info);
}

/* The attribute is an index into the files of its own unit, which after LTO may be another one. */
static CuText file_attribute(CuDebugInfo *info, const CuDwarfEntry *entry, CuAttribute name) {
    const CuDwarfUnit *unit = entry->unit;
    CuCount index = cu_number_attribute(entry, name);
    CuLineTable *table = index.known && unit->line_table.known
                             ? cu_line_table_at(&info->lines, unit->line_table.value)
                             : NULL;
    return table ? cu_line_file(&info->arena, table, index.value, unit->folder) : (CuText){0};
}

/* A relative path starts from the folder of its own unit, which may not be the place's. */
static CuText declared_file(CuDebugInfo *info, const CuDwarfEntry *entry, CuText build_folder) {
    CuText file = file_attribute(info, entry, CU_AT_DECL_FILE);
    CuText folder = entry->unit->folder;
    if (!file.length || cu_starts(file, "/") || !folder.length || cu_equal(folder, build_folder))
        return file;
    return cu_format(&info->arena, "%s/%s", folder.data, file.data);
}

/* What an entry does not say of its function, its origin does. */
static void describe_function(CuDebugInfo *info, CuDwarfEntry *entry, CuSourcePlace *place) {
    CuText symbol = {0};
    CuText name = {0};
    CuCount line = {0};
    size_t origins = 0;
    do {
        symbol = cu_or(symbol, cu_text_attribute(entry, CU_AT_LINKAGE_NAME));
        name = cu_or(name, cu_text_attribute(entry, CU_AT_NAME));
        if (!place->declared_file.length)
            place->declared_file = declared_file(info, entry, place->build_folder);
        line = line.known ? line : cu_number_attribute(entry, CU_AT_DECL_LINE);
    } while (origins++ < MAX_ORIGINS && cu_follow_origin(&info->units, entry));
    place->function =
        cu_readable_name(&info->arena, cu_or(cu_or(symbol, name), CU_TEXT("(unnamed)")));
    place->declared_line = line.value;
}

static const CuSourcePlace *place_of(CuDebugInfo *info, Scope *scope) {
    if (scope->place)
        return scope->place;
    CuSourcePlace *place = scope->place = CU_NEW(&info->arena, CuSourcePlace);
    place->build_folder = scope->unit->folder;
    CuDwarfEntry entry;
    if (!scope->is_function || !cu_dwarf_entry_at(&info->units, scope->entry, &entry))
        return place;
    if (scope->inlined_into) {
        CuSourcePlace *call = CU_NEW(&info->arena, CuSourcePlace);
        *call = *place_of(info, scope->inlined_into);
        call->file = file_attribute(info, &entry, CU_AT_CALL_FILE);
        call->line = cu_number_attribute(&entry, CU_AT_CALL_LINE).value;
        place->caller = call;
    }
    describe_function(info, &entry, place);
    return place;
}

CuSourcePlace cu_source_at(CuDebugInfo *info, size_t slot) {
    Scope *scope = info->innermost[slot];
    if (!scope)
        return (CuSourcePlace){0};
    CuSourcePlace place = *place_of(info, scope);
    CuLineRow row = info->lines.rows[slot];
    if (row.table) {
        place.file = cu_line_file(&info->arena, &info->lines.tables.items[row.table - 1], row.file,
                                  scope->unit->folder);
        place.line = row.line;
    }
    return place;
}
