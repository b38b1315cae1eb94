/*
 * The reply compactor: splitting changes nothing, and what the JSON reader takes keeps its meaning.
 * Seeds: rpc
 */
#include "fuzz.h"

#include "data/value.h"
#include "net/compact.h"

#include <stdlib.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static bool canonical(CuArena *arena, CuText text, CuBuffer *out, CuValue *root) {
    if (!cu_parse_json(&(CuContext){0}, arena, text, "reply", CU_EXIT_DATA, root))
        return false;
    cu_put_json_value(out, root);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuText text = {(const char *)data, size};
    CuCompactor whole = {0};
    CuCompactor split = {0};
    CuBuffer out[4] = {0};
    cu_compact(&whole, text, &out[0]);
    for (size_t i = 0; i < size; i++)
        cu_compact(&split, (CuText){text.data + i, 1}, &out[1]);
    require(whole.outline == split.outline && whole.has_result == split.has_result);
    require(cu_equal(cu_buffer_text(&out[0]), cu_buffer_text(&out[1])));
    require(whole.outline != CU_OUTLINE_WHOLE || !cu_contains(cu_buffer_text(&out[0]), "\n"));

    CuArena arena = {0};
    CuValue root;
    if (canonical(&arena, text, &out[2], &root) && root.kind == CU_VALUE_MAP) {
        require(whole.outline == CU_OUTLINE_WHOLE);
        require(whole.has_result || !cu_value_get(&root, "result") || cu_contains(text, "\\u"));
        require(canonical(&arena, cu_buffer_text(&out[0]), &out[3], &root));
        require(cu_equal(cu_buffer_text(&out[2]), cu_buffer_text(&out[3])));
    }
    cu_arena_free(&arena);
    for (size_t i = 0; i < CU_LENGTH(out); i++)
        cu_buffer_free(&out[i]);
    return 0;
}
