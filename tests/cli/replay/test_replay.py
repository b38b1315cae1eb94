"""`cu-ci replay` and cu-replay. Costs are held to what the suite itself is charged on the same build."""
import csv
import io
import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from addresses import address_bytes
from harness import BUILD as TOOLS
from harness import FIXTURES, ROOT, on_terminal, read, report, sh, validate, write
from recording import MOCHA, PROGRAM, lay_suite, lines, run
from surfpool import MEMO, surfpool
from till import BUILD, CAPTURE, LOOP, Till, build, change, line_of, row

RUNTIMES = ["litesvm", "bankrun", "surfpool"]
SECOND = "4" * 44
LOT = "till.test.cjs > sells a lot"


def replay(flags, code=0):
    return report(f"replay {flags}", code)


def behavior(flags, code=1):
    found = replay(flags, code).json()
    validate("report", found)
    return found.get("behavior", [])


def rewrite(change_line, path=CAPTURE):
    """Gives each line of the capture to a function, which returns what stands in its place."""
    write("edited.ndjson", "".join(f"{kept}\n" for line in read(path).splitlines() if (kept := change_line(line))))
    return "edited.ndjson"


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_capture_alone_gates_another_build(runtime):
    till = Till(runtime)
    till.test()
    slower = build("SLOWER")
    before, after = till.charges(BUILD), till.charges(slower)
    rises = [after[title] - before[title] for title in ("sells a lot", "refunds")]
    sh(f"gzip < {CAPTURE} > cases.gz && mv {BUILD} same.so && rm -r .cu target node_modules *.cjs package.json")
    same = replay("cases.gz --idl idl.json --program same.so --max-regression-units 0")
    assert "8 of 8 transactions are verified" in same.err and change(same, "Sell") == 0
    result = replay(f"cases.gz --idl idl.json --program {slower}", 1)
    assert [change(result, "Sell"), change(result, "Refund")] == rises and rises[0] > 1000
    assert row(result, "Sell")["baseline_comparison"]["test"] == LOT and "behavior" not in result.json()
    assert not list(Path().glob(".cu"))


def test_a_rebuild_is_replayed_with_no_flag_and_its_line_is_named():
    Till().test()
    write("till.c", "// Two more lines.\n\n#define SLOWER\n" + read("till.c"))
    build(output=BUILD)
    printed = sh("cu-ci replay", 1).out
    assert f"till.c:{line_of(LOOP)} " in printed and "fee_for" in printed
    blamed = row(replay("", 1), "Sell")["baseline_comparison"]["code"]["lines"]
    grown = {entry["line"] for entry in blamed if abs(entry["delta_units"]) > 10}
    assert grown <= {line_of(LOOP), line_of(LOOP) + 1, line_of("static u64 fee_for")}


def test_two_builds_compare_on_a_third_ones_capture():
    till = Till()
    till.test()
    old, new = build("ACCEPTS_NOTHING"), build("SLOWER")
    expected = till.charges(new)["sells a lot"] - till.charges(old)["sells a lot"]
    result = replay(f"--program {new} --against {old} --allow-behavior-change", 1)
    assert change(result, "Sell") == expected and result.json()["metadata"]["run"]["against"] == old


def test_the_filter_writes_a_capture_that_can_be_gated_and_replayed_again():
    till = Till()
    till.test()
    slower = build("SLOWER")
    sh(f"cu-replay --program {slower} - < {CAPTURE} > slower.ndjson")
    costs = {line["cuTest"].split(" > ")[1]: line["meta"]["computeUnitsConsumed"]
             for line in lines("slower.ndjson") if PROGRAM in line.get("cuPrograms", {})}
    assert costs == till.charges(slower)
    assert change(report(f"compare slower.ndjson --against {CAPTURE} --idl idl.json", 1), "Sell") > 1000
    assert change(replay(f"slower.ndjson --idl idl.json --program {BUILD}"), "Sell") < -1000
    sh(f"cu-replay --program {build('ROUNDS_UP')} > other.ndjson")
    stages = "cu-parse other.ndjson | cu-tree | cu-scope | cu-budget | cu-baseline | cu-diagnose | cu-render"
    assert sh(stages, 1).out == sh("cu-ci run other.ndjson", 1).out


