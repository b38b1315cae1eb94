/*
 * An IDL; then, after the first NUL, a frame's data, its error and its log lines, one to a line.
 * Seeds: idl
 */
#include "fuzz.h"

#include "base/number.h"
#include "cu-tree/anchor_error.h"
#include "cu-tree/idl_index.h"
#include "cu-tree/idl_read.h"

#include <stdlib.h>

static CuFrame read_frame(CuArena *arena, CuText lines) {
    CuFrame frame = {.status = CU_OUTCOME_FAILED};
    frame.data = cu_take_until(&lines, '\n');
    frame.error = cu_take_until(&lines, '\n');
    while (lines.length)
        *CU_APPEND(arena, frame.logs) = cu_take_until(&lines, '\n');
    return frame;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuArena arena = {0};
    CuContext context = {0};
    CuIdls idls = {0};
    CuText rest = {(const char *)data, size};
    CuText json = cu_take_until(&rest, '\0');
    CuFrame frame = read_frame(&arena, rest);
    cu_read_anchor_error(&arena, &frame);
    if (cu_parse_idls(&context, &arena, json, "fuzz.json", &idls)) {
        CuIdlIndex *index = cu_index_idl(&arena, idls.items);
        cu_apply_idl(&arena, index, &frame, cu_count(frame.data.length / 2), (CuText){0});
        cu_idl_index_free(index);
        CuCoverage coverage = cu_idl_coverage(&arena, idls.items);
        if (coverage.instructions - coverage.uncovered.count > 1)
            abort();
    } else if (context.exit != CU_EXIT_USAGE ||
               !cu_starts(cu_text(context.message), "fuzz.json:")) {
        abort();
    }
    if (frame.named_error && !frame.named_error->name.length)
        abort();
    cu_arena_free(&arena);
    return 0;
}
