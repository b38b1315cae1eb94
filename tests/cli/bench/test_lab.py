"""cu-lab, on logs whose figures are known by construction."""
import csv
import io
import json
import random

import pytest
from brackets import OTHER, bracket, call, envelope, save
from calls import record
from harness import FIXTURES, sh, write

PROBE = call(444, bracket("measurement_overhead", 101))


def primitive(name, net, **more):
    return call(450 + net, bracket(name, 101 + net), **more)


def lab(flags="", code=0, files="one.log"):
    return sh(f"cu-parse {files} | cu-tree | cu-scope | cu-lab {flags}", code)


def rows(flags="", code=0, files="one.log"):
    table = lab(f"{flags} --format json", code, files).json()
    return {row.pop("primitive"): row for row in table["primitives"]}


def prose(text):
    return " ".join(text.split())


@pytest.mark.parametrize("overhead", [101, 107])
def test_net_is_the_bracket_less_the_probe(overhead):
    draw = random.Random(overhead)
    nets = {f"p{index}": draw.randrange(3000) for index in range(40)}
    calls = [call(net + 500, bracket(name, net + overhead)) for name, net in nets.items()]
    for name in ("one.log", "two.log"):
        save(name, *calls, call(444, bracket("measurement_overhead", overhead)))
        draw.shuffle(calls)
    assert lab("--format csv", files="one.log two.log").out.splitlines() == [
        "disc,primitive,whole_ix_cu,bracketed_cu,net_cu",
        *(f",{name},{net + 500},{net + overhead},{net}" for name, net in nets.items()),
        f",measurement_overhead,444,{overhead},0"]


def test_the_text_formats_state_the_method():
    save("one.log", primitive("hash", 1915), PROBE)
    save("two.log", primitive("hash", 1915), PROBE)
    table = lab("--provenance commit=abc --provenance runtime=svm-1", files="one.log two.log").out
    assert table.splitlines()[1].split() == ["hash", "1,915", "2,016", "2,365"]
    markdown = lab("--format markdown").out
    assert "| hash | 1,915 | 2,016 | 2,365 |" in markdown
    for text in (table, markdown):
        assert "0 to 2 CU" in text and "measured at 101 CU" in text
    assert "2 runs gave the same figures" in table and "unconfirmed" not in table
    assert "commit: abc" in table and "runtime: svm-1" in table
    assert "not recorded: toolchain, command." in table


def test_runs_with_the_same_signatures_need_a_tree_each():
    for name in ("one.log", "two.log"):
        write(name, record(PROBE))
    assert lab("--format json", files="one.log two.log").json()["confirmed"] is False
    apart = "for run in one two; do cu-parse $run.log | cu-tree; done | cu-scope | cu-lab --format json"
    assert sh(apart).json()["confirmed"] is True


def test_one_run_is_unconfirmed_even_when_given_twice():
    save("one.log", PROBE)
    assert "unconfirmed" in lab().out and "unconfirmed" in lab("--format csv").err
    assert lab("--format json", files="one.log one.log").json()["confirmed"] is False


@pytest.mark.parametrize("second, said", [
    ([primitive("hash", 8)], "109 CU bracketed"),
    ([call(458, bracket("hash", 108))], "458 whole"),
    ([primitive("hash", 7, error="out of luck")], "out of luck"),
    ([], "absent"),
])
def test_runs_that_disagree_publish_nothing(second, said):
    save("one.log", primitive("hash", 7), PROBE)
    save("two.log", *second, PROBE)
    for files in ("one.log two.log", "two.log one.log"):
        result = lab(code=3, files=files)
        assert not result.out
        assert "hash is" in result.err and said in result.err and "108 CU bracketed, 457 whole" in result.err


def test_an_empty_run_confirms_nothing():
    save("one.log", PROBE)
    write("two.log", "error: could not compile\n")
    assert "absent in two.log" in lab(code=3, files="one.log two.log").err


