#include "escape.h"

#include "utf8.h"

static bool is_hidden(uint32_t c) {
    return c < ' ' || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

static void put_visible(CuBuffer *out, uint32_t c) {
    if (c == '\n')
        cu_puts(out, "\\n");
    else if (is_hidden(c))
        cu_printf(out, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
    else
        cu_put_character(out, c);
}

static bool is_one_of(uint32_t c, const char *set) {
    return c && c < 0x80 && strchr(set, (int)c);
}

/* Most text is all printable ASCII, which needs no decoding and takes one column a byte. */
static CuText take_printable(CuText *text) {
    size_t length = 0;
    while (length < text->length && text->data[length] >= ' ' && text->data[length] <= '~')
        length++;
    CuText run = {text->data, length};
    *text = cu_after(*text, length);
    return run;
}

void cu_put_terminal(CuBuffer *out, CuText text) {
    cu_put(out, take_printable(&text));
    while (text.length) {
        put_visible(out, cu_take_character(&text));
        cu_put(out, take_printable(&text));
    }
}

void cu_put_without_commands(CuBuffer *out, CuText text) {
    const char *unwritten = text.data;
    /* The runner trims Unicode's spaces too, so only visible ASCII ends the start of a line. */
    for (bool line_start = true; text.length; text = cu_after(text, 1)) {
        char c = text.data[0];
        if ((line_start && cu_starts(text, "::")) || cu_starts(text, "##[")) {
            cu_put(out, cu_span(unwritten, text.data + 1));
            cu_putc(out, ' ');
            unwritten = text.data + 1;
        }
        line_start = c == '\n' || c == '\r' || (line_start && !(c > ' ' && c <= '~'));
    }
    cu_put(out, cu_span(unwritten, text.data));
}

void cu_put_xml(CuBuffer *out, CuText text) {
    while (text.length) {
        uint32_t c = cu_take_character(&text);
        if (is_one_of(c, "<>&"))
            cu_puts(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else if (is_one_of(c, "\"'\n"))
            cu_printf(out, "&#%u;", c);
        else
            put_visible(out, c);
    }
}

void cu_put_markdown(CuBuffer *out, CuText text) {
    for (uint32_t before = ' '; text.length;) {
        /* A zero-width space is the only thing that stops GitHub's links and mentions. */
        bool links = (before == '@') || (before == '#' && cu_is_digit(text.data[0])) ||
                     cu_starts(text, "://") || (before == 'w' && cu_starts(text, "w."));
        if (links)
            cu_puts(out, "&#8203;");
        uint32_t c = cu_take_character(&text);
        bool inside_word = c == '_' && before < 0x80 && cu_is_alnum((char)before) && text.length &&
                           cu_is_alnum(text.data[0]);
        if (c == '<' || c == '&') {
            cu_puts(out, c == '<' ? "&lt;" : "&amp;");
        } else {
            if (is_one_of(c, "\\`*_[]|~$") && !inside_word)
                cu_putc(out, '\\');
            put_visible(out, c);
        }
        before = c;
    }
}

void cu_put_csv(CuBuffer *out, CuText text) {
    double number = 0;
    CuText start = cu_trim(text);
    bool formula =
        start.length && is_one_of((uint8_t)start.data[0], "=+-@") && !cu_parse_real(text, &number);
    /* In quotes, a first cell cannot start a line as a workflow command. */
    bool quoted = cu_contains(text, ",") || cu_contains(text, "\"") || cu_contains(text, ";") ||
                  cu_starts(start, "::");
    cu_puts(out, quoted ? "\"" : "");
    cu_puts(out, formula ? "'" : "");
    while (text.length) {
        uint32_t c = cu_take_character(&text);
        cu_puts(out, c == '"' ? "\"" : "");
        put_visible(out, c);
    }
    cu_puts(out, quoted ? "\"" : "");
}

void cu_put_shell(CuBuffer *out, CuText text) {
    bool plain = text.length > 0;
    for (size_t i = 0; i < text.length; i++)
        plain &= cu_is_alnum(text.data[i]) || is_one_of((uint8_t)text.data[i], "_-./:,+@%");
    cu_puts(out, plain ? "" : "'");
    while (text.length) {
        uint32_t c = cu_take_character(&text);
        if (c == '\'')
            cu_puts(out, "'\\''");
        else
            put_visible(out, c);
    }
    cu_puts(out, plain ? "" : "'");
}

/* The main blocks of combining and of East Asian wide characters; wcwidth would need a locale. */
static size_t character_width(uint32_t c) {
    if (is_hidden(c))
        return c == '\n' ? 2 : c < 0x100 ? 4 : 6;
    if ((c >= 0x300 && c < 0x370) || (c >= 0x200b && c <= 0x200f) || (c >= 0xfe00 && c < 0xfe10))
        return 0;
    bool wide = (c >= 0x1100 && c < 0x1160) || (c >= 0x2e80 && c < 0xa4d0) ||
                (c >= 0xac00 && c < 0xd7a4) || (c >= 0xf900 && c < 0xfb00) ||
                (c >= 0xff00 && c <= 0xff60) || (c >= 0x1f300 && c < 0x1fb00) ||
                (c >= 0x20000 && c < 0x40000);
    return wide ? 2 : 1;
}

size_t cu_display_width(CuText text) {
    size_t width = take_printable(&text).length;
    while (text.length) {
        width += character_width(cu_take_character(&text));
        width += take_printable(&text).length;
    }
    return width;
}