def test_each_kind_of_change_is_named():
    Till().test()
    # 30 basis points of 100,001 are 300.003.
    found = {entry["kind"]: entry for entry in behavior(f"--program {build('ROUNDS_UP')}")}
    assert set(found) == {"data", "event", "return_data"}
    assert {entry["transactions"] for entry in found.values()} == {2}
    assert {entry["instruction"] for entry in found.values()} == {"till::Sell"}
    data = found["data"]
    assert (data["account"], data["field"], data["offset"], data["length"]) == ("till", "Till.fees", 16, 8)
    assert (data["test"], data["other_tests"]) == ("till.test.cjs > sells a little", [LOT])
    assert (data["before"], data["after"], found["event"]["field"]) == ("0", "1", "Sold.fee")
    assert (found["return_data"]["before"], found["return_data"]["after"]) == ("00", "01")

    moved = [(entry["account"], entry["before"], entry["after"])
             for entry in behavior(f"--program {build('GENEROUS')}")]
    assert moved == [("customer", "1,000,000", "1,000,001"), ("till", "999,000,000", "998,999,999")]
    owner, size = behavior(f"--program {build('GIVES_AWAY')}")
    assert (owner["kind"], owner["before"], size["before"], size["after"]) == ("owner", PROGRAM, "24", "32")

    (refused,) = behavior(f"--program {build('REFUSES')}")
    assert (refused["test"], refused["before"], refused["after"]) == (LOT, "success", "custom program error: 0x4d")
    (accepted,) = behavior(f"--program {build('ACCEPTS_NOTHING')}")
    assert (accepted["before"], accepted["after"]) == ("custom program error: 0x7", "success")


def test_a_change_that_is_allowed_is_reported_and_a_rise_still_fails():
    Till().test()
    for macro in ("ROUNDS_UP", "REFUSES", "ACCEPTS_NOTHING"):
        assert all(entry["allowed"] for entry in behavior(f"--program {build(macro)} --allow-behavior-change", 0))
    assert "Allowed: till::Sell" in sh("cu-ci replay --program builds/refuses.so --allow-behavior-change").out
    sh(f"cu-ci replay --program {build('SLOWER')} --allow-behavior-change", 1)


def test_every_format_has_the_change_and_the_bytes_are_named_without_an_idl():
    Till(idl=False).test()
    flags = f"--program {build('ROUNDS_UP')}"
    for form in ("table", "markdown", "tree", "junit"):
        printed = " ".join(sh(f"cu-ci replay {flags} --format {form}", 1).out.split())
        assert "the data of account 1" in printed and "at byte 16, was 00 and is now 01" in printed, form
        assert "sells a little" in printed and "baseline save" not in printed, form
    suite = ElementTree.fromstring(sh(f"cu-ci replay {flags} --format junit", 1).out)
    assert (int(suite.get("tests")), int(suite.get("failures"))) == (len(suite.findall("testcase")), 4)
    rows = list(csv.DictReader(io.StringIO(sh(f"cu-ci replay {flags} --format csv", 1).out)))
    assert [entry["samples"] for entry in rows if entry["scenario"].endswith("the data of account 1")] == ["2"]
    sh(f"cu-ci replay {flags} --format json --output saved.json", 1)
    assert "behaves differently" in sh("cu-ci inspect saved.json").out


def test_a_build_on_which_every_outcome_changes_is_a_change_and_no_error():
    Till().test()
    only_one = rewrite(lambda line: None if '"cuState"' in line and (LOT not in line or '"cuPrograms"' not in line)
                       else line.replace('"transactions":8', '"transactions":1'))
    assert [entry["kind"] for entry in behavior(f"{only_one} --program {build('REFUSES')}")] == ["outcome"]


