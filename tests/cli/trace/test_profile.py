"""`cu-ci test --profile`, from a suite on LiteSVM to the line that grew."""
import json
import os
import re
import struct
from collections import Counter
from pathlib import Path

import pool
import pytest
import sbf
from github import github
from harness import STAGES, read, report, sh, validate, write
from pool import SUITE, line_of
from traces import derive

PINOCCHIO = pytest.param(pool.RUST, id="pinocchio", marks=pytest.mark.toolchains)
IN_BOTH = pytest.mark.parametrize("program", [pytest.param(pool.C, id="c"), PINOCCHIO])
DEPOSIT, QUOTE = "pool.test.cjs > deposits once", "pool.test.cjs > quotes twice and then again"


def record(options="", code=0, **env):
    return sh(f"cu-ci test --profile {options} -- {SUITE}", code, **env)


def profiles(instruction):
    return [each for each in report("run").json()["profiles"] if each["scenario"].endswith(instruction)]


def deposit_scenario(result):
    (found,) = (each for name, each in result.scenarios().items() if name.endswith("::Deposit"))
    return found


def charged(test):
    """What the runtime charged the test's one transaction."""
    (line,) = (line for line in map(json.loads, read(".cu/capture.ndjson").splitlines()) if line.get("cuTest") == test)
    return line["meta"]["computeUnitsConsumed"]


def savings(profile):
    return {each["id"]: each["evidence"] for each in profile.get("diagnostics", [])}


@IN_BOTH
def test_a_loop_in_an_inlined_helper_is_found_by_its_line(program):
    program.create()
    record()
    sh("cu-ci baseline save")
    before = charged(DEPOSIT)
    line = program.add_loop()
    place = f"{program.helper}:{line}"
    assert "with_fee" not in sh(f"llvm-nm {pool.SYMBOLS}").out

    done = record("--max-regression-pct 5", 1, GITHUB_ACTIONS="true")
    rise = charged(DEPOSIT) - before
    assert rise >= 3 * 200
    assert place in done.out and program.function in done.out and "deposits once" in done.out
    assert re.search(rf"^::error file={program.helper},line={line}\b", done.out + done.err, re.M)
    with github() as hub:
        sh("cu-ci comment --pr 7 --max-regression-pct 5", None, **hub.env)
        assert place in hub.comments[0]["body"].replace("\\", "")

    result = report("compare --max-regression-pct 5", 1)
    validate("report", result.json())
    code = deposit_scenario(result)["baseline_comparison"]["code"]
    for split in ("functions", "lines", "syscalls"):
        assert sum(row["delta_units"] for row in code[split]) == rise
    assert code["functions"][0]["name"] == program.function
    guilty, *others = code["lines"]
    assert (guilty["file"], guilty["line"], guilty["text"]) == (program.helper, line, program.loop)
    # Every other line of the file moved down, and at most its registers changed.
    assert all(abs(row["delta_units"]) <= 10 for row in others)
    assert program.loop[:30] in sh("cu-ci explain Deposit").out


def test_a_branch_is_profiled_against_its_merge_base():
    pool.C.create()
    commit = "git add -A && git -c user.name=test -c user.email=test@example.com commit -qm"
    write(".gitignore", ".cu\n")
    sh(f"git init -qb main && {commit} first && git switch -qc branch")
    line = pool.C.add_loop()
    sh(f"{commit} second")
    assert f"fees.h:{line}" in record("--against main --max-regression-pct 5", 1).out


def test_lines_that_only_move_leave_the_baseline_as_it_is():
    pool.C.create()
    record()
    sh("cu-ci baseline save")
    saved = read(".cu/baseline.json")
    write("fees.h", "\n\n\n" + read("fees.h"))
    pool.C.build()
    record()
    sh("cu-ci baseline save")
    assert json.loads(read(".cu/baseline.json"))["profiles"] == json.loads(saved)["profiles"] != {}


