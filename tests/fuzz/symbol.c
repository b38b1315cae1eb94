/*
 * Any bytes as the name of a symbol.
 * Seeds: symbols
 */
#include "fuzz.h"

#include "base/utf8.h"
#include "sbf/names.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuArena arena = {0};
    CuText name = cu_readable_name(&arena, (CuText){(const char *)data, size});
    if (cu_utf8_valid_length(name) != name.length)
        abort();
    cu_arena_free(&arena);
    return 0;
}
