#include "dwarf_units.h"

#include "base/number.h"

#include <stdlib.h>

enum { DW_UT_compile = 1, DW_UT_partial = 3, DW_UT_skeleton = 4 };

/* Real entries have fewer than 20. Some forms take no bytes, so the file's size is no bound. */
enum { MAX_ATTRIBUTES = 256 };

typedef struct Attribute {
    CuAttribute name;
    uint64_t form;
    uint64_t constant;
} Attribute;

typedef struct Abbreviation {
    uint64_t code;
    uint64_t tag;
    bool has_children;
    CU_LIST(Attribute) attributes;
} Abbreviation;

struct CuAbbreviations {
    uint64_t offset;
    CU_LIST(Abbreviation) by_code;
};

/* DWARF 5, table 7.5. */
static CuAttribute attribute_of(uint64_t code) {
    enum { DW_AT_MIPS_linkage_name = 0x2007 }; /* what LLVM writes before DWARF 4 */
    static const CuAttribute names[] = {
        [0x03] = CU_AT_NAME,          [0x10] = CU_AT_STMT_LIST,
        [0x11] = CU_AT_LOW_PC,        [0x12] = CU_AT_HIGH_PC,
        [0x1b] = CU_AT_COMP_DIR,      [0x31] = CU_AT_ABSTRACT_ORIGIN,
        [0x3a] = CU_AT_DECL_FILE,     [0x3b] = CU_AT_DECL_LINE,
        [0x47] = CU_AT_SPECIFICATION, [0x55] = CU_AT_RANGES,
        [0x58] = CU_AT_CALL_FILE,     [0x59] = CU_AT_CALL_LINE,
        [0x6e] = CU_AT_LINKAGE_NAME,  [0x72] = CU_AT_STR_OFFSETS_BASE,
        [0x73] = CU_AT_ADDR_BASE,     [0x74] = CU_AT_RNGLISTS_BASE,
    };
    if (code == DW_AT_MIPS_linkage_name)
        return CU_AT_LINKAGE_NAME;
    return code < CU_LENGTH(names) ? names[code] : CU_AT_OTHER;
}

static Abbreviation take_abbreviation(CuArena *arena, CuCursor *cursor, uint64_t code) {
    Abbreviation abbreviation = {.code = code, .tag = cu_take_uleb(cursor)};
    abbreviation.has_children = cu_take_number(cursor, 1);
    while (abbreviation.attributes.count < MAX_ATTRIBUTES) {
        Attribute attribute = {.name = attribute_of(cu_take_uleb(cursor))};
        attribute.form = cu_take_uleb(cursor);
        if (!attribute.form)
            return abbreviation;
        if (attribute.form == DW_FORM_implicit_const)
            attribute.constant = cu_take_leb128(cursor, true);
        *CU_APPEND(arena, abbreviation.attributes) = attribute;
    }
    cu_fail_cursor(cursor);
    return abbreviation;
}

/* For anything that starts with its code or its offset. */
static int by_first_member(const void *a, const void *b) {
    return cu_order(*(const uint64_t *)a, *(const uint64_t *)b);
}

typedef CU_LIST(CuAbbreviations) Tables;

/* The tables lie end to end, and units may share one. */
static Tables read_abbreviations(CuArena *arena, CuText section) {
    Tables tables = {0};
    for (CuCursor cursor = cu_cursor_at(section, 0); cursor.at < cursor.end;) {
        CuAbbreviations table = {.offset = (uint64_t)(cursor.at - section.data)};
        for (uint64_t code; (code = cu_take_uleb(&cursor));)
            *CU_APPEND(arena, table.by_code) = take_abbreviation(arena, &cursor, code);
        if (!table.by_code.count || cursor.failed)
            continue;
        qsort(table.by_code.items, table.by_code.count, sizeof(Abbreviation), by_first_member);
        *CU_APPEND(arena, tables) = table;
    }
    return tables;
}

static const Abbreviation *find_abbreviation(const CuAbbreviations *table, uint64_t code) {
    const Abbreviation *items = table->by_code.items;
    /* Compilers count them from 1. */
    if (code - 1 < table->by_code.count && items[code - 1].code == code)
        return &items[code - 1];
    return bsearch(&code, items, table->by_code.count, sizeof *items, by_first_member);
}

bool cu_take_dwarf_entry(const CuDwarfUnit *unit, CuCursor *cursor, CuDwarfEntry *entry) {
    entry->unit = unit;
    entry->offset = (uint64_t)(cursor->at - unit->dwarf->info.data);
    entry->tag = entry->present = entry->has_children = 0;
    uint64_t code = cu_take_uleb(cursor);
    if (!code)
        return !cursor->failed;
    const Abbreviation *abbreviation = find_abbreviation(unit->abbreviations, code);
    if (!abbreviation)
        return false;
    entry->tag = abbreviation->tag;
    entry->has_children = abbreviation->has_children;
    CU_EACH (const Attribute, attribute, abbreviation->attributes) {
        CuDwarfValue *value = &entry->values[attribute->name];
        *value = cu_take_dwarf_value(unit->dwarf, &unit->encoding, cursor, attribute->form);
        value->number += attribute->constant;
        entry->present |= 1u << attribute->name;
    }
    return !cursor->failed;
}

