#include "explain.h"

#include "data/value.h"
#include "io/child.h"

#define NOTHING "nothing was recorded: "
/* How the name begins under which the hooks file the damage of tests that got no names. */
#define NO_NAMES "(no names under "

typedef struct Cause {
    const char *programs; /* any of which, in the command, makes it the likely one */
    const char *text;
} Cause;

static const Cause causes[] = {
    {"bun bunx deno", "Bun and Deno take no preload. Run the tests with Node, or print their logs "
                      "as logs.md describes"},
    {"pytest python python3 tox uv poetry",
     "only JavaScript and Rust tests can be recorded, and not Python's. Print their logs as "
     "logs.md describes"},
    {"turbo", "Turborepo ran no test that loads a runtime. On a cache hit it only shows the old "
              "output, so pass it --force"},
    {"nx", "Nx ran no test that loads a runtime. On a cache hit it only shows the old output, so "
           "pass it --skip-nx-cache"},
    {"cargo", "no runtime was loaded. No test used LiteSVM, Mollusk or solana-program-test, or the "
              "command sets RUSTC_WRAPPER itself, or cargo is older than 1.79"},
};

static bool has_word(CuText text, CuText word) {
    while (text.length) {
        CuText each = cu_take_word(&text);
        while (cu_take(&each, "\"") || cu_take(&each, "'"))
            continue;
        if (cu_equal(cu_path_stem(each), word))
            return true;
    }
    return false;
}

static bool has_any_word(CuText text, const char *words) {
    for (CuText left = cu_text(words); left.length;)
        if (has_word(text, cu_take_word(&left)))
            return true;
    return false;
}

static CuText script_in(CuArena *arena, const char *path, const char *name) {
    CuValue root;
    if (!cu_load_document(&(CuContext){0}, arena, path, &root))
        return (CuText){0};
    return cu_text_in(cu_value_get(&root, "scripts"), name);
}

/* The command's words, and those of the scripts that it is likely to have run. */
static CuText words_of(CuArena *arena, const CuTexts *command) {
    CuText words = {0};
    CU_EACH (const CuText, word, *command)
        words = cu_format(arena, "%.*s %s", CU_SHOW(words), word->data);
    if (has_any_word(words, "anchor"))
        words = cu_format(arena, "%s %.*s", words.data,
                          CU_SHOW(script_in(arena, "Anchor.toml", "test")));
    if (!has_any_word(words, "npm yarn pnpm"))
        return words;
    for (CuText left = words; left.length;) {
        const char *name = cu_copy(arena, cu_take_word(&left)).data;
        words = cu_format(arena, "%s %.*s", words.data,
                          CU_SHOW(script_in(arena, "package.json", name)));
    }
    return words;
}

static void explain_nothing(CuContext *context, CuText words, const CuTexts *loaded) {
    if (loaded->count) {
        cu_note(context, CU_QUIET, NOTHING "the tests loaded %s, and sent it no transaction",
                loaded->items[0].data);
        return;
    }
    const char *text = "no runtime was loaded. No test used LiteSVM, bankrun, Mollusk, "
                       "solana-program-test or a node, or the command replaces NODE_OPTIONS or "
                       "drops its environment, as Docker does";
    for (size_t i = CU_LENGTH(causes); i--;)
        if (has_any_word(words, causes[i].programs))
            text = causes[i].text;
    cu_note(context, CU_QUIET, NOTHING "%s", text);
}

static void explain_damage(CuContext *context, const CuRecording *recording, const CuSpool *spool,
                           CuText test) {
    if (cu_is(test, CU_RECORDER_TEST) && !spool->problems.count)
        cu_note(context, CU_QUIET,
                "a test process could not write all that it saw. Unless it was killed, the "
                "temporary folder's disk was full: set TMPDIR to a folder with more room");
    if (recording->exit_code || !cu_take(&test, NO_NAMES) || !cu_take_suffix(&test, ")"))
        return;
    if (cu_is(test, "cargo"))
        cu_note(
            context, CU_QUIET,
            "no test under cargo got a name, so the recording is damaged: the test program was "
            "moved or comes from a nextest archive, or only doc tests and benches sent anything");
    else
        cu_note(context, CU_QUIET,
                "no test under %.*s got a name, so the recording is damaged: this cu-record does "
                "not know that runner, or that version of it. Upgrade cu-tools, or use one that "
                "recording.md lists",
                CU_SHOW(test));
}

static bool may_be_seeding(const CuRecording *recording, const CuSpool *spool, CuText words) {
    bool has_tests = spool->tests.count || spool->loaded.count || has_any_word(words, "cargo");
    return recording->seed.data && has_tests && !cu_relayed_signal();
}

void cu_explain_recording(CuContext *context, const CuRecording *recording, const CuSpool *spool) {
    CU_EACH (const CuText, problem, spool->problems)
        cu_note(context, CU_QUIET, "%s", problem->data);
    bool is_empty = true;
    for (size_t i = 0; i < spool->tests.count; i++) {
        const CuSpooledTest *test = spool->tests.items[i];
        if (test->samples)
            explain_damage(context, recording, spool, test->name);
        is_empty &= !test->samples && !test->pending;
    }
    CuArena arena = {0};
    CuText words = words_of(&arena, recording->command);
    if (recording->exit_code && may_be_seeding(recording, spool, words))
        cu_note(context, CU_QUIET,
                "keys and random numbers were seeded, which may be why the tests failed. If they "
                "pass without cu-tools, try --no-seed");
    /* A command that failed has shown its own reason. */
    if (!recording->exit_code && is_empty && !(spool->problems.count && spool->loaded.count))
        explain_nothing(context, words, &spool->loaded);
    cu_arena_free(&arena);
}
