#include "shadow.h"

#include "base/codec.h"
#include "base/number.h"

#include <stdlib.h>

enum { FIRST_WRITABLE_REGION = 2, PAGE_BYTES = 512 };

/* Past this many in a region, bytes stay unknown: a price may be lost, but is never wrong. */
enum { MAX_PAGES = (4 << 20) / PAGE_BYTES };

/* The stack is 512 KiB with its gaps, the heap 256 KiB, and the input 64 MiB with some padding. */
static const size_t pages_in_region[CU_WRITABLE_REGIONS] = {MAX_PAGES, MAX_PAGES,
                                                            (128 << 20) / PAGE_BYTES};

struct CuShadowPage {
    char bytes[PAGE_BYTES];
    bool known[PAGE_BYTES];
};

static uint64_t region_of(uint64_t address) {
    return address / CU_REGION_BYTES - FIRST_WRITABLE_REGION;
}

static uint64_t page_of(uint64_t address) {
    return address % CU_REGION_BYTES / PAGE_BYTES;
}

static bool is_tracked(uint64_t address) {
    return region_of(address) < CU_WRITABLE_REGIONS &&
           page_of(address) < pages_in_region[region_of(address)];
}

static CuShadowPage *find_page(const CuShadow *shadow, uint64_t address) {
    CuShadowPage **pages = is_tracked(address) ? shadow->pages[region_of(address)] : NULL;
    return pages ? pages[page_of(address)] : NULL;
}

static CuShadowPage *make_page(CuShadow *shadow, uint64_t address) {
    CuShadowPage *page = find_page(shadow, address);
    uint64_t region = region_of(address);
    if (page || !is_tracked(address) || shadow->page_counts[region] == MAX_PAGES)
        return page;
    if (!shadow->pages[region])
        shadow->pages[region] = cu_allocate(pages_in_region[region], sizeof(CuShadowPage *));
    shadow->page_counts[region]++;
    return shadow->pages[region][page_of(address)] = CU_NEW(&shadow->arena, CuShadowPage);
}

/* A page that does not exist is unknown already, so unknown bytes need no new one. */
static CuShadowPage *page_to_write(CuShadow *shadow, uint64_t address, bool any_known) {
    if (any_known)
        return make_page(shadow, address);
    return find_page(shadow, address);
}

static size_t left_in_page(uint64_t address) {
    return PAGE_BYTES - address % PAGE_BYTES;
}

void cu_shadow_write(CuShadow *shadow, uint64_t address, unsigned bytes, uint64_t value) {
    CuShadowPage *page = make_page(shadow, address);
    for (unsigned i = 0; i < bytes; i++, address++, value >>= 8) {
        if (i && address % PAGE_BYTES == 0)
            page = make_page(shadow, address);
        if (page) {
            page->bytes[address % PAGE_BYTES] = (char)value;
            page->known[address % PAGE_BYTES] = true;
        }
    }
}

/* Reads a range that lies within one page. */
static void read_piece(const CuShadow *shadow, uint64_t address, size_t length, char *bytes,
                       bool *known) {
    const CuShadowPage *page = find_page(shadow, address);
    if (page) {
        memcpy(bytes, page->bytes + address % PAGE_BYTES, length);
        memcpy(known, page->known + address % PAGE_BYTES, length);
        return;
    }
    memset(bytes, 0, length);
    memset(known, false, length);
    const CuSection *section = cu_section_at(shadow->image, address);
    if (section) {
        length = cu_min(length, section->size - (address - section->address));
        memcpy(bytes, section->loaded + (address - section->address), length);
        memset(known, true, length);
    }
}

CuCount cu_shadow_read(const CuShadow *shadow, uint64_t address, unsigned bytes) {
    char value[8];
    bool known[8];
    size_t first = cu_min(bytes, left_in_page(address));
    read_piece(shadow, address, first, value, known);
    if (first < bytes)
        read_piece(shadow, address + first, bytes - first, value + first, known + first);
    return memchr(known, false, bytes) ? (CuCount){0} : cu_count(cu_little_endian(value, bytes));
}

void cu_shadow_copy(CuShadow *shadow, uint64_t to, uint64_t from, uint64_t length) {
    bool backward = to > from && to - from < length;
    for (uint64_t done = 0; done < length;) {
        uint64_t left = length - done;
        size_t size = backward
                          ? cu_min((to + left - 1) % PAGE_BYTES, (from + left - 1) % PAGE_BYTES) + 1
                          : cu_min(left_in_page(to + done), left_in_page(from + done));
        size = cu_min(size, left);
        uint64_t offset = backward ? left - size : done;
        CuShadowPage piece;
        read_piece(shadow, from + offset, size, piece.bytes, piece.known);
        CuShadowPage *page =
            page_to_write(shadow, to + offset, memchr(piece.known, true, size) != NULL);
        if (page) {
            memcpy(page->bytes + (to + offset) % PAGE_BYTES, piece.bytes, size);
            memcpy(page->known + (to + offset) % PAGE_BYTES, piece.known, size);
        }
        done += size;
    }
}

void cu_shadow_fill(CuShadow *shadow, uint64_t address, uint64_t length, CuCount byte) {
    while (length && is_tracked(address)) {
        size_t size = cu_min(length, left_in_page(address));
        CuShadowPage *page = page_to_write(shadow, address, byte.known);
        if (page) {
            memset(page->bytes + address % PAGE_BYTES, (unsigned char)byte.value, size);
            memset(page->known + address % PAGE_BYTES, byte.known, size);
        }
        address += size;
        length -= size;
    }
}

void cu_shadow_free(CuShadow *shadow) {
    for (size_t i = 0; i < CU_WRITABLE_REGIONS; i++)
        free(shadow->pages[i]);
    cu_arena_free(&shadow->arena);
}
