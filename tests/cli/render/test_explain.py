"""`cu-ci explain`: the savings of a run, and the profile of one sample."""
import json
import re
import shutil

import pool
import pytest
import sbf
from harness import FIXTURES, read, report, sh, write
from pool import SUITE, line_of
from traces import derive

POOL = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"
VAULT_BUMP, FEES_BUMP = (derive(POOL, seed)[1] for seed in (b"vault", b"fees"))
# The instructions that set up a call go with it, and are in no promise.
SET_UP = 40


def build_wasteful(output, flags=""):
    sbf.build_c("wasteful.c", output, flags=f"-DVAULT_BUMP={VAULT_BUMP} -DFEES_BUMP={FEES_BUMP} {flags}")


def record_wasteful(flags="--profile"):
    pool.C.create()
    shutil.copy(FIXTURES / "programs/wasteful.c", ".")
    build_wasteful(pool.PROGRAM)
    sh(f"cu-ci test {flags} -- {SUITE}")


def costs(capture=""):
    return {name: each["measurement"]["total_cu"] for name, each in report(f"run {capture}").scenarios().items()}


def flat(text):
    return " ".join(text.split())


def with_fees(code):
    pool.C.create()
    write("fees.h", "typedef unsigned long long u64;\n" + code)


def test_following_each_kind_of_advice_saves_what_was_promised():
    record_wasteful()
    savings = report("explain").json()["savings"]
    assert [each["units"] for each in savings] == sorted((each["units"] for each in savings), reverse=True)
    by_macro = {re.search(r"/\* (\w+) \*/", each["text"])[1]: each for each in savings}
    assert {macro: each["id"] for macro, each in by_macro.items()} == {"hashed_search": "bump_search", **{
        kind: kind for kind in ("bump_search", "repeated_derivation", "formatting", "deserialising", "large_copy",
                                "logging")}}
    assert by_macro["bump_search"]["units"] == (255 - VAULT_BUMP) * 1500
    assert list(by_macro["logging"]["gains"]) == [f"{POOL}::Deposit", f"{POOL}::Quote"]
    before = costs()
    for macro, saving in by_macro.items():
        assert (saving["file"], saving["line"]) == ("wasteful.c", line_of("wasteful.c", f"/* {macro} */"))
        build_wasteful("advised.so", f"-D{macro}")
        sh("cu-replay --program advised.so .cu/capture.ndjson > advised.ndjson")
        for name, cost in costs("advised.ndjson").items():
            assert abs(before[name] - cost - saving["gains"].get(name, 0)) <= SET_UP, (macro, name)


def test_a_plain_recording_is_traced_for_the_ranking_and_for_the_tests_that_are_asked_for():
    record_wasteful(flags="")
    first = f"1. An address is derived twice: {(256 - VAULT_BUMP) * 1500:,} CU a call"
    place = f"wasteful.c:{line_of('wasteful.c', '/* repeated_derivation */')}"
    assert f"{first} {place}: sol_try_find" in flat(sh("cu-ci explain").out)
    assert "ctx.bumps" in sh("cu-ci explain .cu/capture.ndjson --format markdown").out
    assert {name for each in report("explain --test quotes").json()["savings"] for name in each["gains"]} == {
        f"{POOL}::Quote"}
    assert "no test whose name holds `nobody`" in sh("cu-ci explain --test nobody", 2).err
    assert "`cu-ci test`" in sh("cu-ci explain $FIXTURES/runtime/48_marker_nested.log", 3).err


def test_a_call_that_fails_has_no_savings_to_rank():
    record_wasteful()
    write("wasteful.c", read("wasteful.c").replace("quote();\n        return 0;", "quote();\n        return 1;"))
    build_wasteful(pool.PROGRAM)
    write("pool.test.cjs", re.sub(r"assert\(!.*", "", read("pool.test.cjs")))
    sh(f"cu-ci test --profile -- {SUITE}")
    assert {name for each in report("explain").json()["savings"] for name in each["gains"]} == {f"{POOL}::Deposit"}


