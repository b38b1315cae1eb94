#include "names.h"

#include "base/number.h"
#include "base/utf8.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

typedef struct Demangled {
    char text[CU_MAX_NAME_BYTES];
    size_t length;
    jmp_buf full;
} Demangled;

/* Back-references let a short symbol spell a name of any length, so the demangler is cut off. */
static void collect(const char *part, size_t length, void *state) {
    Demangled *name = state;
    size_t kept = cu_min(length, sizeof name->text - name->length);
    memcpy(name->text + name->length, part, kept);
    name->length += kept;
    if (kept < length)
        longjmp(name->full, 1);
}

static bool demangle(const char *symbol, Demangled *name) {
    name->length = 0;
    if (setjmp(name->full))
        return true;
    return rust_demangle_callback(symbol, DMGL_NO_OPTS, collect, name) && name->length;
}

CuText cu_readable_name(CuArena *arena, CuText symbol) {
    /* ThinLTO adds a number that changes from build to build. */
    const char *suffix = cu_find(symbol, CU_TEXT(".llvm."));
    if (suffix && suffix != symbol.data)
        symbol = cu_span(symbol.data, suffix);
    symbol = cu_copy(arena, (CuText){symbol.data, cu_min(symbol.length, CU_MAX_NAME_BYTES)});
    Demangled name;
    if (demangle(symbol.data, &name))
        symbol = cu_copy(arena, (CuText){name.text, name.length});
    if (cu_utf8_valid_length(symbol) == symbol.length)
        return symbol;
    CuBuffer repaired = {0};
    cu_put_repaired(&repaired, symbol);
    symbol = cu_copy(arena, cu_buffer_text(&repaired));
    cu_buffer_free(&repaired);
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
