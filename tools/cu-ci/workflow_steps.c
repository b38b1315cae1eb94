#include "workflow_steps.h"

#include "base/escape.h"
#include "base/path.h"
#include "base/utf8.h"
#include "data/json_writer.h"
#include "io/paths.h"

bool cu_is_made_of(CuText text, const char *punctuation) {
    for (size_t i = 0; i < text.length; i++)
        if (!cu_is_alnum(text.data[i]) && !(text.data[i] && strchr(punctuation, text.data[i])))
            return false;
    return text.length > 0;
}

CuText cu_path_from_root(CuArena *arena, CuText path) {
    CuTexts folders = cu_folders_up_to_root(arena);
    CuText root = cu_resolve_path(
        arena, cu_join(arena, CU_TEXT("./"), folders.items[folders.count - 1]).data);
    CuText folder = cu_resolve_path(arena, ".");
    while (cu_take(&path, "../"))
        folder = cu_parent_path(folder);
    CuText whole = cu_format(arena, "%.*s/%.*s", CU_SHOW(folder), CU_SHOW(path));
    cu_take_suffix(&whole, "/");
    return cu_is_inside(whole, root) ? cu_copy(arena, cu_after(whole, root.length + 1))
                                     : CU_TEXT(".");
}

/* YAML reads some bare words as numbers, booleans or null. */
static bool can_be_bare(CuText value) {
    if (!cu_is_made_of(value, " _-./@+") || cu_ends(value, " "))
        return false;
    bool is_word = cu_is_lower(value.data[0]) || cu_is_upper(value.data[0]);
    return cu_starts(value, "./") ||
           (is_word && (value.length > strlen("false") || cu_contains(value, " ")));
}

void cu_put_setting(CuWorkflow *workflow, const char *indented_key, CuText value) {
    CuBuffer text = {0};
    for (const char *opening = NULL; (opening = cu_find(value, CU_TEXT("${{")));) {
        cu_put_repaired(&text, cu_span(value.data, opening));
        cu_puts(&text, "${{ '${{' }}");
        value = cu_span(opening + strlen("${{"), cu_end(value));
    }
    cu_put_repaired(&text, value);
    cu_printf(&workflow->out, "%s: ", indented_key);
    if (can_be_bare(cu_buffer_text(&text)))
        cu_put(&workflow->out, cu_buffer_text(&text));
    else
        cu_put_json_string(&workflow->out, cu_buffer_text(&text));
    cu_putc(&workflow->out, '\n');
    cu_buffer_free(&text);
}

void cu_put_unknown(CuWorkflow *workflow, CuText sentence) {
    workflow->unknowns++;
    cu_puts(&workflow->out, "\n      # TODO: ");
    cu_put_terminal(&workflow->out, sentence);
}

void cu_put_step(CuWorkflow *workflow, const char *name, CuText folder, CuText script) {
    cu_printf(&workflow->out, "\n      - name: %s\n", name);
    folder = folder.data ? cu_path_from_root(workflow->arena, folder) : CU_TEXT(".");
    if (!cu_is(folder, "."))
        cu_put_setting(workflow, "        working-directory", folder);
    cu_puts(&workflow->out, "        run: |\n");
    while (script.length) {
        CuText line = cu_take_until(&script, '\n');
        cu_printf(&workflow->out, "          %.*s\n", CU_SHOW(line));
    }
}

bool cu_runs_any(const CuWorkflow *workflow, const char *words) {
    CuText tools = workflow->tools;
    for (size_t start = 0, at = 0; at <= tools.length; at++) {
        if (at < tools.length && cu_is_made_of((CuText){tools.data + at, 1}, "_-."))
            continue;
        if (at > start && cu_has_word(cu_text(words), (CuText){tools.data + start, at - start}))
            return true;
        start = at + 1;
    }
    return false;
}
