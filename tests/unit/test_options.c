/* The command line parser, on a made-up program. */
#include "cli/options.h"
#include "unit.h"

#include <stdlib.h>

typedef struct Settings {
    bool all;
    CuSwitch strict;
    CuCount budget;
    CuReal share;
    CuText output;
    CuTexts tags;
    CuPairs facts;
    unsigned colour;
} Settings;

static const char *const colours[] = {"red", "green", NULL};
static const CuOption options[] = {
    CU_OPTION("all", NULL, Settings, all, ""),
    CU_OPTION("strict", NULL, Settings, strict, ""),
    CU_OPTION("budget", "CU", Settings, budget, ""),
    CU_OPTION("share", "PCT", Settings, share, ""),
    CU_OPTION("output", "PATH", Settings, output, ""),
    CU_OPTION("tag", "TAG", Settings, tags, ""),
    CU_OPTION("fact", "KEY=VALUE", Settings, facts, ""),
    CU_CHOICE("colour", "NAME", Settings, colour, colours, ""),
};
static const CuOptionGroup group = CU_OPTION_GROUP("Test", Settings, options);
static const CuCommand save = {.name = "baseline save", .groups = {&group}};
static const CuCommand list = {.name = "list"};
static const CuCommand *const commands[] = {&save, &list, NULL};
static const CuCommand program = {.name = "tool", .groups = {&group}, .commands = commands};

typedef struct Parsed {
    CuContext context;
    CuArena arena;
    CuInvocation invocation;
    CuCommonSettings common;
} Parsed;

static int set_up(void **state) {
    *state = cu_allocate(1, sizeof(Parsed));
    return 0;
}

static int tear_down(void **state) {
    Parsed *parsed = *state;
    cu_arena_free(&parsed->arena);
    free(parsed);
    return 0;
}

/* NULL when the line is refused. */
static const Settings *parse(Parsed *parsed, const char *line) {
    char *argv[32] = {"tool"};
    int argc = 1;
    for (CuText rest = cu_text(line); rest.length;)
        argv[argc++] = (char *)cu_copy(&parsed->arena, cu_take_word(&rest)).data;
    parsed->context = (CuContext){0};
    parsed->invocation = (CuInvocation){.context = &parsed->context, .arena = &parsed->arena};
    if (!cu_parse_command_line(&program, argc, argv, &parsed->invocation, &parsed->common))
        return NULL;
    return cu_settings(&parsed->invocation, &group);
}

static void assert_refused(Parsed *parsed, const char *line, const char *message) {
    assert_null(parse(parsed, line));
    assert_int_equal(parsed->context.exit, CU_EXIT_USAGE);
    assert_string_equal(parsed->context.message, message);
}

static void a_value_may_be_attached_or_follow(void **state) {
    const Settings *settings = parse(*state, "--budget=1_400_000 --share 2.5 --colour GREEN");
    assert_int_equal(settings->budget.value, 1400000);
    assert_float_equal(settings->share.value, 2.5, 0);
    assert_int_equal(settings->colour, 2);
}

static void zero_and_false_are_not_absent(void **state) {
    const Settings *settings = parse(*state, "--budget 0 --strict=false");
    assert_true(settings->budget.known && settings->strict.known);
    assert_false(settings->strict.value || settings->share.known);
}

static void lists_repeat_and_the_last_scalar_wins(void **state) {
    const Settings *settings = parse(*state, "--tag a --output x --tag b --output y --fact k=v=w");
    assert_int_equal(settings->tags.count, 2);
    assert_string_equal(settings->output.data, "y");
    assert_string_equal(cu_pairs_get(&settings->facts, CU_TEXT("k")).data, "v=w");
}

static void two_dashes_end_the_flags(void **state) {
    Parsed *parsed = *state;
    assert_false(parse(parsed, "- -- --all list")->all);
    assert_ptr_equal(parsed->invocation.command, &program);
    assert_int_equal(parsed->invocation.operands.count, 3);
}

static void flags_may_stand_among_a_commands_words(void **state) {
    Parsed *parsed = *state;
    assert_true(parse(parsed, "--output list baseline --all save a.log")->all);
    assert_ptr_equal(parsed->invocation.command, &save);
    assert_int_equal(parsed->invocation.operands.count, 1);
}

static void a_missing_or_bad_value_is_refused(void **state) {
    assert_refused(*state, "--output --all", "--output needs a value: --output PATH");
    assert_refused(*state, "--fact k", "--fact must be KEY=VALUE, not `k`");
    assert_refused(*state, "--colour blue", "--colour must be red or green, not `blue`");
    assert_null(parse(*state, "--budget -1"));
    assert_null(parse(*state, "--budget 18446744073709551616"));
}

static void a_typo_gets_the_nearest_flag(void **state) {
    assert_refused(*state, "--bugdet 1", "unknown flag --bugdet; try --budget");
    assert_refused(*state, "--something-else", "unknown flag --something-else; try --help");
}

static void a_flag_of_another_command_names_that_command(void **state) {
    assert_refused(*state, "list --all", "--all is a flag of `tool baseline save`: give it there");
}

static void restated_flags_parse_to_the_same(void **state) {
    Parsed *parsed = *state;
    const char *line = "--all=true --strict=false --budget=0 --share=0.5 --tag=a --tag=b "
                       "--fact=k=v --colour=red";
    CuTexts words = {0};
    cu_restate_options(&parsed->arena, &group, parse(parsed, line), &words);
    CuText expected = cu_text(line);
    CU_EACH (const CuText, word, words)
        assert_true(cu_equal(*word, cu_take_word(&expected)));
    assert_int_equal(expected.length, 0);
}

#define PARSING(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        PARSING(a_value_may_be_attached_or_follow),
        PARSING(zero_and_false_are_not_absent),
        PARSING(lists_repeat_and_the_last_scalar_wins),
        PARSING(two_dashes_end_the_flags),
        PARSING(flags_may_stand_among_a_commands_words),
        PARSING(a_missing_or_bad_value_is_refused),
        PARSING(a_typo_gets_the_nearest_flag),
        PARSING(a_flag_of_another_command_names_that_command),
        PARSING(restated_flags_parse_to_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
