"""Programs and profiles through the whole pipeline: limits, baselines and every format."""
import csv
import io
import json
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest
import sbf
from harness import FIXTURES, STAGES, read, report, sh, write
from traces import PROGRAM, named, own_units, run, wire

DEMO = "$FIXTURES/sbf/demo.v0.so"
DEMO_BYTES = (FIXTURES / "sbf/demo.v0.so").stat().st_size
LOG = "$FIXTURES/runtime/48_marker_nested.log"
TRACES = "$FIXTURES/traces/48_marker_nested"

# It has no marker, and logs nothing that names a function.
VAULT = """
    typedef unsigned long u64;
    typedef struct { const void *at; u64 length; } Slice;
    extern void sol_sha256(const Slice *, u64, void *);
    extern void sol_try_find_program_address(const Slice *, u64, const void *, void *, void *);
    #define FN __attribute__((noinline))
    FN u64 check_owner(u64 n) { volatile u64 x = n; for (u64 i = 0; i < 20; i++) x = x + i; return x; }
    FN u64 accrue_interest(u64 n) { volatile u64 x = 1; while (n--) x = x * 3 ROUNDING; return x; }
    FN void sign(const void *input) { char out[32]; sol_sha256(&(Slice){input, HASHED}, 1, out); }
    u64 entrypoint(const u64 *input) {
        char address[33];
        for (u64 i = 0; i < SEARCHES; i++)
            sol_try_find_program_address(&(Slice){input, i}, 1, input, address, address + 32);
        check_owner(input[0]);
        accrue_interest(100 * *(const char *)(input + 2));
        sign(input);
        return 0;
    }
"""
PLAN = "".join(f'[[instruction]]\nscenario = "{name}"\nprogram_id = "{PROGRAM}"\ndata = "{data}"\n'
               for name, data in (("deposit", "02"), ("idle", "00")))


def build_vault(rounding="", hashed=20, searches=0):
    write("vault.c", VAULT)
    sbf.build_c("vault.c", "vault.so",
                flags=f"-DROUNDING='{rounding}' -DHASHED={hashed} -DSEARCHES={searches}")


def changes(scenario):
    return [(row["path"], row["delta_units"]) for row in scenario["baseline_comparison"].get("functions", [])]


def test_the_gate_names_the_function_that_became_more_expensive():
    write("bench.toml", PLAN)
    build_vault()
    bench = "bench --program vault.so --profile"
    sh(f"cu-ci {bench} && cu-ci baseline save .cu/bench/bench.log && cu-ci {bench}")

    # One more instruction in each of 200 rounds, and 10 more bytes hashed at two for a CU.
    build_vault("^ 5", hashed=30)
    failed = report(bench, 1)
    scenarios = failed.scenarios()
    assert changes(scenarios["deposit"]) == [("accrue_interest", 200), ("sign > sol_sha256", 5)]
    assert scenarios["deposit"]["baseline_comparison"]["delta_units"] == 205
    assert (scenarios["idle"]["status"], changes(scenarios["idle"])) == ("pass", [("sign > sol_sha256", 5)])
    write("report.json", failed.out)
    for form in ("table", "markdown", "html", "junit"):
        drawn = sh(f"cu-ci inspect report.json --format {form}").out.replace("\\_", "_")
        assert any("+200" in line and "accrue_interest" in line for line in drawn.splitlines()), form

    untraced = report("bench --program vault.so", 1).scenarios()["deposit"]
    assert changes(untraced) == [] and "no trace" in untraced["baseline_comparison"]["notes"][0]
    sh(f"cu-ci baseline approve --from report.json deposit && cu-ci {bench}")


