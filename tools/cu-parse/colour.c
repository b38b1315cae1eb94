#include "colour.h"

#include "base/scan.h"

/* `gh run view --log` spells the escape byte as `^[` (cli/cli#13434). */
static bool take_escape(CuText *text) {
    return cu_take(text, "\x1b") || cu_take(text, "^[");
}

static bool is_parameter(char c) {
    return cu_is_digit(c) || c == ';' || c == ':' || c == '?';
}

/* None holds a quote or a backslash, so a message that imitates one cannot leave its string. */
static bool take_sequence(CuText *text) {
    if (!take_escape(text))
        return false;
    if (!cu_take(text, "["))
        return cu_take(text, "(B"); /* half of `tput sgr0` */
    while (text->length && is_parameter(text->data[0]))
        *text = cu_after(*text, 1);
    return cu_take(text, "m") || cu_take(text, "K") || cu_take(text, "G") || cu_take(text, "h") ||
           cu_take(text, "l");
}

CuText cu_copy_without_colour(char *out, CuText text, bool *painted) {
    char *to = out;
    for (*painted = false; text.length;) {
        CuText rest = text;
        if (!(*painted = take_sequence(&rest))) {
            /* Up to the next `^` or control byte, where a sequence may begin. */
            rest = cu_span(cu_scan_string(text.data + 1, cu_end(text), '^'), cu_end(text));
            memcpy(to, text.data, text.length - rest.length);
            to += text.length - rest.length;
        }
        text = rest;
    }
    return cu_span(out, to);
}

CuText cu_remove_colour(CuBuffer *out, CuText text, bool *painted) {
    *painted = false;
    if (!cu_contains(text, "\x1b") && !cu_contains(text, "^["))
        return text;
    return cu_copy_without_colour(cu_buffer_room(out, text.length), text, painted);
}