@IN_BOTH
def test_lines_are_those_of_llvm_symbolizer(program):
    program.create()
    sh("node --test-name-pattern=deposits pool.test.cjs", SBF_TRACE_DIR="traces")
    (profile,) = sh(f"cu-trace --elf {pool.PROGRAM} traces").records("profile")
    registers = next(Path("traces").glob("*.regs")).read_bytes()
    start = int(re.search(r"\.text +PROGBITS +(\w+)", sh(f"llvm-readelf -S {pool.SYMBOLS}").out)[1], 16)
    addresses = "\n".join(hex(start + 8 * step[11]) for step in struct.iter_unpack("<12Q", registers))
    answers = sh(f"llvm-symbolizer --output-style=JSON --obj={pool.SYMBOLS}", stdin=addresses.encode())
    steps = Counter()
    for answer in map(json.loads, answers.out.splitlines()):
        # An instruction of line 0 counts for the first line of its function.
        places = [(frame["FileName"], frame["Line"]) if frame["Line"] else (frame["StartFileName"], frame["StartLine"])
                  for frame in answer["Symbol"]]
        own = [(os.path.relpath(file), line) for file, line in places
               if line and Path(file).resolve().is_relative_to(Path.cwd())]
        steps.update(own[:1])
    ours = Counter()
    for line in profile["source_lines"]:
        ours[line["file"], line["line"]] += line["units"]
    # The symbolizer knows nothing of syscalls, nor of the line that called a function that was not inlined.
    calls = ("sol_log_", "find_program_address", "invoke(", "!= &expected")
    plain = {(file, line) for file, line in ours | steps
             if not any(call in read(file).splitlines()[line - 1] for call in calls)}
    assert len(plain) >= 6 and {key: ours[key] for key in plain} == {key: steps[key] for key in plain}


@IN_BOTH
def test_profiles_are_named_and_count_their_calls(program):
    program.create()
    Path("tmp").mkdir()
    record(TMPDIR=str(Path("tmp").resolve()))
    assert not list(Path("tmp").glob("cu-*"))
    quotes = profiles("::Quote")
    assert {each["test"] for each in quotes} == {QUOTE} and sum(each["calls"] for each in quotes) == 3
    assert sum(each["calls"] * each["total_units"] for each in quotes) == charged(QUOTE)
    for each in quotes:
        assert sum(stack["units"] for stack in each["source_stacks"]) == each["total_units"]
    folded = sh(f"gzip < .cu/capture.ndjson | cu-parse | {STAGES} | cu-render --format folded").out
    assert "entrypoint" in folded
    system_transfer = 150 if program is pool.RUST else 0
    total = sum(each["calls"] * each["total_units"] for each in profiles(""))
    assert total == charged(QUOTE) + charged(DEPOSIT) - system_transfer
    sh(f"cu-ci test -- {SUITE}")
    assert not report("run").json().get("profiles")


@pytest.mark.toolchains
def test_advice_and_heap_of_a_pinocchio_program():
    pool.RUST.create()
    record()
    (deposit,), quote = profiles("::Deposit"), profiles("::Quote")[0]
    _, bump = derive("5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf", b"vault")
    search = line_of("src/lib.rs", "find_program_address")
    assert savings(deposit)["bump_search"] == f"{(255 - bump) * 1500:,} CU could be saved at src/lib.rs:{search}"
    assert f"src/lib.rs:{line_of('src/lib.rs', 'write!(')}" in savings(quote)["formatting"]
    assert deposit["peak_heap_bytes"] == 0 and 1000 <= quote["peak_heap_bytes"] <= 1016
    assert deposit["peak_call_depth"] < quote["peak_call_depth"]
    assert {line["file"] for line in deposit["source_lines"]} == {"src/lib.rs", "src/fees.rs"}


@pytest.mark.toolchains
def test_remapped_paths_do_not_make_a_dependency_the_projects():
    """`cargo build-sbf` passes this flag, which leaves every crate's root as src/lib.rs."""
    pool.RUST.create()
    record()
    (plain,) = profiles("::Deposit")
    pool.RUST.build("-Zremap-cwd-prefix=")
    record()
    assert profiles("::Deposit")[0]["source_lines"] == plain["source_lines"]


def test_calls_of_one_cost_in_one_test_each_keep_their_own_trace():
    pool.C.create()
    loops = "".join(f"\n for (volatile u64 {name} = {start}; {name} < {end}; {name}++) {{}}"
                    for name, start, end in (("i", 0, "amount % 100"), ("j", "amount % 100", 100)))
    write("fees.h", read("fees.h").replace("BASIS_POINTS;", f"BASIS_POINTS;{loops}"))
    pool.C.build()
    write("pool.test.cjs", read("pool.test.cjs").replace(
        "() => send([DEPOSIT, 10n ** 9n])",
        "async () => { for (const n of [20n, 80n, 80n]) await send([DEPOSIT, 10n ** 9n + n]); }"))
    record()
    few, many = sorted(profiles("::Deposit"), key=lambda profile: profile["calls"])
    assert (few["calls"], many["calls"], few["total_units"]) == (1, 2, many["total_units"])
    assert few["source_lines"][0]["line"] == line_of("fees.h", "u64 j")
    assert many["source_lines"][0]["line"] == line_of("fees.h", "u64 i")