def test_a_file_finds_its_program():
    write("two.cjs", f"""
        const {{ open }} = require("./runtimes.cjs");
        it("calls both", async () => {{
            const ledger = await open();
            ledger.svm.addProgramFromFile("{SECOND}", "target/deploy/second.so");
            for (const program of ["{PROGRAM}", "{SECOND}"]) await ledger.send([[program, [], Buffer.from([5, 20])]]);
        }});""")
    lay_suite(tests=False)
    sh("mkdir -p target/deploy && cp $FIXTURES/sbf/demo.v0.so target/deploy/first.so && "
       "cp $FIXTURES/sbf/demo.v3.so target/deploy/second.so")
    run(f"cu-ci test -- {MOCHA} two.cjs", ELF="target/deploy/first.so")

    def replaced(flag):
        return [line["cuProgram"]["address"]
                for line in map(json.loads, sh(f"cu-replay --program {flag}").out.splitlines())
                if line.get("cuProgram", {}).get("file", "").startswith("new/")]
    Path("new").mkdir()
    for name in ("second", "mine", "labelled", "keyed"):
        write(f"new/{name}.so", Path("target/deploy/first.so").read_bytes() + b"\0\1")
    write("cu-profiler.toml", f'[program_labels]\n{SECOND} = "labelled"\n')
    write("new/keyed-keypair.json", json.dumps([0] * 32 + list(address_bytes(PROGRAM))))
    assert replaced("new/second.so") == replaced("new/labelled.so") == replaced("labelled=new/mine.so") == [SECOND]
    assert replaced("new/keyed.so") == replaced(f"{PROGRAM}=new/mine.so") == [PROGRAM]
    refusal = sh("cu-ci replay --program new/mine.so", 2).err
    assert f"{PROGRAM} (first.so)" in refusal and f"{SECOND} (labelled)" in refusal and "ADDRESS=new/mine.so" in refusal
    assert "would both replace" in sh("cu-replay --program new/second.so --program new/labelled.so", 2).err


def test_what_cannot_be_verified_does_not_count():
    Till().test()
    slower = build("SLOWER")

    def as_if_it_had_failed(title):
        return rewrite(lambda line: line.replace('"err":null', '"err":"Odd"').replace(" success", " failed: odd")
                       if title in line and '"cuPrograms"' in line else line)
    some = sh(f"cu-ci replay {as_if_it_had_failed('a little')} --idl idl.json --program {BUILD}", None)
    assert "1 of 8 transactions could not be verified" in some.out and "on the executor is `success`" in some.err
    stateless = rewrite(lambda line: (line.split(',"cuState"')[0] + "}") if "refunds" in line else
                        line.replace('"transactions":8', '"transactions":6'))
    result = replay(f"{stateless} --idl idl.json --program {slower}", 3)
    assert row(result, "Refund")["status"] == "unknown" and "could not take its state" in result.out
    assert row(result, "Sell")["status"] == "fail"


def flip(line, key):
    """Changes one letter of the text under `key`."""
    at = line.index(f'"{key}":') + len(key) + 12
    return line[:at] + ("B" if line[at] == "A" else "A") + line[at + 1:]


@pytest.mark.usefixtures("both_builds")
def test_a_damaged_capture_or_build_is_an_error():
    till = Till()
    till.test()
    whole = read(CAPTURE).splitlines()

    def once(marker, edit):
        index = next(number for number, line in enumerate(whole) if marker in line)
        write("edited.ndjson", "\n".join(filter(None, [*whole[:index], edit(whole[index]), *whole[index + 1:]])))
        return index + 1
    for marker, edit, cause in [
        ('{"cuData"', lambda line: flip(line, "zlib"), "this data does not have the hash"),
        ('"lamports"', lambda line: line.replace('"lamports":"', '"lamports":"1'), "does not have the hash"),
        ('{"cuTest"', lambda line: flip(line, "transaction"), "not the one that its state is of"),
        ('{"cuTest"', lambda line: line[:300], "not whole JSON"),
        ('{"cuData"', lambda line: line.replace('"size":', '"size":99999999'), "larger than the limit of 16 MiB"),
        ('{"cuData"', lambda line: None, "has its data"),
    ]:
        number = once(marker, edit)
        result = sh(f"cu-ci replay edited.ndjson --program {BUILD}", 5)
        assert f"edited.ndjson:{number}: " in result.err and cause in result.err and not result.out
    for marker, cause in [('{"cuAccount"', "has all its accounts"), ('{"cuTest"', "the number of transactions"),
                          ('{"cuStates"', "last lines are missing"), ('"exit"', "last lines are missing")]:
        once(marker, lambda line: None)
        assert cause in sh(f"cu-replay edited.ndjson --program {BUILD} --output out", 5).err
        assert not Path("out").exists()
    once('"exit"', lambda line: line.replace(":0", ":1"))
    sh(f"cu-ci replay edited.ndjson --program {BUILD}", 3)

    write("cut.so", Path(BUILD).read_bytes()[:500])
    assert "cannot load cut.so" in sh("cu-ci replay --program cut.so", 3).err
    assert "till.c is no ELF file" in sh("cu-ci replay --program till.c", 2).err
    assert "cannot read gone.so" in sh("cu-ci replay --program gone.so", 2).err
    assert "holds no state" in sh(f"cu-ci replay $FIXTURES/stored/capture-1.ndjson --program {BUILD}", 3).err
    till.test("--no-state")
    assert "cuData" not in read(CAPTURE) and '"cuPrograms"' in read(CAPTURE)
    assert "holds no state" in sh("cu-ci replay", 3).err


