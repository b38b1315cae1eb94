#include "base/escape.h"
#include "base/path.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"

/* Each leaves `line` absent when its file names no tests. */
typedef bool Finder(CuContext *context, CuArena *arena, const CuValue *file, CuText *line);

static bool from_anchor(CuContext *context, CuArena *arena, const CuValue *file, CuText *line) {
    (void)arena;
    CuText cluster = cu_text_in(cu_value_get(file, "provider"), "cluster");
    bool is_local = !cluster.length || cu_equal_ignoring_case(cluster, CU_TEXT("localnet")) ||
                    cu_starts(cluster, "http://127.0.0.1") ||
                    cu_starts(cluster, "http://localhost");
    if (!is_local)
        return cu_fail(context, CU_EXIT_USAGE,
                       "the cluster in Anchor.toml is not local, and `anchor test` would deploy "
                       "there; run `cu-ci test -- anchor test --provider.cluster localnet`");
    *line = CU_TEXT("anchor test");
    return true;
}

static bool from_package(CuContext *context, CuArena *arena, const CuValue *file, CuText *line) {
    (void)context;
    CuText script = cu_text_in(cu_value_get(file, "scripts"), "test");
    if (!script.length || cu_contains(script, "no test specified"))
        return true;
    const char *program = cu_find_package_manager(arena).name;
    *line = cu_format(arena, "%s test", cu_find_on_path(arena, program).data ? program : "npm");
    return true;
}

static bool from_cargo(CuContext *context, CuArena *arena, const CuValue *file, CuText *line) {
    (void)context;
    (void)file;
    *line = cu_cargo_test_line(arena);
    return true;
}

static const struct Manifest {
    const char *path;
    Finder *find;
    bool is_read; /* else it is enough that the file is there */
} manifests[] = {
    {"Anchor.toml", from_anchor, true},
    {"package.json", from_package, true},
    {"Cargo.toml", from_cargo, false},
};

bool cu_find_test_command(CuContext *context, CuArena *arena, CuText *line) {
    for (size_t i = 0; i < CU_LENGTH(manifests); i++) {
        const struct Manifest *manifest = &manifests[i];
        CuValue file = {0};
        if (!cu_file_exists(manifest->path))
            continue;
        if ((manifest->is_read && !cu_load_document(context, arena, manifest->path, &file)) ||
            !manifest->find(context, arena, &file, line))
            return false;
        if (!line->length)
            continue;
        cu_note(context, CU_NOTE, "running `%s`, chosen from %s", line->data, manifest->path);
        return true;
    }
    return cu_fail(context, CU_EXIT_USAGE,
                   "no test command was given, and this folder has no Anchor.toml, no Cargo.toml "
                   "and no package.json with a test script; run `cu-ci test -- COMMAND`, or set "
                   "`test.command` in the config");
}

static bool needs_shell(CuText line) {
    for (size_t i = 0; i < line.length; i++)
        if (!cu_is_alnum(line.data[i]) && !strchr(" _-./:,+@%", line.data[i]))
            return true;
    CuText first = cu_take_word(&line);
    return !first.length || cu_has_word(CU_TEXT(". : command eval exec exit source time"), first);
}

CuTexts cu_command_of_line(CuArena *arena, CuText line) {
    CuTexts command = {0};
    if (needs_shell(line)) {
        *CU_APPEND(arena, command) = CU_TEXT("sh");
        *CU_APPEND(arena, command) = CU_TEXT("-c");
        *CU_APPEND(arena, command) = cu_copy(arena, line);
        return command;
    }
    for (CuText word = {0}; (word = cu_take_word(&line)).length;)
        *CU_APPEND(arena, command) = cu_copy(arena, word);
    return command;
}

CuText cu_quote_command(CuArena *arena, const CuTexts *command) {
    CuText here = cu_resolve_path(arena, ".");
    CuBuffer line = {0};
    CU_EACH (const CuText, word, *command) {
        cu_puts(&line, line.length ? " " : "");
        bool is_ours = here.length && cu_is_inside(*word, here);
        cu_put_shell(&line,
                     is_ours ? cu_join(arena, CU_TEXT("."), cu_after(*word, here.length)) : *word);
    }
    CuText text = cu_copy(arena, cu_buffer_text(&line));
    cu_buffer_free(&line);
    return text;
}

CuText cu_line_of_command(CuArena *arena, const CuTexts *command) {
    bool is_line =
        command->count == 3 && cu_is(command->items[0], "sh") && cu_is(command->items[1], "-c");
    return is_line ? command->items[2] : cu_quote_command(arena, command);
}

CuText cu_configured_line(CuArena *arena, const CuConfig *config) {
    const CuTexts *command = &config->test.command;
    return command->count == 1 ? command->items[0] : cu_line_of_command(arena, command);
}
