#include "json_writer.h"

#include "base/scan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void cu_put_json_string(CuBuffer *out, CuText text) {
    if (text.length && cu_scan_string(text.data, cu_end(text), '"') == cu_end(text)) {
        char *at = cu_buffer_room(out, text.length + 2);
        at[0] = at[text.length + 1] = '"';
        memcpy(at + 1, text.data, text.length);
        out->length += text.length + 2;
        return;
    }
    cu_putc(out, '"');
    while (text.length) {
        CuText plain = cu_span(text.data, cu_scan_string(text.data, cu_end(text), '"'));
        cu_put(out, plain);
        if (plain.length == text.length)
            break;
        char special = text.data[plain.length];
        if (special == '\n')
            cu_puts(out, "\\n");
        else if (special == '"' || special == '\\')
            cu_printf(out, "\\%c", special);
        else
            cu_printf(out, "\\u%04x", (unsigned)special);
        text = cu_after(text, plain.length + 1);
    }
    cu_putc(out, '"');
}

void cu_put_json_real(CuBuffer *out, double real) {
    if (!isfinite(real)) {
        cu_puts(out, "null");
        return;
    }
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtod(digits, NULL) == real)
            break;
    }
    cu_puts(out, digits);
    if (!strpbrk(digits, ".e"))
        cu_puts(out, ".0");
}

static const char *end_of_string(const char *at, const char *end) {
    for (at++; (at = cu_scan_string(at, end, '"')) < end && *at != '"';)
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end ? at + 1 : end;
}

/* Past the container that opens at `at`, if it is empty or holds only counts. */
static const char *end_of_flat(const char *at, const char *end) {
    for (at++; at < end && (cu_is_digit(*at) || *at == ',' || *at == ' '); at++)
        continue;
    return at < end && (*at == ']' || *at == '}') ? at + 1 : NULL;
}

static bool is_punctuation(char c) {
    return c == '{' || c == '}' || c == '[' || c == ']' || c == ',' || c == ':' || c == '"' ||
           cu_is_space(c);
}

static const char *end_of_token(const char *at, const char *end) {
    if (*at == '"')
        return end_of_string(at, end);
    const char *flat = *at == '{' || *at == '[' ? end_of_flat(at, end) : NULL;
    if (flat || is_punctuation(*at))
        return flat ? flat : at + 1;
    while (at < end && !is_punctuation(*at))
        at++;
    return at;
}

void cu_put_json_indented(CuBuffer *out, CuText json, size_t depth) {
    const char *end = cu_end(json);
    for (const char *at = json.data, *next = NULL; at < end; at = next) {
        next = end_of_token(at, end);
        if (*at == '}' || *at == ']')
            cu_put_json_line_break(out, --depth);
        if (!cu_is_space(*at))
            cu_put(out, cu_span(at, next));
        if (*at == ':')
            cu_putc(out, ' ');
        else if (*at == ',')
            cu_put_json_line_break(out, depth);
        else if ((*at == '{' || *at == '[') && next == at + 1)
            cu_put_json_line_break(out, ++depth);
    }
}
