#include "base/escape.h"
#include "base/path.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"

static bool check_anchor_cluster(CuContext *context, const CuValue *anchor_toml) {
    CuText cluster = cu_text_in(cu_value_get(anchor_toml, "provider"), "cluster");
    bool is_local = !cluster.length || cu_equal_ignoring_case(cluster, CU_TEXT("localnet")) ||
                    cu_starts(cluster, "http://127.0.0.1") ||
                    cu_starts(cluster, "http://localhost");
    return is_local ||
           cu_fail(context, CU_EXIT_USAGE,
                   "the cluster in Anchor.toml is not local, and `anchor test` would deploy "
                   "there; run `cu-ci test -- anchor test --provider.cluster localnet`");
}

static bool has_test_script(const CuValue *package) {
    CuText script = cu_text_in(cu_value_get(package, "scripts"), "test");
    return script.length && !cu_contains(script, "no test specified");
}

static CuText package_test_line(CuArena *arena) {
    const char *program = cu_find_package_manager(arena).name;
    return cu_format(arena, "%s test", cu_find_on_path(arena, program).data ? program : "npm");
}

static bool choose(CuContext *context, CuText chosen, const char *manifest, CuText *line) {
    *line = chosen;
    cu_note(context, CU_NOTE, "running `%s`, chosen from %s", chosen.data, manifest);
    return true;
}

bool cu_find_test_command(CuContext *context, CuArena *arena, CuText *line) {
    CuValue file = {0};
    if (cu_file_exists("Anchor.toml"))
        return cu_load_document(context, arena, "Anchor.toml", &file) &&
               check_anchor_cluster(context, &file) &&
               choose(context, CU_TEXT("anchor test"), "Anchor.toml", line);
    if (cu_file_exists("package.json") && !cu_load_document(context, arena, "package.json", &file))
        return false;
    if (has_test_script(&file))
        return choose(context, package_test_line(arena), "package.json", line);
    if (cu_file_exists("Cargo.toml"))
        return choose(context, cu_cargo_test_line(arena), "Cargo.toml", line);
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
