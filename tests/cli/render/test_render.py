"""The text formats: golden files, and log text that stays text."""
import csv
import io
import json
import xml.etree.ElementTree as xml

import pytest
from calls import LABELS, Call, deposit, log, project, reading, reply, save_then
from harness import ROOT, STAGES, read, report, same_as_file, sh, write

pytestmark = pytest.mark.usefixtures("both_builds")


def mixed_run():
    """One scenario of each status."""
    config = "project: {name: vault}\nscenario: {vault::Close: {budget: 1000, warn_at_budget_pct: 90}}\n"
    project(config, deposit(), deposit(12_000), Call("Close", 950), Call("Gone", 5), Call("Open", 70))
    save_then(deposit(9_900, 7_000), deposit(12_000), Call("Close", 950), Call("Open", 70),
              Call("Open", 6_000, error="custom program error: 0x1"))


@pytest.mark.generated
@pytest.mark.parametrize("name, command, code", [
    *((form, f"cu-ci compare a.log --format {form}", 3)
      for form in ("table", "markdown", "junit", "csv", "tree", "limits")),
    ("json", "cu-ci compare a.log --format json --scenario vault::Deposit", 1),
    ("baseline", "cat .cu/baseline.json", 0), ("explain", "cu-ci explain vault::Deposit a.log", 0),
    ("transactions", "cd $FIXTURES/runtime; cu-parse 54* 38* 39* | cu-tree | cu-scope | cu-render", 0)])
def test_golden(name, command, code):
    """A scenario of the baseline is gone, which is exit 3, and Deposit rose, which alone is exit 1."""
    mixed_run()
    same_as_file(ROOT / f"tests/golden/{name}.txt", sh(command, code).out)


@pytest.mark.parametrize("form", ["table", "tree"])
def test_it_fits_100_columns(form):
    deep = Call("Leaf", 5)
    for level in range(8):
        deep = Call("Very" + "Long" * 14, 1_000_000, [deep])
    project("scenario: {%s: {match: {log: Leaf}, budget: 5}}\n" % ("x" * 150), deep, Call("B", 5, error="e" * 300))
    save_then(Call("Top", 5, [deep]), deep, Call("B", 9_000, error="e" * 300))
    shown = sh(f"cu-ci compare a.log --format {form}", 1).out.splitlines()
    assert max(len(line) for line in shown if "approve" not in line and not line.endswith("a.log")) <= 100


def test_log_text_stays_text():
    attack = "<img src=x>`[a](http://b)|@c\x1b[2J\u202e\r\n::error::]]>"
    name = attack.replace(" ", "").replace("\r\n", "")

    def call(units):
        steps = [f"CU_PROFILER_BEGIN name={name}", reading(9_000), reading(9_000 - units),
                 f"CU_PROFILER_END name={name}"]
        return reply(Call("A", 6_000 + units, steps, error=attack).lines(), err="x")

    write("cu-profiler.yaml", LABELS + "scenario: {'=1+1, \"a\"': {match: {instruction: A}, expected: failure}}\n")
    write("a.log", call(200))
    sh("cu-ci baseline save a.log")
    write("a.log", call(900))
    shown = {form: sh(f"cu-ci run a.log --format {form}", 1).out
             for form in ("table", "tree", "markdown", "junit", "csv")}
    for text in shown.values():
        assert not {"\x1b", "\u202e", "\r"} & set(text) and "\n::error" not in text
    assert "<img" in shown["table"] and "<img" in xml.fromstring(shown["junit"]).find("*/failure").text
    assert not any(part in shown["markdown"] for part in ("<img", "[a](", "http://", "@c", "b)|"))
    assert list(csv.reader(io.StringIO(shown["csv"])))[1][0] == "'=1+1, \"a\""
    assert report("run a.log", 1).only()["measurement"]["error"] == attack.strip()


def test_limits():
    project("", Call("A", 1_001), Call("A", 900), Call("Huge", 1_390_000))
    write("cut.log", log(deposit())[:-200])
    found = sh("cu-ci run a.log cut.log --format limits --margin-pct 10").json()["scenarios"]
    assert [(row["name"], row.get("cu_estimate")) for row in found] == [
        ("vault::A", 1_102), ("vault::Deposit", None), ("vault::Huge", 1_400_000)]


def test_explain_prices_the_limit():
    """The limit is the one that clients are given, and the fee on it is rounded up to a lamport."""
    project()
    (row,) = sh("cu-ci run a.log --format limits").json()["transactions"]
    limit = row["cu_estimate"]
    fee = -(-limit * 123_456 // 1_000_000)
    explain = "explain vault::Deposit a.log --unit-price 123456 --budget 5"
    shown = " ".join(sh(f"cu-ci {explain}").out.split())
    assert f"{limit:,} CU is {fee:,} lamports" in shown and "a.log:1" in shown
    found = report(explain).json()
    assert (found["compute_limit"], found["priority_fee_lamports"], found["status"]) == (limit, fee, "fail")
    assert "`vault::Deposit`" in sh("cu-ci explain vault::Depost a.log", 2).err


def test_ci_writes_every_report():
    paths = {key: f"out/{key}/report" for key in ("json", "markdown", "junit", "html", "csv")}
    project("defaults: {budget: 5}\noutput: %s\n" % json.dumps({f"{key}_path": path for key, path in paths.items()}))
    assert "FAIL" in sh("cu-ci a.log --format tree --output tree.txt", 1).out
    for form, path in {**paths, "tree": "tree.txt"}.items():
        assert read(path) == sh(f"cu-ci run a.log --format {form}", 1).out
        assert read(path) == sh(f"cu-ci inspect {paths['json']} --format {form}").out
    assert sh("cu-ci ci a.log --quiet", 1).out == ""


def test_the_configs_default_format():
    project("output: {default_format: csv}\n")
    assert sh("cu-ci run a.log").out.startswith("scenario,status")
    assert sh("cu-parse a.log | cu-tree | cu-budget | cu-render").out.startswith("scenario,status")


@pytest.mark.parametrize("path", [".cu/baseline.json", "a.log"])
def test_the_end_of_a_pipe_replaces_none_of_its_inputs(path):
    project()
    save_then(deposit())
    before = read(path)
    assert path in sh(f"cu-parse a.log | {STAGES} | cu-render --output {path}", 2).err
    assert read(path) == before
