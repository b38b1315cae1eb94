/* The units of .debug_info and their entries, with the attributes that place code in its source. */
#ifndef CU_DWARF_UNITS_H
#define CU_DWARF_UNITS_H

#include "dwarf.h"

enum { DW_TAG_inlined_subroutine = 0x1d, DW_TAG_subprogram = 0x2e };

typedef enum CuAttribute {
    CU_AT_OTHER,
    CU_AT_NAME,
    CU_AT_LINKAGE_NAME,
    CU_AT_LOW_PC,
    CU_AT_HIGH_PC,
    CU_AT_RANGES,
    CU_AT_ABSTRACT_ORIGIN,
    CU_AT_SPECIFICATION,
    CU_AT_DECL_FILE,
    CU_AT_DECL_LINE,
    CU_AT_CALL_FILE,
    CU_AT_CALL_LINE,
    CU_AT_COMP_DIR,
    CU_AT_STMT_LIST,
    CU_AT_STR_OFFSETS_BASE,
    CU_AT_ADDR_BASE,
    CU_AT_RNGLISTS_BASE,
    CU_AT_COUNT,
} CuAttribute;

typedef struct CuAbbreviations CuAbbreviations;

typedef struct CuDwarfUnit {
    const CuDwarf *dwarf;
    CuDwarfEncoding encoding;
    uint64_t offset;  /* of its header */
    CuCursor entries; /* from its own, which is the first */
    const CuAbbreviations *abbreviations;
    CuText folder;
    CuCount line_table; /* an offset */
    uint64_t base_address, str_offsets_base, addr_base, rnglists_base;
} CuDwarfUnit;

typedef CU_LIST(CuDwarfUnit) CuDwarfUnits;

typedef struct CuDwarfEntry {
    const CuDwarfUnit *unit;
    uint64_t offset;
    uint64_t tag; /* 0 ends a list of children */
    bool has_children;
    uint32_t present; /* a bit for each of `values` that is set */
    CuDwarfValue values[CU_AT_COUNT];
} CuDwarfEntry;

typedef struct CuAddressRange {
    uint64_t start;
    uint64_t end;
} CuAddressRange;

typedef CU_LIST(CuAddressRange) CuAddressRanges;

/* In order, without those whose header or first entry is damaged. */
CuDwarfUnits cu_read_dwarf_units(CuArena *arena, const CuDwarf *dwarf);

/* `cursor` began as a copy of the unit's `entries`. False at their end, and on damage. */
bool cu_take_dwarf_entry(const CuDwarfUnit *unit, CuCursor *cursor, CuDwarfEntry *entry);
bool cu_dwarf_entry_at(const CuDwarfUnits *units, uint64_t offset, CuDwarfEntry *entry);

/* Replaces an inlined copy by its function, or a definition by its declaration. */
bool cu_follow_origin(const CuDwarfUnits *units, CuDwarfEntry *entry);

/* Absent when the entry has no such attribute, or has it in a form of another class. */
CuText cu_text_attribute(const CuDwarfEntry *entry, CuAttribute name);
CuCount cu_number_attribute(const CuDwarfEntry *entry, CuAttribute name);

/* Replaces the list's items by the addresses of the entry's code. */
void cu_list_ranges(CuArena *arena, const CuDwarfEntry *entry, CuAddressRanges *ranges);

#endif
