#include "record/config.h"
#include "render.h"

/* In the order of cu_format_names. */
static CuRenderer *const renderers[] = {
    cu_render_table, cu_render_json, cu_render_markdown, cu_render_junit,      cu_render_csv,
    cu_render_tree,  cu_render_html, cu_render_folded,   cu_render_flamegraph, cu_render_limits,
};

CuRenderer *cu_find_renderer(CuContext *context, CuText format) {
    unsigned number =
        cu_enum_value(cu_format_names, cu_is(format, "md") ? CU_TEXT("markdown") : format);
    if (number)
        return renderers[number - 1];
    CuArena arena = {0};
    cu_set_error(context, CU_EXIT_USAGE, "--format must be %s, not `%.*s`",
                 cu_enum_choices(&arena, cu_format_names).data, CU_SHOW(format));
    cu_arena_free(&arena);
    return NULL;
}
