/* Prints the source of each instruction of a program, or with no argument each symbol's name. */
#include "sbf/builds.h"
#include "sbf/debug_info.h"

#include <inttypes.h>
#include <stdio.h>

static void print_sources(const CuImage *image) {
    bool is_corrupt = false;
    CuDebugInfo *info = cu_open_debug_info(image, &is_corrupt);
    for (size_t slot = 0; info && slot < image->slot_count; slot++) {
        CuSourcePlace innermost = cu_source_at(info, slot);
        for (const CuSourcePlace *frame = &innermost; frame; frame = frame->caller)
            printf("%" PRIu64 "\t%.*s\t%.*s\t%" PRIu64 "\t%.*s\t%" PRIu64 "\t%.*s\n",
                   image->text->header.sh_addr + slot * CU_SLOT_BYTES, CU_SHOW(frame->function),
                   CU_SHOW(frame->file), frame->line, CU_SHOW(frame->declared_file),
                   frame->declared_line, CU_SHOW(frame->build_folder));
    }
    cu_close_debug_info(info);
}

int main(int argc, char **argv) {
    CuArena arena = {0};
    CuContext context = {0};
    CuBuilds builds = {0};
    if (argc == 1) {
        for (char line[CU_MAX_NAME_BYTES]; fgets(line, sizeof line, stdin);)
            puts(cu_readable_name(&arena, (CuText){line, strcspn(line, "\n")}).data);
    } else if (cu_add_found_build(&context, &arena, cu_text(argv[1]), &(CuTexts){0}, &builds)) {
        print_sources(&builds.programs.items[0]->image);
    }
    cu_close_builds(&builds);
    cu_arena_free(&arena);
    return 0;
}