@pytest.mark.parametrize("recording", ["--profile", ""], ids=["traced", "replayed"])
def test_the_profile_is_of_the_sample_in_the_headline(recording):
    with_fees('''static u64 with_fee(u64 amount) {
        for (volatile u64 i = 0; i < amount % 1000; i++) {}
        return amount; }''')
    pool.C.build()
    write("pool.test.cjs", read("pool.test.cjs") + 'test("deposits more", () => send([DEPOSIT, 500n]));')
    sh(f"cu-ci test {recording} -- {SUITE}")
    lines = map(json.loads, read(".cu/capture.ndjson").splitlines())
    charged = {line["cuTest"]: line["meta"]["computeUnitsConsumed"] for line in lines if "cuTest" in line}
    for flags, test in (("", "deposits more"), ("--test once", "deposits once")):
        text = sh(f"cu-ci explain Deposit {flags}").out
        assert f"test: pool.test.cjs > {test}" in text
        assert re.findall(r"([\d,]+) CU of its own", text) == [f"{charged['pool.test.cjs > ' + test]:,}"]
        assert report(f"explain Deposit {flags}").json()["call_tree"]["units_consumed"] == charged[
            f"pool.test.cjs > {test}"]
    assert "has a sample of this scenario" in sh("cu-ci explain Deposit --test quotes", 2).err


def deposit_profile():
    sh(f"cu-ci test --profile -- {SUITE}")
    return report("explain Deposit").json()["profiles"][0]


@pytest.mark.parametrize("inlining", ["noinline", "always_inline"])
def test_a_helper_is_split_by_the_lines_that_call_it(inlining):
    with_fees(f'''void sol_log_(const char *, u64);
        __attribute__(({inlining})) static void say(u64 length) {{ sol_log_((char *)0x300000000, length); }}
        static u64 with_fee(u64 amount) {{
            say(1000);
            say(3000);
            return amount; }}''')
    pool.C.build()
    calls = deposit_profile()["helper_calls"]
    assert [(each["function"], each["line"], each["units"] // 100) for each in calls] == [
        ("say", 6, 30), ("say", 5, 10)]
    assert re.search(r"Lines that call say +CU +Share\n +fees.h:6 +3,0\d\d ", sh("cu-ci explain Deposit").out)


def test_a_line_that_holds_most_of_a_call_is_split_by_what_it_calls():
    with_fees('''#include "vendor/checks.h"
        static u64 with_fee(u64 amount) { return owner(300) + seeds(100) + amount; }''')
    write("vendor/checks.h", '''
        __attribute__((noinline)) static u64 spin(volatile u64 n) { while (n) n--; return n; }
        __attribute__((noinline)) static u64 owner(u64 n) { return spin(n) + 1; }
        __attribute__((always_inline)) static u64 seeds(u64 n) { return spin(n) + 2; }''')
    pool.C.build()
    profile = deposit_profile()
    whole = {each["name"]: each["inclusive_units"] for each in profile["functions"]}
    parts = {each["function"]: each["units"] for each in profile["library_calls"] if each["file"] == "fees.h"}
    assert list(parts) == ["owner", "seeds"] and parts["owner"] == whole["owner"]
    assert 0 <= sum(parts.values()) - whole["spin"] <= 10
    assert re.search(r"What fees.h:3 calls +CU +Share\n +owner .*\n +seeds ", sh("cu-ci explain Deposit").out)


def test_a_call_that_the_compiler_merged_goes_to_the_line_that_made_it():
    pool.C.create()
    write("pool.c", read("pool.c").rpartition("u64 entrypoint(")[0] + '''
        u64 entrypoint(const unsigned char *input) {
            volatile u64 *heap = (u64 *)0x300000000;
            if (skip_accounts(input)[8] == QUOTE) {
                sol_log_("Instruction: Quote", 18 + heap[1]++);
            } else {
                sol_log_("Instruction: Deposit", 20 + *heap);
            }
            return 0;
        }''')
    pool.C.build()
    code = sh(f"llvm-objdump -d --triple=bpfel --disassemble-symbols=entrypoint {pool.SYMBOLS}").out
    assert code.count("call ") == 1
    top = deposit_profile()["source_lines"][0]
    assert (top["line"], top["units"] // 100) == (line_of("pool.c", "20 + *heap"), 1)


@pytest.mark.toolchains
def test_a_line_with_a_closure_is_one_row():
    pool.RUST.create()
    profile = deposit_profile()
    functions = [each["name"] for file in profile["source_runs"] for each in file["functions"]]
    places = [(each["file"], each["line"]) for each in profile["source_lines"]]
    assert any("closure" in name for name in functions) and len(places) == len(set(places))
    assert ("src/lib.rs", line_of("src/lib.rs", "split_first")) in places
    assert not [each for each in profile["source_functions"] if "closure" in each["name"]]
