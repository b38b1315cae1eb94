/* `_ZN`, then each part of the path after its length, then a hash as the last part, then `E`. */
#include "demangle.h"

#include "base/map.h"
#include "cursor.h"

#include <stdlib.h>

/* What `$CODE$` stands for; 0 if that is no escape. */
static char unescape(CuText code) {
    static const struct {
        const char *code;
        char meaning;
    } escapes[] = {{"LT", '<'}, {"GT", '>'}, {"C", ','},  {"RF", '&'},
                   {"BP", '*'}, {"LP", '('}, {"RP", ')'}, {"SP", '@'}};
    for (size_t i = 0; i < CU_LENGTH(escapes); i++)
        if (cu_is(code, escapes[i].code))
            return escapes[i].meaning;
    if (code.length != 3 || code.data[0] != 'u' || strspn(code.data + 1, "0123456789abcdef") != 2)
        return 0;
    long point = strtol(code.data + 1, NULL, 16);
    return (char)(point >= ' ' && point <= '~' ? point : 0);
}

static void put_part(CuBuffer *name, CuText part) {
    const char *end = cu_end(part);
    /* The underscore is there only because a part cannot start with an escape. */
    for (const char *at = part.data + cu_starts(part, "_$"); at < end; at++) {
        if (*at == '$') {
            const char *close = memchr(at + 1, '$', (size_t)(end - at - 1));
            char meaning = (char)(close ? unescape(cu_span(at + 1, close)) : 0);
            if (!meaning) {
                cu_put(name, cu_span(at, end));
                return;
            }
            cu_putc(name, meaning);
            at = close;
        } else if (*at == '.' && at + 1 < end && at[1] == '.') {
            cu_puts(name, "::");
            at++;
        } else {
            cu_putc(name, *at);
        }
    }
}

static CuText take_part(CuCursor *cursor) {
    uint32_t length = 0;
    while (cursor->at < cursor->end && cu_is_digit(*cursor->at) && length <= UINT16_MAX)
        length = 10 * length + (uint32_t)(*cursor->at++ - '0');
    CuCursor part = cu_take_part(cursor, length);
    return cu_span(part.at, part.end);
}

/* The hash is what tells a symbol of Rust from one of C++. After it may come a `.suffix`. */
static bool is_final_hash(CuText part, CuText rest) {
    uint64_t hash = 0;
    return (cu_is(rest, "E") || cu_starts(rest, "E.")) && cu_starts(part, "h") &&
           cu_parse_hash(cu_span(part.data + 1, cu_end(part)), &hash);
}

bool cu_demangle_legacy(CuText symbol, CuBuffer *name) {
    if (!cu_starts(symbol, "_ZN"))
        return false;
    CuCursor cursor = cu_cursor_at(symbol, strlen("_ZN"));
    for (bool is_first = true;; is_first = false) {
        CuText part = take_part(&cursor);
        if (!part.length)
            return false;
        if (is_final_hash(part, cu_span(cursor.at, cursor.end)))
            return !is_first;
        cu_puts(name, is_first ? "" : "::");
        put_part(name, part);
    }
}
