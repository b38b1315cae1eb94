/*
 * Any bytes as a program, with the source of each of its instructions.
 * Seeds: sbf
 */
#include "fuzz.h"

#include "sbf/debug_info.h"

#include <stdlib.h>

static void read_sources(const CuImage *image) {
    bool is_corrupt = false;
    CuDebugInfo *info = cu_open_debug_info(image, &is_corrupt);
    for (size_t slot = 0; info && slot < image->slot_count; slot++) {
        CuSourcePlace innermost = cu_source_at(info, slot);
        for (const CuSourcePlace *frame = &innermost; frame; frame = frame->caller)
            if (frame->file.data && strlen(frame->file.data) != frame->file.length)
                abort();
    }
    cu_close_debug_info(info);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuContext context = {0};
    CuImage image;
    if (cu_read_image(&context, &image, "fuzz.so", (const char *)data, size))
        read_sources(&image);
    cu_close_image(&image);
    return 0;
}