def test_repeats_within_a_run():
    save("one.log", primitive("hash", 7), call(900, bracket("hash", 108)), PROBE)
    assert rows()["hash"] == {"bracketed_cu": 108, "net_cu": 7, "reason": "its instructions differ in cost"}
    save("one.log", primitive("hash", 7), primitive("hash", 9), PROBE)
    assert "one.log:8: hash is 110 CU bracketed" in lab(code=3).err


def test_the_probe_and_what_stands_in_for_it():
    save("one.log", primitive("hash", 7), call(444, bracket("empty", 103)))
    assert "--overhead" in lab(code=3).err
    assert rows("--probe empty --overhead 50")["hash"]["net_cu"] == 5
    assert rows("--overhead 101")["hash"]["net_cu"] == 7
    assert "101 CU, which is assumed from --overhead" in prose(lab("--overhead 101").out)
    save("one.log", primitive("hash", 7), primitive("measurement_overhead", 0, error="no luck"))
    assert "no luck" in lab(code=3).err


def test_a_bracket_below_the_empty_one_is_never_clamped_in_silence():
    save("one.log", primitive("near", -2), primitive("far", -3), PROBE)
    found = rows()
    assert (found["near"]["net_cu"], found["near"]["reason"]) == (0, "2 CU below the empty bracket")
    assert "net_cu" not in found["far"]


def test_rows_without_figures():
    system = "11111111111111111111111111111111"
    readings = ["Program consumption: 199000 units remaining", "Program consumption: 198000 units remaining"]
    save("one.log", PROBE, call(300, bracket("doomed", 0)[:2], error="custom program error: 0x2a"),
         call(73, name="Bare"), call(2500, readings), call(9, error="early"),
         call(400, ["Program log: CU_PROFILER_BEGIN name=blind", "Program log: CU_PROFILER_END name=blind"]),
         [f"Program {system} invoke [1]", f"Program {system} success"],
         primitive("cut", 5)[:3] + ["Log truncated"])
    result = lab("--format csv")
    assert result.out.splitlines()[2:] == [
        ",doomed,n/a,n/a,n/a,failed: custom program error: 0x2a", ",Bare,73,n/a,n/a,",
        ",blind,400,n/a,n/a,it lacks a reading: log the compute units beside both markers",
        ",cut,n/a,n/a,n/a,damaged log: truncated"]
    assert "1 instruction failed before" in result.err and "1 transaction is damaged" in result.err
    assert "doomed: failed: custom program error: 0x2a" in lab().out


def test_a_transaction_rejected_after_its_log():
    save("one.log", envelope(PROBE, b"\1"),
         envelope(primitive("rent", 5), b"\2", err={"InsufficientFundsForRent": {"account_index": 1}}))
    found = rows()["rent"]
    assert "InsufficientFundsForRent" in found["reason"] and "net_cu" not in found


def test_disc_is_the_first_byte_of_the_data_and_orders_the_rows():
    save("one.log", envelope(PROBE, b"\xff\1"), envelope(primitive("b", 2), b"\x10"),
         envelope(primitive("a", 1), b"\0\7"))
    assert [(name, row["disc"]) for name, row in rows().items()] == [
        ("a", 0), ("b", 16), ("measurement_overhead", 255)]


def test_nested_scopes_and_scopes_in_a_callee():
    callee = call(600, bracket("inner", 111, left=198_300), program=OTHER, depth=2, left=198_500)
    save("one.log", PROBE, call(3000, bracket("outer", 2101, callee)))
    found = rows()
    assert found["inner"] == {"whole_ix_cu": 600, "bracketed_cu": 111, "net_cu": 10}
    assert (found["outer"]["net_cu"], found["outer"]["reason"]) == (
        2000, "includes the markers of inner scopes")


def test_names_stay_text():
    save("one.log", PROBE, primitive("=1+1|<b>\x1b[2J", 3))
    assert ",'=1+1|" in lab("--format csv").out
    assert "=1+1\\|&lt;b>" in lab("--format markdown").out
    assert "\x1b" not in lab().out


NOTES = "primitive,category,notes\nhash,Hashing,\"32 bytes, café\"\n"


