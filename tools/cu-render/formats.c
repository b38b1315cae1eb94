#include "formats.h"

#include "data/schema.h"

#define ROW(name, id) {name, cu_render_##id},

static const struct {
    const char *name;
    CuRenderer *renderer;
} formats[] = {CU_FORMATS(ROW){"md", cu_render_markdown}};

CuRenderer *cu_find_renderer(CuContext *context, CuText format) {
    for (size_t i = 0; i < CU_LENGTH(formats); i++)
        if (cu_equal_ignoring_case(format, cu_text(formats[i].name)))
            return formats[i].renderer;
    CuArena arena = {0};
    cu_set_error(context, CU_EXIT_USAGE, "--format must be %s, not `%.*s`",
                 cu_enum_choices(&arena, cu_format_names).data, CU_SHOW(format));
    cu_arena_free(&arena);
    return NULL;
}