def test_traces_of_a_test_suite_with_a_price_that_only_the_log_has():
    """The program drops each bump, and a second copy of it has the same costs at another address."""
    def trace(folder, rounding):
        build_vault(rounding, searches=6)
        run(".", {PROGRAM: "vault.so", named("copy"): "vault.so"},
            {f"{folder}/{i}": wire([(program, [], bytes([i]))])
             for i, program in ((1, PROGRAM), (2, PROGRAM), (3, named("copy")))})
        sh(f"cat {folder}/*/run.txt > test.log")
        return f"test.log --program vault.so --traces {folder}"

    sh(f"cu-ci baseline save {trace('old', '')}")
    baseline = json.loads(read(".cu/baseline.json"))
    samples = baseline["records"][PROGRAM]["samples"]
    kept = [baseline["profiles"][sample["profiles"][0]]["functions"] for sample in samples]
    assert [sum(functions.values()) for functions in kept] == [
        units for program, units in own_units("test.log") if program == PROGRAM]
    assert all("(unattributed)" in functions for functions in kept)
    found = report(f"compare {trace('new', '^ 5')} --max-regression-units 0", 1).scenarios()
    assert changes(found[PROGRAM]) == [("accrue_interest", 200)]
    assert changes(found[named("copy")]) == [("accrue_interest", 300)]

    # Version 2 kept the functions in each sample.
    for sample, functions in zip(samples, kept):
        sample.update(functions=functions, profiles=[])
    baseline["records"][PROGRAM].pop("roster", None)
    write(".cu/baseline.json", json.dumps(baseline))
    found = report("compare test.log --program vault.so --traces new --max-regression-units 0", 1).scenarios()
    assert changes(found[PROGRAM]) == [("accrue_interest", 200)]
    # A save of other rows moves them to the profiles, and loses none.
    sh(f"cu-ci baseline save {LOG}")
    moved = json.loads(read(".cu/baseline.json"))
    samples = moved["records"][PROGRAM]["samples"]
    assert [moved["profiles"][sample["profiles"][0]]["functions"] for sample in samples] == kept
    assert not any("functions" in sample for sample in samples)


def test_profiles_that_disagree_on_a_frame_name_no_function():
    def ids(edit):
        sh(f"(cu-trace --elf {DEMO} {TRACES} | jq -c '., (select(.type == \"profile\") | {edit})'; "
           f"cu-parse {LOG}) | {STAGES} | cu-render --format json > report.json")
        (sample,) = json.loads(read("report.json"))["scenarios"][0]["baseline_entry"]["samples"]
        return sample.get("profiles")

    assert len(ids(".")) == 1
    assert ids('.stacks[0].stack = "other"') is None
    assert ids('.stacks[0].stack = "other" | .total_units += 1') == ids(".")


def test_the_size_limit_is_exact_and_needs_a_program():
    report(f"run {LOG} --program {DEMO} --max-size-bytes {DEMO_BYTES}")
    assert "entrypoint (2,096)" in sh(f"cu-ci run --program {DEMO} --max-size-bytes {DEMO_BYTES - 1}", 1).out
    for flag in ("--max-size-bytes", "--max-frame-bytes", "--max-size-regression-pct"):
        assert "--program" in sh(f"cu-ci run {LOG} {flag} 99999", 3).out
    config = f"programs: [{FIXTURES}/sbf/demo.v0.so]\ndefaults: {{max_size_bytes: 1, fail_on_budget: %s}}\n"
    write("cu-profiler.yaml", config % "true")
    report(f"run {LOG}", 1)
    write("cu-profiler.yaml", config % "false")
    assert report(f"run {LOG}").json()["programs"][0]["status"] == "fail"


@pytest.mark.parametrize("depth, code", [(4096, 0), (4104, 1)])
def test_a_frame_over_4096_bytes_fails_with_no_limit_set(depth, code):
    write("a.c",
          f'long entrypoint(void) {{ __asm__ volatile("r1 = r10; r1 += -{depth}" ::: "r1"); return 0; }}')
    sbf.build_c("a.c", "a.so")
    assert ("entrypoint (4,104)" in sh(f"cu-ci run {LOG} --program a.so", code).out) == bool(code)
    sh(f"cu-ci run {LOG} --program a.so --max-frame-bytes 4104")


def test_the_config_accepts_one_functions_frame():
    deep = '__attribute__((noinline)) long %s(void) { __asm__ volatile("r1 = r10; r1 += -%d" ::: "r1"); return 0; }\n'
    write("a.c", deep % ("migrate", 5000) + deep % ("entrypoint", 4200))
    sbf.build_c("a.c", "a.so")
    write("cu-profiler.yaml", "defaults: {accept_frames: [migrate, point]}")
    (result,) = report("run --program a.so", 1).json()["programs"][0]["policy_results"]
    assert result["message"].endswith("4,200 bytes is over the limit of 4,096: entrypoint (4,200)")
    write("cu-profiler.yaml", "defaults: {accept_frames: [migrate, entrypoint]}")
    report("run --program a.so")


def test_a_frame_that_may_be_larger_is_shown_as_a_lower_bound():
    write("a.c", 'long entrypoint(void) { __asm__ volatile("r1 = r10; r1 += -4000" ::: "r1"); return 0; }')
    sbf.build_c("a.c", "a.so", version=3)
    assert "a stack frame of at least 97 bytes" in sh("cu-ci run --program a.so").out