def test_a_runtime_that_cannot_trace_is_replayed_and_a_damaged_trace_is_a_note():
    pool.C.create()
    untraced = f"-- env -u CU_TRACE_QUEUE {SUITE}"
    assert "no call was traced" in sh(f"cu-ci test --profile --no-state {untraced}").err
    assert "traced" not in sh(f"cu-ci test --profile {untraced}").err and profiles("::Deposit")
    write("damage.sh", f'''set -e; {SUITE}; cd "$CU_TRACE_QUEUE"; mkdir running/x
                           printf 123 | tee running/x/a.regs > running/x/a.insns; mv running/x ready''')
    assert "the trace is cut short" in sh("cu-ci test --profile -- sh damage.sh").err
    assert profiles("::Deposit")


def test_the_heap_is_reported_warned_of_and_limited():
    pool.C.create()
    assert "The heap is nearly full: 30,000 of 32,768 bytes" in " ".join(record().out.split())
    assert [each["peak_heap_bytes"] for each in profiles("::Quote")] == [30_000]
    report("run --max-heap-bytes 30000")
    report("run --max-heap-bytes 29999", 1)


def test_advice_on_copies_and_deserialising_and_a_deep_stack():
    pool.C.create()
    write("fees.h", '''typedef unsigned long long u64;
        void sol_memcpy_(u64, u64, u64);
        static u64 read(volatile u64 n) __asm__("_ZN5borsh2de16BorshDeserialize4read17h0123456789abcdefE");
        __attribute__((noinline)) static u64 read(volatile u64 n) { return n ? read(n - 1) ^ n : 1; }
        static u64 with_fee(u64 amount) {
            for (int i = 0; i < 3; i++) sol_memcpy_(0x300000000, 0x300004000, 10000);
            sol_memcpy_(0x300000000, 0x300004000, 4000);
            return read(58) | amount;
        }''')
    pool.C.build()
    record()
    (profile,) = profiles("::Deposit")
    (reading,) = (each["inclusive_units"] for each in profile["functions"] if each["name"].startswith("borsh::"))
    assert savings(profile) == {
        "call_depth_near_limit": "60 of 64 nested calls",
        "large_copy": f"up to {3 * 10000 // 250} CU could be saved at fees.h:6",
        "deserialising": f"up to {reading:,} CU could be saved at fees.h:4"}


def test_a_stripped_build_says_what_is_certain_and_how_to_get_names():
    pool.C.create("-fno-inline")
    Path(pool.SYMBOLS).unlink()
    assert "pool has no symbols" in record().err
    sh("cu-ci baseline save")
    before = charged(DEPOSIT)
    write("fees.h", read("fees.h").replace("BASIS_POINTS;", f"BASIS_POINTS; {pool.C.loop}"))
    pool.C.build("-fno-inline")
    Path(pool.SYMBOLS).unlink()
    text = record("--max-regression-pct 5", 1).out
    assert 0 < text.index("(VM steps)") < text.index("(unnamed functions that changed)")
    comparison = deposit_scenario(report("compare --max-regression-pct 5", 1))["baseline_comparison"]
    assert [(row["path"], row["delta_units"]) for row in comparison["functions"]] == [
        ("(unnamed functions that changed)", charged(DEPOSIT) - before)]


def test_what_is_missing_is_named():
    pool.C.create("-g0")
    assert "pool has no debug information" in record().err
    sh("cu-ci baseline save")
    pool.C.add_loop()
    assert "the baseline has no source lines" in " ".join(record("--max-regression-pct 5", 1).out.split())
    Path(".cu/baseline.json").unlink()
    os.utime("fees.h", (2 ** 32, 2 ** 32))
    assert "fees.h was changed after pool was built" in record().err
    Path("elsewhere").mkdir()
    write("elsewhere/pool.test.cjs", read("pool.test.cjs").replace("target/deploy/", "../hidden/"))
    Path("target/deploy").rename("hidden")
    there = "cd elsewhere && cu-ci test --profile"
    assert "give the file that the tests load as --program" in sh(f"{there} -- {SUITE}").err
    assert "the source of pool is not in this folder" in sh(f"{there} --program ../hidden/pool.so -- {SUITE}").err


