#include "lines.h"

#include "base/number.h"
#include "sbf/builds.h"

#include <elfutils/libdw.h>
#include <stdlib.h>

enum { KEPT_LINES = 20 };

/* The addresses of one compilation unit's code. */
typedef struct Range {
    uint64_t start;
    uint64_t end;
    Dwarf_Die unit;
} Range;

struct CuLineTable {
    const CuImage *image;
    Dwarf *dwarf;
    CuArena arena;
    CU_LIST(Range) ranges;
};

static int by_start(const void *a, const void *b) {
    return cu_order(((const Range *)a)->start, ((const Range *)b)->start);
}

/* clang writes no .debug_aranges, which is all that libdw's own search by address reads. */
static void read_ranges(CuLineTable *table) {
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL; !dwarf_get_units(table->dwarf, at, &at, NULL, NULL, &unit, NULL);) {
        Dwarf_Addr base = 0;
        Range range = {.unit = unit};
        for (ptrdiff_t next = 0;
             (next = dwarf_ranges(&unit, next, &base, &range.start, &range.end)) > 0;)
            /* The linker moves what it dropped to address 0. */
            if (range.start >= table->image->text->header.sh_addr && range.start < range.end)
                *CU_APPEND(&table->arena, table->ranges) = range;
    }
    CU_SORT(table->ranges, by_start);
}

CuLineTable *cu_open_lines(const CuImage *image) {
    const CuImage *source = image->unstripped ? image->unstripped : image;
    CuLineTable *table = cu_allocate(1, sizeof *table);
    table->image = image;
    table->dwarf = dwarf_begin_elf(source->elf, DWARF_C_READ, NULL);
    if (table->dwarf)
        read_ranges(table);
    if (table->ranges.count)
        return table;
    cu_close_lines(table);
    return NULL;
}

void cu_close_lines(CuLineTable *table) {
    if (!table)
        return;
    dwarf_end(table->dwarf);
    cu_arena_free(&table->arena);
    free(table);
}

static int order_address_in_range(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const Range *range = item;
    return address < range->start ? -1 : address >= range->end;
}

/* The line is 0 for code that has none. */
static CuLineCost line_at(CuLineTable *table, size_t slot) {
    uint64_t address = table->image->text->header.sh_addr + slot * CU_SLOT_BYTES;
    Range *range = bsearch(&address, table->ranges.items, table->ranges.count, sizeof(Range),
                           order_address_in_range);
    Dwarf_Line *row = range ? dwarf_getsrc_die(&range->unit, address) : NULL;
    const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int line = 0;
    if (!file || dwarf_lineno(row, &line) || line < 0)
        return (CuLineCost){0};
    CuLineCost cost = {.file = cu_text(file),
                       .line = (uint64_t)line,
                       .function = cu_routine_at(table->image, slot)->name};
    cu_take(&cost.file, "./");
    return cost;
}

static int by_place(const void *a, const void *b) {
    const CuLineCost *left = a;
    const CuLineCost *right = b;
    int order = cu_compare(left->file, right->file);
    order = order ? order : cu_order(left->line, right->line);
    return order ? order : cu_compare(left->function, right->function);
}

static int dearest_first(const void *a, const void *b) {
    int order = cu_order(((const CuLineCost *)b)->units, ((const CuLineCost *)a)->units);
    return order ? order : by_place(a, b);
}

CuLineCosts cu_dearest_lines(CuArena *arena, CuLineTable *table, const uint64_t *slot_units) {
    CuArena scratch = {0};
    CuLineCosts all = {0};
    for (size_t slot = 0; slot < table->image->slot_count; slot++) {
        CuLineCost cost = slot_units[slot] ? line_at(table, slot) : (CuLineCost){0};
        cost.units = slot_units[slot];
        if (cost.line && all.count && !by_place(&all.items[all.count - 1], &cost))
            all.items[all.count - 1].units += cost.units;
        else if (cost.line)
            *CU_APPEND(&scratch, all) = cost;
    }
    CU_SORT(all, by_place);
    for (size_t i = all.count; i-- > 1;)
        if (!by_place(&all.items[i - 1], &all.items[i])) {
            all.items[i - 1].units += all.items[i].units;
            all.items[i].units = 0;
        }
    CU_SORT(all, dearest_first);
    CuLineCosts kept = {0};
    CU_EACH (CuLineCost, cost, all)
        if (cost->units && kept.count < KEPT_LINES) {
            cost->file = cu_repaired_path(arena, cost->file);
            *CU_APPEND(arena, kept) = *cost;
        }
    cu_arena_free(&scratch);
    return kept;
}