static CuDwarfValue value_of(const CuDwarfEntry *entry, CuAttribute name) {
    return entry->present >> name & 1 ? entry->values[name] : (CuDwarfValue){0};
}

static CuCount number_in_table(CuText section, uint64_t base, uint64_t index, size_t bytes) {
    CuCursor cursor = cu_cursor_at(section, cu_add(base, cu_multiply(index, bytes)));
    uint64_t number = cu_take_number(&cursor, bytes);
    return (CuCount){number, !cursor.failed};
}

CuText cu_text_attribute(const CuDwarfEntry *entry, CuAttribute name) {
    const CuDwarfUnit *unit = entry->unit;
    CuDwarfValue value = value_of(entry, name);
    if (value.class != CU_DWARF_STRING_INDEX)
        return cu_text(value.string);
    CuCount offset = number_in_table(unit->dwarf->str_offsets, unit->str_offsets_base, value.number,
                                     unit->encoding.offset_bytes);
    return cu_text(offset.known ? cu_dwarf_string(unit->dwarf->str, offset.value) : NULL);
}

CuCount cu_number_attribute(const CuDwarfEntry *entry, CuAttribute name) {
    CuDwarfValue value = value_of(entry, name);
    return value.class == CU_DWARF_NUMBER ? cu_count(value.number) : (CuCount){0};
}

static CuCount indexed_address(const CuDwarfUnit *unit, uint64_t index) {
    return number_in_table(unit->dwarf->addr, unit->addr_base, index, unit->encoding.address_bytes);
}

static CuCount address_attribute(const CuDwarfEntry *entry, CuAttribute name) {
    CuDwarfValue value = value_of(entry, name);
    if (value.class == CU_DWARF_ADDRESS_INDEX)
        return indexed_address(entry->unit, value.number);
    return value.class == CU_DWARF_ADDRESS ? cu_count(value.number) : (CuCount){0};
}

static bool read_unit_header(CuDwarfUnit *unit, const Tables *tables) {
    CuCursor *cursor = &unit->entries;
    CuDwarfEncoding *encoding = &unit->encoding;
    uint64_t type = DW_UT_compile;
    if (encoding->version >= 5) {
        type = cu_take_number(cursor, 1);
        encoding->address_bytes = cu_take_number(cursor, 1);
    }
    uint64_t offset = cu_take_number(cursor, encoding->offset_bytes);
    if (encoding->version < 5)
        encoding->address_bytes = cu_take_number(cursor, 1);
    if (type == DW_UT_skeleton)
        cu_take_bytes(cursor, sizeof(uint64_t)); /* the id of its .dwo file */
    if (tables->count)
        unit->abbreviations =
            bsearch(&offset, tables->items, tables->count, sizeof *tables->items, by_first_member);
    return unit->abbreviations && (encoding->address_bytes == 4 || encoding->address_bytes == 8) &&
           (type == DW_UT_compile || type == DW_UT_partial || type == DW_UT_skeleton);
}

static bool read_unit_entry(CuDwarfUnit *unit) {
    CuCursor cursor = unit->entries;
    CuDwarfEntry entry;
    if (!cu_take_dwarf_entry(unit, &cursor, &entry))
        return false;
    unit->str_offsets_base = cu_number_attribute(&entry, CU_AT_STR_OFFSETS_BASE).value;
    unit->addr_base = cu_number_attribute(&entry, CU_AT_ADDR_BASE).value;
    unit->rnglists_base = cu_number_attribute(&entry, CU_AT_RNGLISTS_BASE).value;
    unit->base_address = address_attribute(&entry, CU_AT_LOW_PC).value;
    unit->folder = cu_text_attribute(&entry, CU_AT_COMP_DIR);
    unit->line_table = cu_number_attribute(&entry, CU_AT_STMT_LIST);
    return true;
}

CuDwarfUnits cu_read_dwarf_units(CuArena *arena, const CuDwarf *dwarf) {
    Tables tables = read_abbreviations(arena, dwarf->abbrev);
    CuDwarfUnits units = {0};
    for (CuCursor section = cu_cursor_at(dwarf->info, 0); section.at < section.end;) {
        CuDwarfUnit unit = {.dwarf = dwarf, .offset = (uint64_t)(section.at - dwarf->info.data)};
        unit.entries = cu_take_dwarf_unit(&section, &unit.encoding);
        if (read_unit_header(&unit, &tables) && read_unit_entry(&unit))
            *CU_APPEND(arena, units) = unit;
    }
    return units;
}

static int by_containing_unit(const void *offset, const void *item) {
    const CuDwarfUnit *unit = item;
    const char *section = unit->dwarf->info.data;
    if (*(const uint64_t *)offset < (uint64_t)(unit->entries.at - section))
        return -1;
    return *(const uint64_t *)offset >= (uint64_t)(unit->entries.end - section);
}

