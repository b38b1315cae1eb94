#include "harness.h"

#include "base/memory.h"

enum { MAX_BINARIES = 4096, MAX_BINARY_NAME_BYTES = 256, CARGO_HASH_DIGITS = 16 };

void cu_harness_free(CuHarness *harness) {
    cu_arena_free(&harness->arena);
}

/* What follows `marker`, where that begins a word. Absent when it is not there. */
static CuText after_marker(CuText text, const char *marker) {
    const char *at = cu_find(text, cu_text(marker));
    if (!at || (at > text.data && (cu_is_alnum(at[-1]) || at[-1] == '_')))
        return (CuText){0};
    return cu_span(at + strlen(marker), cu_end(text));
}

/* The end of `text`, after the last of any of `separators`. */
static CuText last_part(CuText text, const char *separators) {
    size_t start = text.length;
    while (start > 0 && !strchr(separators, text.data[start - 1]))
        start--;
    return cu_after(text, start);
}

/* Ends the test before, and the scenario with it. An empty name begins no other. */
static void begin_test(CuHarness *harness, CuEvents *events, CuText name) {
    if (events->scenario.length && !harness->scenario_is_outer)
        cu_set_scenario(events, (CuText){0}, CU_EXPECT_NONE, false);
    cu_set_test(events, name);
}

static void begin_run(CuHarness *harness, CuEvents *events) {
    harness->scenario_is_outer = events->scenario.length && !harness->scenario_is_inner;
    begin_test(harness, events, (CuText){0});
}

/* Not `println!("CU_SCENARIO x")` in a compiler's warning, nor a string in a dump. */
static bool read_scenario(CuHarness *harness, CuEvents *events, CuText text) {
    CuText name = after_marker(text, "CU_SCENARIO");
    if (!name.data || (name.length && !cu_is_space(name.data[0])))
        return false;
    CuText before = cu_span(text.data, name.data);
    if (cu_contains(before, "\"") || cu_contains(before, "'") || cu_contains(before, "`"))
        return false;
    /* libtest names a test before its output only when it runs them one at a time. */
    if (harness->test_count > 1 && !events->test.length) {
        cu_report_problem(events, "CU_SCENARIO lines come from tests that may run in parallel, so "
                                  "they name nothing; run the tests with --test-threads=1 and "
                                  "without --quiet, or record them with `cu-ci test`");
        return true;
    }
    harness->scenario_is_inner = events->test.length || harness->test_count || harness->nextest;
    harness->scenario_is_outer = false;
    cu_set_scenario(events, cu_trim(name), CU_EXPECT_NONE, false);
    return true;
}

static void name_by_nextest(CuHarness *harness, CuEvents *events, CuText binary, CuText name) {
    if (!harness->nextest)
        begin_run(harness, events);
    harness->nextest = CU_NEXTEST_NAMED;
    harness->test_count = 0;
    /* One test's stdout and stderr each have a heading. */
    if (cu_equal(cu_buffer_text(&events->test), name) &&
        cu_equal(cu_buffer_text(&events->test_binary), binary))
        return;
    begin_test(harness, events, name);
    cu_set_test_binary(events, binary);
}

/* `START [ ] BINARY NAME`, `PASS [ 0.1s] BINARY NAME` and `--- STDERR: BINARY NAME ---`. */
static bool read_nextest(CuHarness *harness, CuEvents *events, CuText text) {
    static const char *const markers[] = {"START  ", "START [",  "PASS [",
                                          "FAIL [",  "STDOUT: ", "STDERR: "};
    for (size_t i = 0; i < CU_LENGTH(markers); i++) {
        CuText rest = after_marker(text, markers[i]);
        if (cu_ends(cu_text(markers[i]), "["))
            cu_take_until(&rest, ']');
        cu_take_suffix(&rest, "---");
        CuText binary = {0};
        CuText name = {0};
        for (CuText word; (word = cu_take_word(&rest)).length; name = word)
            binary = name;
        if (binary.length) {
            name_by_nextest(harness, events, binary, name);
            return true;
        }
    }
    return false;
}

/* `---- NAME stdout ----`, over the output that libtest held back. */
static bool read_libtest_section(CuHarness *harness, CuEvents *events, CuText text) {
    CuText name = after_marker(text, "---- ");
    if (!cu_take_suffix(&name, " stdout ----"))
        return false;
    begin_test(harness, events, name);
    return true;
}

