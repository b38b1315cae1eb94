/* Seeds: history */
#include "cu-render/history.h"
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuContext context = {0};
    CuArena arena = {0};
    CuHistory history = {0};
    if (cu_parse_history(&context, &arena, "fuzz", (CuText){(const char *)data, size}, &history)) {
        CuSeriesList all = cu_history_series(&arena, &history);
        CuTexts labels = cu_run_labels(&arena, &history, 0);
        CU_EACH (const CuSeries, series, all)
            if (!labels.items[series->points.items[0].run].length)
                abort();
    } else if (context.exit != CU_EXIT_DATA) {
        abort();
    }
    cu_arena_free(&arena);
    return 0;
}
