#include "debug_info.h"

#include "base/number.h"
#include "builds.h"
#include "line_program.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

/* Real programs nest their scopes less than 100 deep. */
enum { MAX_NESTING = 512 };

typedef struct Unit {
    Dwarf_Die die;
    CuText folder;
} Unit;

/* A compilation unit, a function in one, or one inlined copy of a function. */
typedef struct Scope {
    Unit *unit;
    Dwarf_Die die;
    struct Scope *inlined_into; /* NULL for the first two kinds */
    bool is_function;
    CuSourceFrame *frame; /* without a file and a line; made when it is first asked for */
} Scope;

struct CuDebugInfo {
    const CuImage *image;
    Dwarf *dwarf;
    CuArena arena;
    Scope **innermost; /* for each slot */
    bool describes_code;
};

/* Makes the scope the innermost of its slots. Those inside it come later, and take theirs back. */
static Scope *claim_slots(CuDebugInfo *info, Scope scope) {
    uint64_t text = info->image->text->header.sh_addr;
    Scope *kept = NULL;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&scope.die, next, &base, &start, &end)) > 0;) {
        /* The linker moves what it dropped to address 0. */
        if (start < text || end <= start)
            continue;
        if (!kept) {
            kept = CU_NEW(&info->arena, Scope);
            *kept = scope;
        }
        size_t last = cu_min((end - text) / CU_SLOT_BYTES, info->image->slot_count);
        for (size_t slot = (start - text) / CU_SLOT_BYTES; slot < last; slot++)
            info->innermost[slot] = kept;
        info->describes_code = true;
    }
    return kept;
}

static void read_children(CuDebugInfo *info, Unit *unit, Dwarf_Die *parent, Scope *function,
                          size_t depth) {
    Dwarf_Die die;
    if (depth == MAX_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram || (tag == DW_TAG_inlined_subroutine && function)) {
            Scope scope = {.unit = unit, .die = die, .is_function = true};
            scope.inlined_into = tag == DW_TAG_inlined_subroutine ? function : NULL;
            Scope *inner = claim_slots(info, scope);
            if (inner)
                read_children(info, unit, &die, inner, depth + 1);
        } else {
            read_children(info, unit, &die, function, depth + 1);
        }
    } while (dwarf_siblingof(&die, &die) == 0);
}

static CuText text_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return cu_text(dwarf_formstring(dwarf_attr_integrate(die, name, &attribute)));
}

static CuCount number_in(Dwarf_Attribute *attribute) {
    Dwarf_Word number = 0;
    return dwarf_formudata(attribute, &number) == 0 ? cu_count(number) : (CuCount){0};
}

/* clang writes no .debug_aranges, which is all that libdw's own search by address reads. */
static void read_units(CuDebugInfo *info) {
    Dwarf_Die die;
    for (Dwarf_CU *at = NULL; !dwarf_get_units(info->dwarf, at, &at, NULL, NULL, &die, NULL);) {
        Unit *unit = CU_NEW(&info->arena, Unit);
        *unit = (Unit){die, text_attribute(&die, DW_AT_comp_dir)};
        if (claim_slots(info, (Scope){.unit = unit, .die = die}))
            read_children(info, unit, &die, NULL, 0);
    }
}

/* libdw has inflated the section by now, and reads these very bytes when it is asked for a line. */
static bool prepare_lines(const CuImage *image) {
    const CuImage *named = cu_named_image(image);
    const GElf_Shdr *text = &image->text->header;
    for (size_t i = 0; i < named->sections.count; i++) {
        Elf_Data *table = cu_is(named->sections.items[i].name, ".debug_line")
                              ? elf_getdata(elf_getscn(named->elf, i), NULL)
                              : NULL;
        if (table && table->d_buf)
            return cu_move_dropped_sequences(table->d_buf, table->d_size, text->sh_addr,
                                             text->sh_addr + text->sh_size);
    }
    return true;
}

CuDebugInfo *cu_open_debug_info(const CuImage *image, bool *is_corrupt) {
    CuDebugInfo *info = cu_allocate(1, sizeof *info);
    info->image = image;
    info->dwarf = dwarf_begin_elf(cu_named_image(image)->elf, DWARF_C_READ, NULL);
    *is_corrupt = info->dwarf && !prepare_lines(image);
    if (info->dwarf && !*is_corrupt) {
        info->innermost = cu_arena_array(&info->arena, image->slot_count, sizeof(Scope *));
        read_units(info);
    }
    if (info->describes_code)
        return info;
    cu_close_debug_info(info);
    return NULL;
}

void cu_close_debug_info(CuDebugInfo *info) {
    if (!info)
        return;
    dwarf_end(info->dwarf);
    cu_arena_free(&info->arena);
    free(info);
}

/* The attribute is an index into the files of its own unit, which after LTO may be another one. */
static CuText file_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    CuCount index = number_in(dwarf_attr_integrate(die, name, &attribute));
    Dwarf_Die unit;
    Dwarf_Files *files = NULL;
    size_t count = 0;
    if (!index.known || !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, &count) != 0 || index.value >= count)
        return (CuText){0};
    return cu_text(dwarf_filesrc(files, index.value, NULL, NULL));
}

static uint64_t line_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return number_in(dwarf_attr_integrate(die, name, &attribute)).value;
}

static const CuSourceFrame *frame_of(CuDebugInfo *info, Scope *scope) {
    if (scope->frame)
        return scope->frame;
    CuSourceFrame *frame = scope->frame = CU_NEW(&info->arena, CuSourceFrame);
    Dwarf_Die *die = &scope->die;
    frame->build_folder = scope->unit->folder;
    if (!scope->is_function)
        return frame;
    CuText symbol = cu_or(text_attribute(die, DW_AT_linkage_name), text_attribute(die, DW_AT_name));
    frame->function = cu_readable_name(&info->arena, cu_or(symbol, CU_TEXT("(unnamed)")));
    frame->declared_file = file_attribute(die, DW_AT_decl_file);
    frame->declared_line = line_attribute(die, DW_AT_decl_line);
    if (scope->inlined_into) {
        CuSourceFrame *call = CU_NEW(&info->arena, CuSourceFrame);
        *call = *frame_of(info, scope->inlined_into);
        call->file = file_attribute(die, DW_AT_call_file);
        call->line = line_attribute(die, DW_AT_call_line);
        frame->caller = call;
    }
    return frame;
}

CuSourceFrame cu_source_at(CuDebugInfo *info, size_t slot) {
    Scope *scope = info->innermost[slot];
    if (!scope)
        return (CuSourceFrame){0};
    CuSourceFrame frame = *frame_of(info, scope);
    uint64_t address = info->image->text->header.sh_addr + slot * CU_SLOT_BYTES;
    Dwarf_Line *row = dwarf_getsrc_die(&scope->unit->die, address);
    int line = 0;
    if (row && dwarf_lineno(row, &line) == 0 && line >= 0) {
        frame.file = cu_text(dwarf_linesrc(row, NULL, NULL));
        frame.line = (uint64_t)line;
    }
    return frame;
}
