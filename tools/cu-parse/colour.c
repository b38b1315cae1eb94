#include "colour.h"

#include "base/scan.h"

/* `gh run view --log` spells the escape byte as `^[` (cli/cli#13434). */
static bool take_escape(CuText *text) {
    return cu_take(text, "\x1b") || cu_take(text, "^[");
}

static bool take_one_of(CuText *text, const char *bytes) {
    bool found = text->length && text->data[0] && strchr(bytes, text->data[0]);
    if (found)
        *text = cu_after(*text, 1);
    return found;
}

/* None holds a quote or a backslash, so a message that imitates one cannot leave its string. */
static bool take_sequence(CuText *text) {
    if (!take_escape(text))
        return false;
    if (!cu_take(text, "["))
        return cu_take(text, "(B"); /* half of `tput sgr0` */
    while (take_one_of(text, "0123456789;:?"))
        continue;
    return take_one_of(text, "mKGhl");
}

CuText cu_remove_colour(CuBuffer *out, CuText text, bool *painted) {
    *painted = false;
    if (!cu_contains(text, "\x1b") && !cu_contains(text, "^["))
        return text;
    for (out->length = 0; text.length;) {
        CuText rest = text;
        if (!(*painted = take_sequence(&rest))) {
            /* Up to the next `^` or control byte, where a sequence may begin. */
            rest = cu_span(cu_scan_string(text.data + 1, cu_end(text), '^'), cu_end(text));
            cu_put(out, cu_span(text.data, rest.data));
        }
        text = rest;
    }
    return cu_buffer_text(out);
}
