#include "dwarf.h"

#include <zlib.h>

/* Deflate cannot do better, so a larger claim is damage, and gets no memory. */
enum { BEST_DEFLATE_RATIO = 1032 };

static bool inflate_section(CuArena *arena, CuText *bytes) {
    Elf64_Chdr header;
    if (!cu_read_entry(*bytes, 0, &header, sizeof header) || header.ch_type != ELFCOMPRESS_ZLIB ||
        header.ch_size > CU_MAX_ELF_BYTES || header.ch_size / BEST_DEFLATE_RATIO > bytes->length)
        return false;
    CuText packed = cu_span(bytes->data + sizeof header, cu_end(*bytes));
    uLongf size = header.ch_size;
    char *plain = cu_arena_bytes(arena, size);
    int result = uncompress((Bytef *)plain, &size, (const Bytef *)packed.data, packed.length);
    *bytes = (CuText){plain, size};
    return result == Z_OK;
}

static bool find_section(CuArena *arena, const CuImage *image, const char *name, CuText *bytes) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const CuSection *section = &image->sections.items[i];
        if (section->size && cu_is(section->name, name)) {
            *bytes = cu_section_bytes(image, i);
            return !(section->header.sh_flags & SHF_COMPRESSED) || inflate_section(arena, bytes);
        }
    }
    return true;
}

/* Cuts off a last string that has no NUL, so that any offset in range starts a whole string. */
static bool find_strings(CuArena *arena, const CuImage *image, const char *name, CuText *bytes) {
    if (!find_section(arena, image, name, bytes))
        return false;
    while (bytes->length && bytes->data[bytes->length - 1])
        bytes->length--;
    return true;
}

bool cu_find_dwarf(CuArena *arena, const CuImage *image, CuDwarf *dwarf) {
    *dwarf = (CuDwarf){0};
    return find_section(arena, image, ".debug_info", &dwarf->info) &&
           find_section(arena, image, ".debug_abbrev", &dwarf->abbrev) &&
           find_section(arena, image, ".debug_line", &dwarf->line) &&
           find_strings(arena, image, ".debug_str", &dwarf->str) &&
           find_strings(arena, image, ".debug_line_str", &dwarf->line_str) &&
           find_section(arena, image, ".debug_str_offsets", &dwarf->str_offsets) &&
           find_section(arena, image, ".debug_addr", &dwarf->addr) &&
           find_section(arena, image, ".debug_ranges", &dwarf->ranges) &&
           find_section(arena, image, ".debug_rnglists", &dwarf->rnglists);
}

CuCursor cu_take_dwarf_unit(CuCursor *section, CuDwarfEncoding *encoding) {
    uint64_t length = cu_take_number(section, 4);
    *encoding = (CuDwarfEncoding){.offset_bytes = length == UINT32_MAX ? 8 : 4};
    if (length == UINT32_MAX)
        length = cu_take_number(section, 8);
    CuCursor unit = cu_take_part(section, length);
    encoding->version = cu_take_number(&unit, 2);
    if (encoding->version < 2 || encoding->version > 5)
        cu_fail_cursor(&unit);
    return unit;
}

typedef enum Layout {
    UNKNOWN,
    FIXED,
    ULEB,
    SLEB,
    ADDRESS,
    OFFSET,
    REF_ADDR,
    STRING,
    STR_OFFSET,
    LINE_STR_OFFSET,
    BLOCK, /* after a length of `bytes` bytes, or in LEB128 if that is 0 */
} Layout;

typedef struct Form {
    Layout layout;
    unsigned bytes;
    CuDwarfClass class;
} Form;

enum { DW_FORM_indirect = 0x16 };

