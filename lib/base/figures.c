#include "figures.h"

#include "escape.h"
#include "number.h"
#include "scan.h"
#include "utf8.h"

#include <inttypes.h>
#include <stdio.h>

enum { SHORTEST_ADDRESS = 32, LONGEST_ADDRESS = 44, KEPT_OF_ADDRESS = 4, ELLIPSIS_COLUMNS = 3 };

static CuFigure group(char sign, uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    CuFigure figure = {{sign}};
    char *to = sign ? figure.text + 1 : figure.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return figure;
}

CuFigure cu_grouped(uint64_t count) {
    return group(0, count);
}

CuFigure cu_signed(int64_t change) {
    return group(change < 0 ? '-' : '+', cu_magnitude(change));
}

CuFigure cu_grouped_or_absent(CuCount count) {
    return count.known ? cu_grouped(count.value) : (CuFigure){"n/a"};
}

CuFigure cu_signed_percent(double percent) {
    CuFigure figure;
    double size = percent < 0 ? -percent : percent;
    int decimals = size == 0 || size >= 0.1 ? 1 : size >= 0.01 ? 2 : 4;
    snprintf(figure.text, sizeof figure.text, "%+.*f%%", decimals, percent);
    return figure;
}

/* A long CamelCase name has no digit, and one address in a thousand has none either. */
static bool is_address(CuText word) {
    if (word.length < SHORTEST_ADDRESS || word.length > LONGEST_ADDRESS)
        return false;
    size_t capitals_in_a_row = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (strchr("0OIl", word.data[i]))
            return false;
        capitals_in_a_row += cu_is_digit(word.data[i]) ||
                             (i && cu_is_upper(word.data[i]) && cu_is_upper(word.data[i - 1]));
    }
    return capitals_in_a_row >= 2;
}

CuText cu_shorten_addresses(CuArena *arena, CuText text) {
    CuBuffer out = {cu_arena_bytes(arena, text.length + 2), 0, text.length + 2};
    while (text.length) {
        CuText word = cu_span(text.data, cu_scan_word(text.data, cu_end(text)));
        if (!word.length)
            word.length = 1;
        if (is_address(word)) {
            cu_put(&out, (CuText){word.data, KEPT_OF_ADDRESS});
            cu_puts(&out, "..");
            cu_put(&out, cu_after(word, word.length - KEPT_OF_ADDRESS));
        } else {
            cu_put(&out, word);
        }
        text = cu_after(text, word.length);
    }
    out.data[out.length] = '\0';
    return cu_buffer_text(&out);
}

/* Removes whole characters from the front until at least `columns` have gone. */
static size_t drop_columns(CuText *text, size_t columns) {
    size_t dropped = 0;
    while (text->length && dropped < columns) {
        const char *start = text->data;
        cu_take_character(text);
        dropped += cu_display_width(cu_span(start, text->data));
    }
    return dropped;
}

/* Keeps at most `kept` columns of the start, then an ellipsis, then what fits of the end. */
static CuText elide_after(CuArena *arena, CuText text, size_t columns, size_t kept) {
    size_t width = cu_display_width(text);
    if (width <= columns)
        return text;
    CuText tail = text;
    for (CuText rest = text; rest.length; tail = rest) {
        size_t taken = drop_columns(&rest, 1);
        if (taken > kept)
            break;
        kept -= taken;
    }
    CuText head = cu_span(text.data, tail.data);
    drop_columns(&tail, width - columns + ELLIPSIS_COLUMNS);
    return cu_join(arena, cu_join(arena, head, CU_TEXT("...")), tail);
}

CuText cu_elide(CuArena *arena, CuText text, size_t columns) {
    /* The end is what tells names apart, so it gets the larger half. */
    return elide_after(arena, text, columns, cu_subtract(columns, 8) / 2);
}

CuText cu_elide_start(CuArena *arena, CuText text, size_t columns) {
    return elide_after(arena, text, columns, 0);
}

CuText cu_elide_end(CuArena *arena, CuText text, size_t columns) {
    return elide_after(arena, text, columns, cu_subtract(columns, ELLIPSIS_COLUMNS));
}

void cu_put_wrapped(CuBuffer *out, size_t indent, CuText text) {
    CuArena arena = {0};
    size_t hanging = indent + 2;
    size_t column = indent;
    cu_put_repeated(out, ' ', indent);
    for (bool first = true; text.length; first = false) {
        CuText word = cu_elide(&arena, cu_take_until(&text, ' '), CU_PAGE_COLUMNS - hanging);
        size_t width = cu_display_width(word);
        if (!first && column + 1 + width > CU_PAGE_COLUMNS) {
            cu_putc(out, '\n');
            cu_put_repeated(out, ' ', column = hanging);
        } else if (!first) {
            cu_putc(out, ' ');
            column++;
        }
        cu_put_terminal(out, word);
        column += width;
    }
    cu_putc(out, '\n');
    cu_arena_free(&arena);
}