bool cu_dwarf_entry_at(const CuDwarfUnits *units, uint64_t offset, CuDwarfEntry *entry) {
    const CuDwarfUnit *unit =
        bsearch(&offset, units->items, units->count, sizeof *unit, by_containing_unit);
    if (!unit)
        return false;
    CuCursor cursor = {.at = unit->dwarf->info.data + offset, .end = unit->entries.end};
    return cu_take_dwarf_entry(unit, &cursor, entry);
}

bool cu_follow_origin(const CuDwarfUnits *units, CuDwarfEntry *entry) {
    CuDwarfValue origin = value_of(entry, CU_AT_ABSTRACT_ORIGIN);
    if (!origin.class)
        origin = value_of(entry, CU_AT_SPECIFICATION);
    if (origin.class == CU_DWARF_UNIT_OFFSET)
        return cu_dwarf_entry_at(units, cu_add(entry->unit->offset, origin.number), entry);
    return origin.class == CU_DWARF_INFO_OFFSET && cu_dwarf_entry_at(units, origin.number, entry);
}

/* .debug_ranges, before DWARF 5. */
static void read_range_pairs(CuArena *arena, const CuDwarfUnit *unit, uint64_t offset,
                             CuAddressRanges *ranges) {
    CuCursor cursor = cu_cursor_at(unit->dwarf->ranges, offset);
    size_t bytes = unit->encoding.address_bytes;
    for (uint64_t base = unit->base_address;;) {
        uint64_t start = cu_take_number(&cursor, bytes);
        uint64_t end = cu_take_number(&cursor, bytes);
        if (cursor.failed || (!start && !end))
            return;
        if (start == (bytes == 4 ? UINT32_MAX : UINT64_MAX))
            base = end;
        else
            *CU_APPEND(arena, *ranges) = (CuAddressRange){cu_add(base, start), cu_add(base, end)};
    }
}

enum {
    DW_RLE_base_addressx = 1,
    DW_RLE_startx_endx,
    DW_RLE_startx_length,
    DW_RLE_offset_pair,
    DW_RLE_base_address,
    DW_RLE_start_end,
    DW_RLE_start_length,
};

static uint64_t take_range_address(const CuDwarfUnit *unit, CuCursor *cursor, uint64_t kind,
                                   uint64_t base) {
    if (kind < DW_RLE_offset_pair)
        return indexed_address(unit, cu_take_uleb(cursor)).value;
    if (kind == DW_RLE_offset_pair)
        return cu_add(base, cu_take_uleb(cursor));
    return cu_take_number(cursor, unit->encoding.address_bytes);
}

/* .debug_rnglists. */
static void read_range_list(CuArena *arena, const CuDwarfUnit *unit, uint64_t offset,
                            CuAddressRanges *ranges) {
    CuCursor cursor = cu_cursor_at(unit->dwarf->rnglists, offset);
    uint64_t base = unit->base_address;
    for (uint64_t kind; (kind = cu_take_number(&cursor, 1)) && kind <= DW_RLE_start_length;) {
        uint64_t start = take_range_address(unit, &cursor, kind, base);
        if (kind == DW_RLE_base_addressx || kind == DW_RLE_base_address) {
            base = start;
            continue;
        }
        uint64_t end = kind == DW_RLE_startx_length || kind == DW_RLE_start_length
                           ? cu_add(start, cu_take_uleb(&cursor))
                           : take_range_address(unit, &cursor, kind, base);
        if (!cursor.failed)
            *CU_APPEND(arena, *ranges) = (CuAddressRange){start, end};
    }
}

void cu_list_ranges(CuArena *arena, const CuDwarfEntry *entry, CuAddressRanges *ranges) {
    const CuDwarfUnit *unit = entry->unit;
    ranges->count = 0;
    CuCount start = address_attribute(entry, CU_AT_LOW_PC);
    CuCount length = cu_number_attribute(entry, CU_AT_HIGH_PC);
    CuCount end = length.known ? cu_count(cu_add(start.value, length.value))
                               : address_attribute(entry, CU_AT_HIGH_PC);
    CuDwarfValue list = value_of(entry, CU_AT_RANGES);
    if (start.known && end.known) {
        *CU_APPEND(arena, *ranges) = (CuAddressRange){start.value, end.value};
    } else if (list.class == CU_DWARF_RANGES_INDEX) {
        CuCount offset = number_in_table(unit->dwarf->rnglists, unit->rnglists_base, list.number,
                                         unit->encoding.offset_bytes);
        if (offset.known)
            read_range_list(arena, unit, cu_add(unit->rnglists_base, offset.value), ranges);
    } else if (list.class == CU_DWARF_NUMBER) {
        (unit->encoding.version >= 5 ? read_range_list : read_range_pairs)(arena, unit, list.number,
                                                                           ranges);
    }
}
