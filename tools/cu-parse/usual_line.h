/*
 * A short way through cu_parse_log_line, for an invoke, consumed or success line that is spelled as
 * today's runtime spells it. It is inline because most lines of a log take it.
 */
#ifndef CU_USUAL_LINE_H
#define CU_USUAL_LINE_H

#include "base/codec.h"
#include "base/scan.h"
#include "grammar.h"
#include "model/solana.h"

/* How many bytes cu_parse_usual_line may look at. */
enum { CU_USUAL_LINE_BYTES = 160 };

/* Up to eight digits, which no compute figure passes. As one word, since their number varies. */
static inline bool cu_take_short_count(CuText *text, uint64_t *count) {
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t word = cu_little_endian(text->data, 8) ^ ('0' * each_byte);
    uint64_t others = ((word + 0x76 * each_byte) | word) & (0x80 * each_byte); /* over 9 */
    size_t length = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
    if (!length)
        return false;
    word <<= 8 * (8 - length);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *count = (word * 10000 + (word >> 32)) & 0xffffffff;
    *text = cu_after(*text, length);
    return true;
}

/* No runtime nests ten calls. */
static inline bool cu_take_digit(CuText *text, uint64_t *digit) {
    *digit = (unsigned)(text->data[0] - '0');
    *text = cu_after(*text, 1);
    return *digit <= 9;
}

/*
 * Gives the line's `\n`, or NULL for any other line. `last_id` is the address of the last such
 * line, which most repeat; it starts absent, and is kept up to date.
 */
CU_ALWAYS_INLINE const char *cu_parse_usual_line(const char *at, CuText *last_id, CuLogLine *line) {
    CuText text = {at, CU_USUAL_LINE_BYTES};
    if (!cu_take(&text, "Program ") || text.data[strlen("log")] == ':')
        return NULL;
    CuText id = {text.data, last_id->length};
    if (id.data[id.length] != ' ' || !cu_equal(id, *last_id))
        id = cu_span(text.data, cu_scan_word(text.data, text.data + CU_LONGEST_ID));
    if (id.length < CU_ADDRESS_BYTES)
        return NULL;
    *last_id = id;
    text = (CuText){cu_end(id), CU_USUAL_LINE_BYTES - strlen("Program ") - CU_LONGEST_ID};
    *line = (CuLogLine){.event.program_id = id};
    CuLineEvent *event = &line->event;
    if (cu_take(&text, " success"))
        line->type = CU_RECORD_SUCCESS;
    else if (cu_take(&text, " invoke [") && cu_take_digit(&text, &event->depth) &&
             cu_take(&text, "]"))
        line->type = CU_RECORD_INVOKE;
    else if (text.data == cu_end(id) && cu_take(&text, " consumed ") &&
             cu_take_short_count(&text, &event->units) && cu_take(&text, " of ") &&
             cu_take_short_count(&text, &event->remaining) && cu_take(&text, " compute units"))
        line->type = CU_RECORD_CONSUMED;
    return line->type && *text.data == '\n' ? text.data : NULL;
}

#endif