@pytest.mark.parametrize("content", [
    NOTES.encode(), NOTES.rstrip().encode(), NOTES.replace("\n", "\r\n").encode("utf-8-sig"),
    NOTES.replace("\n", "\r").encode(), NOTES.encode("cp1252"),
    "Primitive\tCategory\tNotes\r\nhash\tHashing\t32 bytes, café\r\n".encode("utf-16"),
    "\n;;\n Notes ;Disc; PRIMITIVE ;Category;;\n\"32 bytes,\ncafé\";4;Hash; Hashing ;;\n;;;\n".encode(),
    "sep=|\nprimitive|category|notes\nhash|Hashing|32 bytes, café\n".encode(),
    "\"hash\", \"Hashing\", \"32 bytes, café\"\n".encode(),
])
def test_notes_as_spreadsheets_save_them(content):
    save("one.log", primitive("hash", 7), PROBE)
    write("notes.csv", content)
    first, probe = csv.DictReader(io.StringIO(lab("--notes notes.csv --format csv").out))
    assert (first["category"], first["notes"], probe["notes"]) == ("Hashing", "32 bytes, café", "")


def test_notes_with_quotes_and_a_primitive_that_did_not_run():
    save("one.log", primitive("check_signer", 3), PROBE)
    result = lab(f"--notes {FIXTURES}/notes/excel-semicolons.csv --format markdown")
    assert '| Validation | One flag; "is_signer" and no more |' in result.out
    assert "excel-semicolons.csv:5: the run has no primitive named sha256" in result.err


@pytest.mark.parametrize("content, said", [
    (b"primitive,notes\na,\"open\nb,c\n", "notes.csv:2: this quote is never closed"),
    (b"primitive,notes\na,one, two\n", "notes.csv:2: this row has 3 cells"),
    (b"a,b,c\n\na,d,e\n", "notes.csv:3: a already has a row, at line 1"),
    (b"category,notes\nb,c\n", "notes.csv:2: this row names no primitive"),
    (b"PK\3\4\x14\0\0\0", "notes.csv is not CSV"),
    (b'{"hash": {"category": "Hashing"}}', "notes.csv is not CSV"),
])
def test_bad_notes(content, said):
    save("one.log", PROBE)
    write("notes.csv", content)
    assert said in lab("--notes notes.csv", 2).err


def save_baseline(*calls, flags=""):
    save("one.log", PROBE, *calls)
    lab(f"--format json {flags} > base.json")


@pytest.mark.parametrize("before, now, flags, code", [
    (100, 105, "", 0), (100, 106, "", 1), (100, 20, "", 0), (100, 110, "--max-regression-pct 10", 0),
    (100, 110, "--max-regression-units 10", 0), (1000, 1011, "--max-regression-units 10", 1),
    (100, 103, "--max-regression-units 10 --max-regression-pct 2", 1),
    (0, 2, "", 0), (0, 3, "", 1), (0, 1, "--max-regression-units 0", 1),
])
def test_the_gate(before, now, flags, code):
    save_baseline(primitive("hash", before))
    save("one.log", PROBE, primitive("hash", now))
    change = rows(f"--baseline base.json {flags}", code)["hash"]["change"]
    assert (change["baseline_cu"], change["delta_cu"]) == (before, now - before)


def test_changes_are_shown():
    save_baseline(primitive("hash", 200), call(80, name="Bare"))
    save("one.log", PROBE, primitive("hash", 250), call(70, name="Bare"), primitive("fresh", 1))
    table = lab("--baseline base.json", 1).out
    assert "FAIL +50 (+25.0%)" in table and "-10 (-12.5%)" in table
    assert "hash, net: 200 to 250 CU is +50 (+25.0%); the limit is 5%" in table
    assert lab("--baseline base.json --format csv", 1).out.splitlines()[2:] == [
        ",hash,700,351,250,200,50,over_limit", ",Bare,70,n/a,n/a,80,-10,within_limit",
        ",fresh,451,102,1,n/a,n/a,new"]
    assert "Not gated" in lab("--max-regression-pct 1").out


