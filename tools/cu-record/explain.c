#include "explain.h"

#include "data/value.h"

#define NOTHING "nothing was recorded: "

static bool has_word(CuText text, const char *word) {
    while (text.length) {
        CuText each = cu_take_word(&text);
        while (cu_take(&each, "\"") || cu_take(&each, "'"))
            continue;
        if (cu_is(cu_path_stem(each), word))
            return true;
    }
    return false;
}

static CuText test_script_in(CuArena *arena, const char *path) {
    CuValue root;
    if (!cu_load_document(&(CuContext){0}, arena, path, &root))
        return (CuText){0};
    return cu_value_text(cu_value_get(cu_value_get(&root, "scripts"), "test"));
}

/* The command's words, and those of the scripts that it is likely to have run. */
static CuText words_of(CuArena *arena, const CuTexts *command) {
    CuText words = {0};
    CU_EACH (const CuText, word, *command)
        words = cu_format(arena, "%.*s %s", CU_SHOW(words), word->data);
    if (has_word(words, "anchor"))
        words =
            cu_format(arena, "%s %.*s", words.data, CU_SHOW(test_script_in(arena, "Anchor.toml")));
    if (has_word(words, "npm") || has_word(words, "yarn") || has_word(words, "pnpm"))
        words =
            cu_format(arena, "%s %.*s", words.data, CU_SHOW(test_script_in(arena, "package.json")));
    return words;
}

static void explain_nothing(CuContext *context, const CuTexts *command, const CuTexts *loaded) {
    CuArena arena = {0};
    CuText words = words_of(&arena, command);
    if (loaded->count)
        cu_note(context, CU_QUIET, NOTHING "the tests loaded %s, and sent it no transaction",
                loaded->items[0].data);
    else if (has_word(words, "bun") || has_word(words, "bunx") || has_word(words, "deno"))
        cu_note(context, CU_QUIET,
                NOTHING "Bun and Deno take no preload. Run the tests with Node, or print their "
                        "logs as getting-logs.md describes");
    else if (has_word(words, "cargo"))
        cu_note(context, CU_QUIET,
                NOTHING "no runtime was loaded. No test used LiteSVM, Mollusk or "
                        "solana-program-test, or the command sets RUSTC_WRAPPER itself, or cargo "
                        "is older than 1.79");
    else
        cu_note(context, CU_QUIET,
                NOTHING "no runtime was loaded. No test used LiteSVM, bankrun, Mollusk, "
                        "solana-program-test or a node, or the command replaces NODE_OPTIONS or "
                        "drops its environment, as Docker and Turborepo do");
    cu_arena_free(&arena);
}

void cu_explain_recording(CuContext *context, const CuRecording *recording, const CuSpool *spool) {
    CU_EACH (const CuText, problem, spool->problems)
        cu_note(context, CU_QUIET, "%s", problem->data);
    for (size_t i = 0; i < spool->tests.count; i++)
        if (spool->tests.items[i]->first || spool->tests.items[i]->pending)
            return;
    /* A command that failed has shown its own reason. */
    if (!recording->exit_code && !(spool->problems.count && spool->loaded.count))
        explain_nothing(context, recording->command, &spool->loaded);
}
