#include "figures.h"

#include "codec.h"
#include "escape.h"
#include "number.h"
#include "scan.h"
#include "utf8.h"

#include <inttypes.h>
#include <stdio.h>

enum { ADDRESS_BYTES = 32, KEPT_OF_ADDRESS = 4 };
enum { ELLIPSIS_COLUMNS = 3, LONGEST_FIGURE = 27, LONGEST_PATH = 1024 };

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

/* Some names of 43 or 44 letters are 32 bytes in base58 too, and words are mostly lower case. */
static bool is_address(CuText word) {
    size_t lower = 0;
    for (size_t i = 0; i < word.length; i++)
        lower += cu_is_lower(word.data[i]) ? 1 : 0;
    return 3 * lower < 2 * word.length && cu_is_base58_of(word, ADDRESS_BYTES);
}

/* In an instruction's name, a [scope], an identifier or a path, a word is no program. */
static bool is_part_of_a_name(CuText before, CuText after) {
    bool has_extension = after.length > 1 && after.data[0] == '.' && cu_is_alnum(after.data[1]);
    return cu_ends(before, "::") || cu_ends(before, "[") || cu_ends(before, "_") ||
           cu_ends(before, "/") || cu_starts(after, "_") || has_extension;
}

CuText cu_shorten_addresses(CuArena *arena, CuText text) {
    CuBuffer out = {cu_arena_bytes(arena, text.length + 2), 0, text.length + 2};
    while (text.length) {
        CuText word = cu_span(text.data, cu_scan_word(text.data, cu_end(text)));
        if (!word.length)
            word.length = 1;
        if (is_address(word) &&
            !is_part_of_a_name(cu_buffer_text(&out), cu_after(text, word.length))) {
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

static bool is_in_figure(char c) {
    return cu_is_digit(c) || c == ',' || c == '.' || c == '%' || c == '+' || c == '-';
}

/* The figure that a cut at `at` would split, or else the empty text there. */
static CuText figure_around(CuText text, const char *at) {
    const char *start = at;
    const char *end = at;
    while (start > text.data && is_in_figure(start[-1]))
        start--;
    while (end < cu_end(text) && is_in_figure(*end))
        end++;
    bool splits = start < at && at < end && end - start <= LONGEST_FIGURE;
    return splits ? cu_span(start, end) : cu_span(at, at);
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
    CuText head = cu_span(text.data, figure_around(text, tail.data).data);
    drop_columns(&tail, width - columns + ELLIPSIS_COLUMNS);
    tail = cu_span(cu_end(figure_around(text, tail.data)), cu_end(text));
    return cu_join(arena, head, CU_TEXT("..."), tail);
}

CuText cu_elide(CuArena *arena, CuText text, size_t columns) {
    /* The end is what tells names apart, so it gets the larger half. */
    return elide_after(arena, text, columns, cu_subtract(columns, 8) / 2);
}

CuText cu_elide_end(CuArena *arena, CuText text, size_t columns) {
    return elide_after(arena, text, columns, cu_subtract(columns, ELLIPSIS_COLUMNS));
}

bool cu_is_path(CuText word) {
    CuText file = word;
    for (const char *slash; (slash = cu_find(file, CU_TEXT("/")));)
        file = cu_span(slash + 1, cu_end(word));
    return word.length <= LONGEST_PATH && file.length < word.length && !cu_contains(word, " ") &&
           (cu_contains(file, ".") || cu_starts(word, "/"));
}

CuTexts cu_wrap(CuArena *arena, CuText text, size_t first_columns, size_t columns) {
    CuTexts lines = {0};
    CuBuffer line = {0};
    size_t used = 0;
    for (bool first = true; text.length; first = false) {
        CuText word = cu_take_until(&text, ' ');
        word = cu_is_path(word) ? word : cu_elide(arena, word, columns);
        size_t width = cu_display_width(word);
        if (!first && used + 1 + width > (lines.count ? columns : first_columns)) {
            *CU_APPEND(arena, lines) = cu_copy(arena, cu_buffer_text(&line));
            line.length = used = 0;
        } else if (!first) {
            cu_putc(&line, ' ');
            used++;
        }
        cu_put(&line, word);
        used += width;
    }
    *CU_APPEND(arena, lines) = cu_copy(arena, cu_buffer_text(&line));
    cu_buffer_free(&line);
    return lines;
}

void cu_put_wrapped(CuBuffer *out, size_t indent, CuText text) {
    CuArena arena = {0};
    size_t hanging = indent + 2;
    CuTexts lines = cu_wrap(&arena, text, CU_PAGE_COLUMNS - indent, CU_PAGE_COLUMNS - hanging);
    CU_EACH (const CuText, line, lines) {
        cu_put_repeated(out, ' ', line == lines.items ? indent : hanging);
        cu_put_terminal(out, *line);
        cu_putc(out, '\n');
    }
    cu_arena_free(&arena);
}