def test_a_lost_figure_does_not_pass():
    save_baseline(primitive("hash", 200))
    save("one.log", PROBE)
    assert rows("--baseline base.json", 3)["hash"]["change"]["status"] == "vanished"
    lab("--baseline base.json --allow-missing")
    for lost in (primitive("hash", 1, error="no luck"), call(20, name="hash")):
        save("one.log", PROBE, lost)
        assert "hash was 200 CU" in lab("--baseline base.json --allow-missing", 3).out


@pytest.mark.parametrize("key", ["runtime", "toolchain"])
def test_a_baseline_of_other_provenance(key):
    save_baseline(flags=f"--provenance {key}=one --provenance commit=a")
    lab(f"--baseline base.json --provenance {key}=one --provenance commit=b")
    flags = f"--baseline base.json --provenance {key.upper()}=two"
    assert f"{key} is `one` for base.json but `two` for this run" in lab(flags, 4).err
    assert f"differ in {key}" in lab(f"{flags} --allow-mixed").out


def test_runs_on_different_runtimes():
    save("one.log", PROBE)
    records = sh("cu-parse one.log | cu-tree | cu-scope").out
    write("mixed", records + "".join(
        json.dumps({"type": "provenance", "key": "runtime", "value": value}) + "\n" for value in "aab"))
    assert "runtime is `a`" in sh("cu-lab mixed", 4).err
    assert "runtime: a, b" in sh("cu-lab mixed --allow-mixed").out


def test_bad_baselines():
    save("one.log", PROBE)
    assert "no baseline at base.json" in lab("--baseline base.json", 4).err
    for content in ('{"version": 1', '{"version": 2, "records": {}}',
                    '{"version": 2, "overhead_cu": 1, "primitives": []}'):
        write("base.json", content)
        assert "base.json" in lab("--baseline base.json", 5).err


@pytest.mark.parametrize("command, code, said", [
    ("cu-parse one.log | cu-lab", 2, "cu-tree | cu-scope"),
    ("cu-parse one.log | cu-tree | cu-lab", 2, "put cu-scope"),
    ("cu-parse one.log | cu-tree | cu-scope | cu-budget | cu-lab", 2, "right after cu-scope"),
    ("cu-parse one.log | cu-tree | cu-scope | head -n 2 | cu-lab", 5, "before their `end`"),
    ("cu-parse missing.log | cu-tree | cu-scope | cu-lab", 2, "missing.log"),
    ("echo hello | cu-parse | cu-tree | cu-scope | cu-lab", 5, "no transaction"),
    ("cu-parse plain.log | cu-tree | cu-scope | cu-lab --overhead 101", 3, "no scope"),
    ("cu-parse one.log | cu-tree | cu-scope | jq -c '.instructions = []' | cu-lab", 5, "in no frame"),
])
def test_a_pipe_that_cannot_give_a_table(command, code, said):
    save("one.log", PROBE)
    save("plain.log", call(50))
    result = sh(command, code)
    assert said in result.err and not result.out


def test_limits():
    save("one.log", PROBE, *(primitive(f"p{index}", 1) for index in range(4095)))
    assert len(rows()) == 4096
    save("two.log", primitive("extra", 1))
    assert "4096 primitives" in lab(code=5, files="one.log two.log").err
    for index in range(65):
        save(f"runs/{index}.log", PROBE)
    assert "64 runs" in lab(code=2, files="runs").err


def test_a_limit_is_the_worst_case_and_its_margin():
    save("one.log", call(9_000, name="Swap"), call(10_001, name="Swap"), call(40, name="Swap", error="no"),
         call(700, name="Cut")[:2], ["Log truncated"])
    limits = sh("cu-ci run one.log --format limits --margin-pct 10").json()["scenarios"]
    assert {limit["name"].split("::")[1]: limit.get("cu_estimate") for limit in limits} == {
        "Swap": 11_002, "Swap/failed": None, "Cut": None}