def test_nothing_is_said_of_the_symbols_of_a_program_that_is_only_kept():
    pool.C.create()
    sh(f"mkdir fixtures && mv {pool.PROGRAM} fixtures && rm -r target")
    write("pool.test.cjs", read("pool.test.cjs").replace("target/deploy/", "fixtures/"))
    assert "symbols" not in record().err and profiles("::Deposit")
    assert "pool has no symbols" in record("--program fixtures/pool.so").err


def test_a_released_capture_keeps_the_profiles_beside_it():
    sh("cp $FIXTURES/stored/capture-1.ndjson* .")
    kept = sh("cat capture-1.ndjson.profiles").records("profile")
    found = report("run capture-1.ndjson").json()["profiles"]
    assert sorted((each["scenario"].split("::")[1], each["calls"], each["source_lines"]) for each in found) == [
        (name, len(each["frames"]), each["source_lines"]) for name, each in zip(("Deposit", "Quote"), kept)]


def test_a_call_that_runs_out_of_units_has_the_total_that_was_charged():
    pool.C.create()
    write("fees.h", read("fees.h").replace("BASIS_POINTS;", "BASIS_POINTS;\n for (volatile int i = 0;; i++) {}"))
    pool.C.build()
    record(code=None)
    (profile,) = (each for each in sh("cu-parse .cu/capture.ndjson").records("profile") if each.get("stopped"))
    assert profile["total_units"] == sum(stack["units"] for stack in profile["source_stacks"]) == 200_000
    assert profile["source_lines"][0]["line"] == line_of("fees.h", "volatile")


def test_a_fault_is_charged_the_rest_of_the_budget():
    pool.C.create()
    write("fees.h", read("fees.h").replace("BASIS_POINTS;", "BASIS_POINTS + *(volatile u64 *)amount;"))
    pool.C.build()
    record(code=None)
    (profile,) = (each for each in sh("cu-parse .cu/capture.ndjson").records("profile") if each.get("stopped"))
    assert profile["total_units"] == 200_000 == profile["steps"] + 100 + profile["unattributed_units"]


@pytest.mark.parametrize("place", [pool.SYMBOLS, "target/deploy/pool.debug"])
def test_debug_information_in_a_file_without_the_code(place):
    pool.C.create()
    sh(f"mv {pool.SYMBOLS} whole && llvm-objcopy --only-keep-debug whole {place}")
    record()
    assert "with_fee" in [function["name"] for function in profiles("::Deposit")[0]["source_functions"]]


def test_debug_information_of_dwarf_5_and_sbpf_v3():
    pool.C.create()
    sbf.build_c("pool.c", pool.PROGRAM, version=3, flags="-gdwarf-5")
    record()
    (deposit,) = profiles("::Deposit")
    assert ("fees.h", line_of("fees.h", "u64 fee"), "with_fee") in [
        (line["file"], line["line"], line["function"]) for line in deposit["source_lines"]]


def move_line_sequences(move):
    """Gives `move` the address that each sequence of the line table begins at."""
    sh(f"llvm-objcopy --dump-section .debug_line=lines {pool.SYMBOLS}")
    Path("lines").write_bytes(re.sub(rb"(?s)(?<=\0\x09\x02).{8}", lambda found: struct.pack(
        "<Q", move(*struct.unpack("<Q", found[0]))), Path("lines").read_bytes()))
    sh(f"llvm-objcopy --update-section .debug_line=lines {pool.SYMBOLS}")


def test_the_rows_of_a_function_that_the_linker_dropped_give_no_lines():
    pool.C.create()
    write("pool.c", read("pool.c") + "void unused(volatile u64 *x) {\n" + "*x += 1;\n" * 60 + "}\n")
    pool.C.build("-ffunction-sections")
    record()
    (before,) = profiles("::Deposit")
    unused = int(re.search(r"(\w+) T unused", sh(f"llvm-nm {pool.SYMBOLS}").out)[1], 16)
    move_line_sequences(lambda address: 0 if address == unused else address)
    assert re.search(r"^0x0{16} ", sh(f"llvm-dwarfdump --debug-line {pool.SYMBOLS}").out, re.M)
    record()
    assert profiles("::Deposit")[0]["source_lines"] == before["source_lines"]


def test_the_toolchains_that_write_corrupt_lines_are_named():
    """Their linker writes an address 4 bytes too far on, as it would in an instruction."""
    pool.C.create()
    move_line_sequences(lambda address: address << 32)
    assert "platform-tools v1.46 to v1.49" in record().err
    (profile,) = profiles("::Deposit")
    assert "source_lines" not in profile and "entrypoint" in [each["name"] for each in profile["functions"]]
