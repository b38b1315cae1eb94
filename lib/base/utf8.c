#include "utf8.h"

#include "scan.h"

static bool is_scalar(uint32_t character) {
    return character <= 0x10ffff && (character < 0xd800 || character > 0xdfff);
}

/* The length of the first character, or 0 when it is malformed. */
static size_t decode(CuText text, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)text.data[0];
    *character = lead;
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead >= 0xf8 || length > text.length)
        return 0;
    *character = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text.data[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | (text.data[i] & 0x3f);
    }
    return *character >= smallest[length] && is_scalar(*character) ? length : 0;
}

uint32_t cu_take_character(CuText *text) {
    uint32_t character = 0;
    size_t length = decode(*text, &character);
    *text = cu_after(*text, length ? length : 1);
    return length ? character : CU_REPLACEMENT_CHARACTER;
}

static int continuation_bytes(uint32_t character) {
    if (character < 0x80)
        return 0;
    if (character < 0x800)
        return 1;
    return character < 0x10000 ? 2 : 3;
}

void cu_put_character(CuBuffer *out, uint32_t character) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    if (!is_scalar(character))
        character = CU_REPLACEMENT_CHARACTER;
    int more = continuation_bytes(character);
    cu_putc(out, (char)(leads[more] | character >> (6 * more)));
    while (more-- > 0)
        cu_putc(out, (char)(0x80 | ((character >> (6 * more)) & 0x3f)));
}

size_t cu_utf8_valid_length(CuText text) {
    if (!text.length)
        return 0;
    const char *at = text.data;
    const char *end = cu_end(text);
    while ((at = cu_scan_unprintable(at, end)) < end) {
        uint32_t character = 0;
        size_t length = decode(cu_span(at, end), &character);
        if (!length)
            break;
        at += length;
    }
    return (size_t)(at - text.data);
}

void cu_put_repaired(CuBuffer *out, CuText text) {
    while (text.length) {
        size_t valid = cu_utf8_valid_length(text);
        cu_put(out, (CuText){text.data, valid});
        text = cu_after(text, valid);
        if (text.length)
            cu_put_character(out, cu_take_character(&text));
    }
}