def test_a_capture_as_people_save_it():
    Till().test()
    expected = sh("cu-replay").out
    text = read(CAPTURE)
    for saved in (b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), text.encode("utf-16"), text.strip().encode()):
        write("saved.ndjson", saved)
        assert sh("cu-replay saved.ndjson").out == expected
    assert "16 of 16" in sh(f"cat {CAPTURE} {CAPTURE} | cu-replay -").err


def test_an_account_and_a_program_of_ten_megabytes():
    till = Till()
    write(BUILD, Path(BUILD).read_bytes().ljust(10_000_000, b"\0"))
    write("till.test.cjs", read("till.test.cjs").replace("words(1e9,", "words(8e10,"))
    write("runtimes.cjs", read("runtimes.cjs").replace("10n ** 10n", "10n ** 11n"))
    till.test(SIZE=str(10 << 20), SKIP="sells no")
    assert Path(CAPTURE).stat().st_size < 1 << 20
    assert [entry["field"] for entry in behavior(f"--program {build('ROUNDS_UP')}") if entry["kind"] == "data"] == [
        "Till.fees"]


def test_without_the_executor_the_gate_works_and_replay_says_why():
    till = Till()
    till.test()
    no_node = {"PATH": f"{TOOLS}/bin:{Path('tools').resolve()}"}
    Path("tools").mkdir()
    os.symlink(shutil.which("bash"), "tools/bash")
    assert "address searches are not counted" in sh("cu-ci baseline save", **no_node).err
    assert "no change" in sh("cu-ci compare", **no_node).out
    assert "need Node.js 18" in sh("cu-ci replay", 3, **no_node).err
    write("tools/node", "#!/bin/sh\nkill -SEGV $$\n")
    os.chmod("tools/node", 0o755)
    assert "the executor stopped with status 139" in sh("cu-ci replay", 3, **no_node).err
    sh(f"make -s -C {ROOT} install-executor PREFIX=$PWD/usr && mkdir usr/bin && cp {TOOLS}/bin/cu-replay usr/bin && "
       "rm node_modules")
    assert "run `cu-bench --setup` once" in sh("XDG_CACHE_HOME=$PWD/cache usr/bin/cu-replay", 3).err


def test_a_terminal_shows_progress_and_nothing_is_left_behind():
    Till().test()
    Path("tmp").mkdir()
    shown = on_terminal(f"cu-ci replay --program {build('SLOWER')}", 1, TMPDIR=str(Path("tmp").resolve()))
    assert b"replaying [" in shown and b"] 8 of 8" in shown and not os.listdir("tmp")


def test_the_clusters_programs_take_the_place_of_the_runtimes():
    """The node has the demo program at Memo's address, whose cost for these bytes the suite is also charged."""
    write("memo.cjs", f"""
        const {{ PROGRAM, open }} = require("./runtimes.cjs");
        it("writes a memo", async () => {{
            const ledger = await open();
            for (const program of ["{MEMO}", PROGRAM]) await ledger.send([[program, [], Buffer.from([5, 20])]]);
        }});""")
    lay_suite(tests=False)
    run(f"cu-ci test -- {MOCHA} memo.cjs")

    def costs(result):
        return {entry["program_id"]: entry["measurement"]["total_cu"] for entry in result.json()["scenarios"]}
    recorded = costs(report("run"))
    with surfpool() as node:
        node.load_program(MEMO, (FIXTURES / "sbf/demo.v0.so").read_bytes())
        node.load_program(PROGRAM, (FIXTURES / "sbf/demo.v3.so").read_bytes())
        result = report(f"run --cluster {node.url}")
        assert recorded[MEMO] != recorded[PROGRAM] and costs(result) == dict.fromkeys(recorded, recorded[PROGRAM])
        assert result.json()["metadata"]["provenance"]["cluster"] == node.url
        replay(f"--cluster {node.url} --program $FIXTURES/sbf/demo.v0.so --max-regression-units 0")
    sh(f"cu-ci run --cluster {node.url}", 3)
