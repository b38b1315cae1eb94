"""The cache of the C linters' passes."""
import pytest
from harness import sh, write


@pytest.mark.parametrize("edit, flags, finding", [
    ("sed -i 's| // NOLINT||' a.h", "", "macro-parentheses"), ("true", "-DNEXT", "macro-parentheses"),
    ("sed -i 's/macro-parentheses/*/' .clang-tidy", "", "reserved-identifier"),
    ("echo 'static int idle;' >> a.c", "-Wall", "unused-variable")])
def test_a_remembered_lint_pass_hides_no_finding(edit, flags, finding):
    write(".clang-tidy", "{Checks: '-*,bugprone-macro-parentheses', WarningsAsErrors: '*', HeaderFilterRegex: a.h}")
    write("a.h", "#define TWICE(n) n * 2 // NOLINT\n#ifdef NEXT\n#define AFTER(n) n + 1\n#endif\n")
    write("a.c", '#include "a.h"\nint _Reserved;\n')
    lint = "$ROOT/tests/lint-c passes a.c"
    sh(f"{lint} && {edit}")
    for _ in range(2):
        assert finding in sh(f"{lint} {flags}", 1).err