/* DWARF 5, table 7.6. */
static const Form forms[] = {
    [0x01] = {ADDRESS, 0, CU_DWARF_ADDRESS},        /* addr */
    [0x03] = {BLOCK, 2, CU_DWARF_ABSENT},           /* block2 */
    [0x04] = {BLOCK, 4, CU_DWARF_ABSENT},           /* block4 */
    [0x05] = {FIXED, 2, CU_DWARF_NUMBER},           /* data2 */
    [0x06] = {FIXED, 4, CU_DWARF_NUMBER},           /* data4 */
    [0x07] = {FIXED, 8, CU_DWARF_NUMBER},           /* data8 */
    [0x08] = {STRING, 0, CU_DWARF_STRING},          /* string */
    [0x09] = {BLOCK, 0, CU_DWARF_ABSENT},           /* block */
    [0x0a] = {BLOCK, 1, CU_DWARF_ABSENT},           /* block1 */
    [0x0b] = {FIXED, 1, CU_DWARF_NUMBER},           /* data1 */
    [0x0c] = {FIXED, 1, CU_DWARF_ABSENT},           /* flag */
    [0x0d] = {SLEB, 0, CU_DWARF_NUMBER},            /* sdata */
    [0x0e] = {STR_OFFSET, 0, CU_DWARF_STRING},      /* strp */
    [0x0f] = {ULEB, 0, CU_DWARF_NUMBER},            /* udata */
    [0x10] = {REF_ADDR, 0, CU_DWARF_INFO_OFFSET},   /* ref_addr */
    [0x11] = {FIXED, 1, CU_DWARF_UNIT_OFFSET},      /* ref1 */
    [0x12] = {FIXED, 2, CU_DWARF_UNIT_OFFSET},      /* ref2 */
    [0x13] = {FIXED, 4, CU_DWARF_UNIT_OFFSET},      /* ref4 */
    [0x14] = {FIXED, 8, CU_DWARF_UNIT_OFFSET},      /* ref8 */
    [0x15] = {ULEB, 0, CU_DWARF_UNIT_OFFSET},       /* ref_udata */
    [0x17] = {OFFSET, 0, CU_DWARF_NUMBER},          /* sec_offset */
    [0x18] = {BLOCK, 0, CU_DWARF_ABSENT},           /* exprloc */
    [0x19] = {FIXED, 0, CU_DWARF_ABSENT},           /* flag_present */
    [0x1a] = {ULEB, 0, CU_DWARF_STRING_INDEX},      /* strx */
    [0x1b] = {ULEB, 0, CU_DWARF_ADDRESS_INDEX},     /* addrx */
    [0x1c] = {FIXED, 4, CU_DWARF_ABSENT},           /* ref_sup4 */
    [0x1d] = {OFFSET, 0, CU_DWARF_ABSENT},          /* strp_sup */
    [0x1e] = {FIXED, 16, CU_DWARF_ABSENT},          /* data16 */
    [0x1f] = {LINE_STR_OFFSET, 0, CU_DWARF_STRING}, /* line_strp */
    [0x20] = {FIXED, 8, CU_DWARF_ABSENT},           /* ref_sig8 */
    [0x21] = {FIXED, 0, CU_DWARF_NUMBER},           /* implicit_const */
    [0x22] = {ULEB, 0, CU_DWARF_ABSENT},            /* loclistx */
    [0x23] = {ULEB, 0, CU_DWARF_RANGES_INDEX},      /* rnglistx */
    [0x24] = {FIXED, 8, CU_DWARF_ABSENT},           /* ref_sup8 */
    [0x25] = {FIXED, 1, CU_DWARF_STRING_INDEX},     /* strx1 */
    [0x26] = {FIXED, 2, CU_DWARF_STRING_INDEX},     /* strx2 */
    [0x27] = {FIXED, 3, CU_DWARF_STRING_INDEX},     /* strx3 */
    [0x28] = {FIXED, 4, CU_DWARF_STRING_INDEX},     /* strx4 */
    [0x29] = {FIXED, 1, CU_DWARF_ADDRESS_INDEX},    /* addrx1 */
    [0x2a] = {FIXED, 2, CU_DWARF_ADDRESS_INDEX},    /* addrx2 */
    [0x2b] = {FIXED, 3, CU_DWARF_ADDRESS_INDEX},    /* addrx3 */
    [0x2c] = {FIXED, 4, CU_DWARF_ADDRESS_INDEX},    /* addrx4 */
};

CuDwarfValue cu_take_dwarf_value(const CuDwarf *dwarf, const CuDwarfEncoding *encoding,
                                 CuCursor *cursor, uint64_t form) {
    if (form == DW_FORM_indirect)
        form = cu_take_uleb(cursor);
    const Form *known = &forms[form < CU_LENGTH(forms) ? form : 0];
    CuDwarfValue value = {.class = known->class};
    switch (known->layout) {
    case UNKNOWN:
        cu_fail_cursor(cursor);
        break;
    case FIXED:
        value.number = cu_take_number(cursor, known->bytes);
        break;
    case ULEB:
    case SLEB:
        value.number = cu_take_leb128(cursor, known->layout == SLEB);
        break;
    case ADDRESS:
        value.number = cu_take_number(cursor, encoding->address_bytes);
        break;
    case OFFSET:
        value.number = cu_take_number(cursor, encoding->offset_bytes);
        break;
    case REF_ADDR:
        value.number = cu_take_number(cursor, encoding->version == 2 ? encoding->address_bytes
                                                                     : encoding->offset_bytes);
        break;
    case STRING:
        value.string = cu_take_string(cursor).data;
        break;
    case STR_OFFSET:
    case LINE_STR_OFFSET:
        value.string = cu_dwarf_string(known->layout == STR_OFFSET ? dwarf->str : dwarf->line_str,
                                       cu_take_number(cursor, encoding->offset_bytes));
        break;
    case BLOCK:
        cu_take_bytes(cursor,
                      known->bytes ? cu_take_number(cursor, known->bytes) : cu_take_uleb(cursor));
        break;
    }
    return value;
}
