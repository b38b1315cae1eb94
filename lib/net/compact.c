#include "compact.h"

#include "base/number.h"
#include "base/scan.h"

static void keep_name(CuCompactor *compactor, CuText text) {
    size_t length = cu_min(text.length, sizeof compactor->name - compactor->name_length);
    memcpy(compactor->name + compactor->name_length, text.data, length);
    compactor->name_length += length;
}

/* Passes the plain run of a string and the byte that ends it. Returns where it stopped. */
static const char *pass_string(CuCompactor *compactor, const char *at, const char *end) {
    const char *stop = compactor->escaped ? at : cu_scan_string(at, end, '"');
    if (compactor->depth == 1)
        keep_name(compactor, cu_span(at, stop));
    if (stop == end)
        return end;
    if ((unsigned char)*stop < ' ')
        compactor->outline = CU_OUTLINE_FOREIGN;
    compactor->in_string = compactor->escaped || *stop != '"';
    compactor->escaped = !compactor->escaped && *stop == '\\';
    return stop + 1;
}

static void pass_token_byte(CuCompactor *compactor, char c) {
    if (compactor->outline != CU_OUTLINE_OPEN) {
        bool opens = compactor->outline == CU_OUTLINE_EMPTY && c == '{';
        compactor->outline = opens ? CU_OUTLINE_OPEN : CU_OUTLINE_FOREIGN;
        compactor->depth = 1;
    } else if (c == '"') {
        compactor->in_string = true;
        compactor->name_length = 0;
    } else if (c == '{' || c == '[') {
        compactor->depth++;
    } else if ((c == '}' || c == ']') && --compactor->depth == 0) {
        compactor->outline = CU_OUTLINE_WHOLE;
    } else if (c == ':' && compactor->depth == 1) {
        compactor->has_result |= cu_is((CuText){compactor->name, compactor->name_length}, "result");
    }
}

void cu_compact(CuCompactor *compactor, CuText part, CuBuffer *out) {
    const char *end = cu_end(part);
    const char *kept = part.data;
    for (const char *at = part.data; at != end && compactor->outline != CU_OUTLINE_FOREIGN;) {
        if (compactor->in_string) {
            at = pass_string(compactor, at, end);
        } else if (cu_is_space(*at)) {
            cu_put(out, cu_span(kept, at));
            kept = ++at;
        } else {
            pass_token_byte(compactor, *at++);
        }
    }
    cu_put(out, cu_span(kept, end));
}
