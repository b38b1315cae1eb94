"""`--format lcov`, and the lines that the page marks as never run."""
import re

import pool
from harness import STAGES, read, sh, write
from pool import SUITE, line_of

FEES = '''typedef unsigned long long u64;
void sol_log_(const char *, u64);
__attribute__((noinline)) static void refuse(void) {
    sol_log_("<too large>", 11);
}
static u64 with_fee(u64 amount) {
    for (volatile int i = 0; i < 7; i++)
        sol_log_("a round", 7);
    if (amount > 5000000000)
        refuse();
    return amount;
}
'''


def record():
    pool.C.create()
    write("fees.h", FEES)
    pool.C.build()
    sh(f"cu-ci test --profile -- {SUITE}")


def counts(tracefile, file, kind):
    (part,) = (part for part in tracefile.split("end_of_record") if f"SF:{file}\n" in part)
    return re.findall(rf"^{kind}:(\d+),(.+)", part, re.M)


def test_lcov_counts_lines_and_functions_and_genhtml_reads_it():
    record()
    tracefile = sh("cu-ci run --format lcov").out
    runs = {int(line): int(count) for line, count in counts(tracefile, "fees.h", "DA")}
    assert [runs.get(line_of("fees.h", text)) for text in ("a round", "too large", "refuse();", "typedef")] == [
        7, 0, 0, None]
    assert (str(line_of("pool.c", "Instruction: Quote")), "3") in counts(tracefile, "pool.c", "DA")
    assert counts(tracefile, "fees.h", "FN") == [("3", "refuse"), ("6", "with_fee")]
    assert counts(tracefile, "fees.h", "FNDA") == [("0", "refuse"), ("1", "with_fee")]
    assert sh(f"cu-parse .cu/capture.ndjson | {STAGES} | cu-render --format lcov").out == tracefile

    write("lcov.info", tracefile)
    done = sh("genhtml lcov.info --output-directory html")
    assert "(3 of 4 functions)" in done.out and "WARNING" not in done.err


def test_the_lines_of_the_whole_program_outlast_the_profile_that_held_them():
    record()
    write("cu-profiler.yaml", "ignore: [5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf::Deposit]\n")
    tracefile = sh("cu-ci run --format lcov").out
    assert counts(tracefile, "fees.h", "FNDA") == [("0", "refuse"), ("0", "with_fee")]


def test_the_page_marks_the_lines_that_never_ran():
    record()
    sh("cu-ci run --format html --output page.html")
    panels, section = read("page.html").split("Lines that never ran")
    assert "fees.h: 3 of " in section and "&lt;too large&gt;" in section and "a round" not in section
    assert re.search(r"never ran.*refuse\(\);", panels)


def test_a_run_with_no_source_lines_has_no_lcov():
    assert "--profile" in sh("cu-ci run $FIXTURES/runtime/48_marker_nested.log --format lcov", 3).err
