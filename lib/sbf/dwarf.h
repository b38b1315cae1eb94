/*
 * What the sections of DWARF 2 to 5 share: their lengths, and the forms of their values. We read
 * them ourselves since libdw is for Linux alone, and libdwarf is slower and has another interface
 * in Debian 12 than in Homebrew.
 */
#ifndef CU_DWARF_H
#define CU_DWARF_H

#include "cursor.h"
#include "image.h"

/* A section that the file lacks is empty. */
typedef struct CuDwarf {
    CuText info, abbrev, line, str, line_str, str_offsets, addr, ranges, rnglists;
} CuDwarf;

/* How one unit or line table writes its values. */
typedef struct CuDwarfEncoding {
    uint64_t version;
    size_t offset_bytes;
    size_t address_bytes;
} CuDwarfEncoding;

/* The specification's classes of forms, told apart as far as their readers differ. */
typedef enum CuDwarfClass {
    CU_DWARF_ABSENT, /* or of no use to us */
    CU_DWARF_NUMBER,
    CU_DWARF_ADDRESS,
    CU_DWARF_ADDRESS_INDEX,
    CU_DWARF_STRING,
    CU_DWARF_STRING_INDEX,
    CU_DWARF_UNIT_OFFSET,
    CU_DWARF_INFO_OFFSET,
    CU_DWARF_RANGES_INDEX,
} CuDwarfClass;

typedef struct CuDwarfValue {
    CuDwarfClass class;
    uint64_t number;
    const char *string; /* NULL when its offset is out of range */
} CuDwarfValue;

/* The one form whose value is in the abbreviation. */
enum { DW_FORM_implicit_const = 0x21 };

/* False when a compressed section does not inflate. */
bool cu_find_dwarf(CuArena *arena, const CuImage *image, CuDwarf *dwarf);

/* Takes a unit or a line table, and returns what follows its length and its version. */
CuCursor cu_take_dwarf_unit(CuCursor *section, CuDwarfEncoding *encoding);

/* A form that is unknown fails the cursor, since its size is unknown too. */
CuDwarfValue cu_take_dwarf_value(const CuDwarf *dwarf, const CuDwarfEncoding *encoding,
                                 CuCursor *cursor, uint64_t form);

/* `strings` is `str` or `line_str`. NULL when the offset is out of range. */
static inline const char *cu_dwarf_string(CuText strings, uint64_t offset) {
    return offset < strings.length ? strings.data + offset : NULL;
}

#endif
