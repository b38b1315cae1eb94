#include "padding.h"

#include "base/codec.h"
#include "base/number.h"

enum { HEADER_BYTES = 64, SECTION_TYPE_AT = 4, NO_BITS = 8 };

/* Offsets in ELF64: the first two in the file's header, the last two in a table's entry. */
typedef struct Table {
    size_t start_at;
    size_t count_at;
    size_t entry_bytes;
    size_t content_at;
    size_t content_size_at;
} Table;

static const Table segments = {32, 56, 56, 8, 32};
static const Table sections = {40, 60, 64, 24, 32};

/* Where the table and all that it points to end. */
static uint64_t end_of(CuText elf, const Table *table) {
    uint64_t start = cu_little_endian(elf.data + table->start_at, 8);
    uint64_t count = cu_little_endian(elf.data + table->count_at, 2);
    uint64_t end = cu_add(start, count * table->entry_bytes);
    for (uint64_t i = 0; i < count && end <= elf.length; i++) {
        const char *entry = elf.data + start + i * table->entry_bytes;
        if (table != &sections || cu_little_endian(entry + SECTION_TYPE_AT, 4) != NO_BITS)
            end = cu_max(end, cu_add(cu_little_endian(entry + table->content_at, 8),
                                     cu_little_endian(entry + table->content_size_at, 8)));
    }
    return end;
}

CuText cu_without_padding(CuText elf) {
    if (elf.length < HEADER_BYTES || !cu_starts(elf, CU_ELF_MAGIC "\2\1"))
        return elf;
    uint64_t end = cu_max(HEADER_BYTES, cu_max(end_of(elf, &segments), end_of(elf, &sections)));
    while (elf.length > end && !elf.data[elf.length - 1])
        elf.length--;
    return elf;
}
