#include "harness.h"

#include "base/memory.h"

/* What follows `marker`, where that begins a word. Absent when it is not there. */
static CuText after_marker(CuText text, const char *marker) {
    const char *at = cu_find(text, cu_text(marker));
    if (!at || (at > text.data && (cu_is_alnum(at[-1]) || at[-1] == '_')))
        return (CuText){0};
    return cu_span(at + strlen(marker), cu_end(text));
}

/* Not `println!("CU_SCENARIO x")` in a compiler's warning, nor a string in a dump. */
static bool read_scenario(CuEvents *events, CuText text) {
    CuText name = after_marker(text, "CU_SCENARIO");
    if (!name.data || (name.length && !cu_is_space(name.data[0])))
        return false;
    CuText before = cu_span(text.data, name.data);
    if (cu_contains(before, "\"") || cu_contains(before, "'") || cu_contains(before, "`"))
        return false;
    cu_set_scenario(events, cu_trim(name), CU_EXPECT_NONE, false);
    return true;
}

/* `START [ ] binary NAME`, `PASS [ 0.1s] binary NAME` and `--- STDERR: binary NAME ---`. */
static bool read_nextest(CuEvents *events, CuText text) {
    static const char *const markers[] = {"START  ", "START [",  "PASS [",
                                          "FAIL [",  "STDOUT: ", "STDERR: "};
    for (size_t i = 0; i < CU_LENGTH(markers); i++) {
        CuText rest = after_marker(text, markers[i]);
        if (cu_ends(cu_text(markers[i]), "["))
            cu_take_until(&rest, ']');
        cu_take_suffix(&rest, "---");
        CuText name = {0};
        size_t words = 0;
        for (CuText word; (word = cu_take_word(&rest)).length; words++)
            name = word;
        if (words >= 2) {
            cu_set_test(events, name);
            return true;
        }
    }
    return false;
}

static CuText libtest_name(CuText text, CuText *outcome) {
    const char *dots = cu_find(text, CU_TEXT(" ..."));
    if (!dots)
        return (CuText){0};
    *outcome = cu_trim(cu_span(dots + strlen(" ..."), cu_end(text)));
    CuText before = cu_span(text.data, dots);
    cu_take_suffix(&before, " - should panic");
    CuText name = {cu_end(before), 0};
    while (name.data > before.data && name.data[-1] != ' ')
        name = (CuText){name.data - 1, name.length + 1};
    return cu_ends(cu_span(before.data, name.data), "test ") ? name : (CuText){0};
}

static bool read_libtest(CuEvents *events, CuText text, bool named_by_nextest) {
    CuText section = after_marker(text, "---- ");
    if (cu_take_suffix(&section, " stdout ----")) {
        cu_set_test(events, section);
        return true;
    }
    CuText outcome = {0};
    CuText name = libtest_name(text, &outcome);
    /* With its outcome on the same line, the test has ended, and what follows is another's. */
    bool ended =
        cu_starts(outcome, "ok") || cu_starts(outcome, "FAILED") || cu_starts(outcome, "ignored");
    if (name.length && !named_by_nextest)
        cu_set_test(events, ended ? (CuText){0} : name);
    return name.length > 0;
}

bool cu_begins_test_process(CuText line) {
    return cu_ends(cu_trim(line), "running 1 test");
}

bool cu_read_harness_line(CuEvents *events, CuText text, CuNextest *nextest) {
    text = cu_trim(text);
    bool libtest = read_libtest(events, text, *nextest != CU_NO_NEXTEST);
    if (read_scenario(events, text) || libtest)
        return true;
    if (read_nextest(events, text)) {
        *nextest = CU_NEXTEST_NAMED;
        return true;
    }
    if (!*nextest || !cu_begins_test_process(text))
        return false;
    if (*nextest == CU_NEXTEST_RUNNING)
        cu_set_test(events, (CuText){0});
    *nextest = CU_NEXTEST_RUNNING;
    return true;
}
