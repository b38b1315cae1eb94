#include "names.h"

#include "base/number.h"
#include "base/utf8.h"
#include "demangle.h"

CuText cu_repaired_copy(CuArena *arena, CuText text) {
    CuBuffer repaired = {0};
    cu_put_repaired(&repaired, text);
    text = cu_copy(arena, cu_buffer_text(&repaired));
    cu_buffer_free(&repaired);
    return text;
}

CuText cu_readable_name(CuArena *arena, CuText symbol) {
    /* ThinLTO adds a number that changes from build to build. */
    const char *suffix = cu_find(symbol, CU_TEXT(".llvm."));
    if (suffix && suffix != symbol.data)
        symbol = cu_span(symbol.data, suffix);
    symbol.length = cu_min(symbol.length, CU_MAX_NAME_BYTES);
    CuBuffer name = {0};
    if (cu_demangle_legacy(symbol, &name) || cu_demangle_v0(symbol, CU_MAX_NAME_BYTES, &name))
        symbol = (CuText){name.data, cu_min(name.length, CU_MAX_NAME_BYTES)};
    symbol = cu_repaired_copy(arena, symbol);
    cu_buffer_free(&name);
    return symbol;
}

/* The first path's first word: `core` in `<u64 as core::fmt::Display>::fmt`. */
CuText cu_crate_of(CuText name) {
    for (const char *end; (end = cu_find(name, CU_TEXT("::")));) {
        const char *start = end;
        while (start > name.data && (cu_is_alnum(start[-1]) || start[-1] == '_' || start[-1] & 128))
            start--;
        if (start < end)
            return cu_span(start, end);
        name = cu_span(end + 2, cu_end(name));
    }
    return (CuText){0};
}