/* `test NAME ... `, which the test's output or its outcome follows. */
static bool read_libtest_test(CuHarness *harness, CuEvents *events, CuText text) {
    const char *dots = cu_find(text, CU_TEXT(" ..."));
    if (!dots)
        return false;
    CuText before = cu_span(text.data, dots);
    cu_take_suffix(&before, " - should panic");
    CuText name = last_part(before, " ");
    if (!name.length || !cu_ends(cu_span(before.data, name.data), "test "))
        return false;
    /* With its outcome on the same line, the test has ended, and what follows is another's. */
    CuText outcome = cu_trim(cu_span(dots + strlen(" ..."), cu_end(text)));
    bool ended =
        cu_starts(outcome, "ok") || cu_starts(outcome, "FAILED") || cu_starts(outcome, "ignored");
    if (!harness->nextest)
        begin_test(harness, events, ended ? (CuText){0} : name);
    return true;
}

/* `running N tests`. */
static bool read_libtest_start(CuHarness *harness, CuEvents *events, CuText text) {
    CuText rest = after_marker(text, "running ");
    uint64_t count = 0;
    if (!cu_take_count(&rest, &count) || !(cu_is(rest, " test") || cu_is(rest, " tests")))
        return false;
    if (!harness->nextest) {
        begin_run(harness, events);
        harness->test_count = count;
        return true;
    }
    if (harness->nextest == CU_NEXTEST_RUNNING)
        begin_test(harness, events, (CuText){0});
    harness->nextest = CU_NEXTEST_RUNNING;
    return true;
}

/* `test result: ok. ...`. nextest shows the same test's stderr after it. */
static bool read_libtest_end(CuHarness *harness, CuEvents *events, CuText text) {
    CuText outcome = after_marker(text, "test result: ");
    if (!cu_starts(outcome, "ok. ") && !cu_starts(outcome, "FAILED. "))
        return false;
    harness->test_count = 0;
    if (!harness->nextest)
        begin_test(harness, events, (CuText){0});
    return true;
}

/* A binary's file name, less the `-HASH` that changes with the build. Absent when it has none. */
static CuText without_hash(CuText file) {
    size_t hash_length = last_part(file, "-").length;
    if (hash_length != CARGO_HASH_DIGITS || file.length <= hash_length + 1)
        return (CuText){0};
    return (CuText){file.data, file.length - hash_length - 1};
}

/* Packages of a workspace may each have a tests/NAME.rs. The second is `NAME (2)`. */
static void name_binary(CuHarness *harness, CuEvents *events, CuText file) {
    CuText name = without_hash(file);
    size_t number = 1;
    size_t at = 0;
    for (; at < harness->binaries.count && !cu_equal(harness->binaries.items[at], file); at++)
        if (cu_equal(without_hash(harness->binaries.items[at]), name))
            number++;
    if (at == harness->binaries.count && at < MAX_BINARIES)
        *CU_APPEND(&harness->arena, harness->binaries) = cu_copy(&harness->arena, file);
    CuBuffer numbered = {0};
    cu_put(&numbered, name);
    if (number > 1)
        cu_printf(&numbered, " (%zu)", number);
    cu_set_test_binary(events, cu_buffer_text(&numbered));
    cu_buffer_free(&numbered);
}

/* `Running tests/NAME.rs (target/debug/deps/NAME-HASH)`. */
static bool read_cargo_binary(CuHarness *harness, CuEvents *events, CuText text) {
    CuText path = after_marker(text, "Running ");
    if (!cu_take_suffix(&path, ")"))
        return false;
    cu_take_suffix(&path, ".exe");
    CuText file = last_part(path, "/\\");
    if (!without_hash(file).length || file.length > MAX_BINARY_NAME_BYTES)
        return false;
    harness->nextest = CU_NO_NEXTEST;
    harness->test_count = 0;
    begin_run(harness, events);
    name_binary(harness, events, file);
    return true;
}

bool cu_read_harness_line(CuHarness *harness, CuEvents *events, CuText text) {
    text = cu_trim(text);
    /* A test's first output stands on the line that names it. */
    bool names_test =
        read_libtest_section(harness, events, text) || read_libtest_test(harness, events, text);
    bool is_read =
        read_scenario(harness, events, text) || names_test || read_nextest(harness, events, text) ||
        read_libtest_start(harness, events, text) || read_libtest_end(harness, events, text) ||
        read_cargo_binary(harness, events, text);
    events->has_memory |= is_read;
    return is_read;
}