def test_the_rate_of_rent_is_a_key_and_is_printed():
    write("cu-profiler.yaml", "lamports_per_byte: 5080")
    assert report(f"run --program {DEMO}").json()["programs"][0]["rent_lamports"] == (128 + 45 + DEMO_BYTES) * 5080
    assert "at 5,080 lamports a byte" in sh(f"cu-ci run --program {DEMO}").out
    assert "at 696 lamports a byte" in sh(f"cu-ci run --program {DEMO} --lamports-per-byte 696").out


def test_growth_is_gated_and_names_the_function():
    build_vault()
    gate = f"compare {LOG} --program vault.so --max-size-regression-pct"
    sh(f"cu-ci baseline save {LOG}")
    assert report(f"{gate} 0").json()["programs"][0]["status"] == "warn"
    sh(f"cu-ci baseline save {LOG} --program vault.so && cu-ci {gate} 0")
    before = Path("vault.so").stat().st_size
    build_vault("^ 5")
    grown = Path("vault.so").stat().st_size - before
    (program,) = report(f"{gate} {100 * (grown + 1) / before:.4f}").json()["programs"]
    assert program["baseline_comparison"]["delta_lamports"] == grown * 6960
    for flags in (f"{100 * (grown - 1) / before:.4f}", "0 --format markdown", "0 --format junit",
                  f"50 --max-size-bytes {before}"):
        assert "accrue_interest +8" in " ".join(sh(f"cu-ci {gate} {flags}", 1).out.replace("\\", "").split())


def test_the_driver_and_the_pipeline_give_the_same_bytes():
    piped = sh(f"(cu-elf {DEMO}; cu-trace --elf {DEMO} --log {LOG} {TRACES}; cu-parse {LOG}) | {STAGES} | "
               "cu-render --format json")
    assert piped.out == report(f"run {LOG} --program {DEMO} --traces {TRACES}").out


@pytest.mark.parametrize("flags, code, cause", [
    ("--program missing.so", 2, "missing.so"),
    (f"--program {LOG}", 5, "not an ELF file"),
    (f"--traces {TRACES}", 2, "--program"),
    (f"--program $FIXTURES/sbf/demo.v3.so --traces {TRACES}", 3, "none of"),
    (f"--program {DEMO} --program other/demo.v0.so", 2, "one name"),
])
def test_a_readers_error_is_told_once(flags, code, cause):
    result = sh(f"cu-ci run {LOG} {flags}", code)
    assert result.err.count("error:") == 1 and cause in result.err and not result.out


def test_every_format_draws_programs_and_profiles():
    sh(f"(cu-elf {DEMO}; cu-trace --elf {DEMO} {TRACES}) > records")
    for form in ("table", "markdown", "html"):
        drawn = sh(f"cu-render records --format {form}").out
        assert all(part in drawn for part in ("entrypoint", "2,096", "SOL", "1,477", "demo.c")), form
    assert max(map(len, sh("cu-render records").out.splitlines())) <= 100
    rows = list(csv.DictReader(io.StringIO(sh("cu-render records --format csv").out)))
    assert sum(int(row["bytes"]) for row in rows if row["kind"] == "section") == DEMO_BYTES
    assert sum(int(row["self_units"]) for row in rows if row["kind"].endswith("_cost")) == 1477
    suite = xml.fromstring(sh("cu-budget records --max-size-bytes 1 | cu-render --format junit", 1).out)
    assert (suite.get("failures"), [case.get("name") for case in suite.findall("testcase[failure]")]) == (
        "1", ["demo.v0"])


def test_a_diff_is_drawn_in_bytes_and_sol():
    write("new.so", (FIXTURES / "sbf/demo.v0.so").read_bytes() + bytes(2000))
    assert "+2,000 (+17.1%), or +0.0139 SOL" in sh(f"cu-elf --diff {DEMO} new.so | cu-render").out


@pytest.mark.parametrize("form", ["table", "markdown", "csv", "junit"])
def test_a_functions_name_stays_text(form):
    name = b"=<b>|\x1b[2J\xff"
    write("a.so", (FIXTURES / "sbf/demo.v0.so").read_bytes().replace(b"\0entrypoint\0", b"\0" + name + b"\0"))
    drawn = sh(f"cu-elf a.so | cu-budget --max-size-bytes 1 | cu-render --format {form}", 1).out
    assert "2J" in drawn and "\x1b" not in drawn
    assert {"table": True, "csv": ",=" not in drawn}.get(form, "<b>" not in drawn.replace("\\<", ""))
