/*
 * A capture, as replay reads it. Each transaction is then made fit to send, and its accounts found.
 * Seeds: replay
 */
#include "fuzz.h"

#include "cu-replay/capture.h"
#include "cu-replay/sendable.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuContext context = {0};
    CuArena arena = {0};
    FILE *file = tmpfile();
    if (!file || fwrite(data, 1, size, file) != size || fflush(file) != 0)
        abort();
    CuText path = cu_format(&arena, "/dev/fd/%d", fileno(file));
    CuCapture capture = {.path = path, .name = path, .store = cu_store_open(&context)};
    if (cu_load_capture(&context, &arena, &capture)) {
        CuCaptureWalk walk;
        cu_begin_walk(&context, &capture, NULL, &walk);
        while (cu_walk_on(&walk))
            if (walk.reader.kind == CU_LINE_TEST && walk.transaction.has_state) {
                cu_addresses_of(&walk.arena, capture.store, &walk.transaction.wire,
                                &walk.transaction.before);
                cu_make_sendable(&walk.arena, &walk.transaction, &walk.transaction.before);
            }
        if (!cu_end_walk(&walk))
            abort();
    } else if (!context.message[0]) {
        abort();
    }
    cu_store_close(capture.store);
    cu_arena_free(&arena);
    return fclose(file);
}
