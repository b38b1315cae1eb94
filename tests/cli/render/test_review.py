"""What a reviewer reads on the terminal and in the comment, and the command that accepts a rise."""
import csv
import io
import json
import re
import xml.etree.ElementTree as xml

import pool
import pytest
from calls import LABELS, ORACLE, TOKEN, VAULT, Call, deposit, log, project, save_then
from harness import FIXTURES, ROOT, STAGES, read, report, same_as_file, sh, write
from runner import commands_in

JUPITER = "JUP6LkbZbjS1jKKwapdHNy74zcZ3tLUZoi5QNyVTaV4"


def visible(markdown):
    return [line for line in re.sub(r"<details>.*?</details>", "", markdown, flags=re.S).splitlines() if line]


def rows(markdown):
    """The cells of the first table, by their first."""
    table = re.search(r"(^\|.*\n)+", markdown, re.M)[0].splitlines()
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in table]
    return {row[0]: dict(zip(cells[0], row)) for row in cells[2:]}


def capture(path, tests):
    """`tests` maps a test's name to its calls."""
    write(path, "".join(json.dumps({"cuTest": name, "meta": {"err": None, "logMessages": call.lines()}}) + "\n"
                        for name, calls in tests.items() for call in calls))


def printed_command(output):
    return re.search(r"to accept it: ((?:.*\\\n)*.*)", output)[1]


def steady(count):
    return [Call(f"Steady{number}", 1_000 + number) for number in range(count)]


def test_the_verdict_comes_first_and_then_what_changed():
    project("", deposit(), Call("Close", 2_000), *steady(30))
    save_then(deposit(price=7_000), Call("Close", 2_010), *steady(30))
    verdict = "FAIL (exit 1): of 32 scenarios, 1 failed and 1 changed within its limits."
    comment = sh("cu-ci compare a.log --format markdown", 1).out
    assert visible(comment)[1].endswith(verdict)
    assert [list(row.values()) for row in rows(comment).values()] == [
        ["vault::Deposit", "16,000", "19,000", "+3,000 (+18.8%)", "FAIL", "oracle::Price"],
        ["vault::Close", "2,000", "2,010", "+10 (+0.5%)", "PASS", "own code"]]
    assert "Steady" not in "".join(visible(comment)) and comment.count("Steady") == 30
    terminal = sh("cu-ci compare a.log", 1).out
    assert terminal.startswith(verdict) and terminal.endswith("\nFAIL (exit 1)\n")
    marks = ["vault::Close", "FAIL: vault::Deposit", "to accept it", "30 unchanged scenarios", "Steady"]
    assert sorted(marks, key=terminal.index) == marks


@pytest.mark.parametrize("config", ["", "defaults: {budget: 1050, warn_at_budget_pct: 90, tolerate_pda_noise: true}\n"])
def test_an_unchanged_run_takes_three_lines_at_most(config):
    project(config, *steady(30))
    sh("cu-ci baseline save a.log")
    assert len(visible(sh("cu-ci compare a.log --format markdown").out)) <= 3


def test_a_comment_stays_short_when_everything_fails():
    project("", *steady(200))
    save_then(*(Call(call.name, 2 * call.own) for call in steady(200)))
    comment = sh("cu-ci compare a.log --format markdown", 1).out
    assert len(visible(comment)) <= 40 and comment.count("### FAIL") == 200
    sh(printed_command(sh("cu-ci compare a.log", 1).out))
    sh("cu-ci compare a.log")


def test_what_holds_for_many_scenarios_is_said_once():
    project("", deposit(), *steady(12))
    save_then(deposit())
    for form in ("table", "markdown"):
        assert " ".join(sh(f"cu-ci compare a.log --format {form}", 3).out.split()).count("baseline prune") == 1


def test_advice_is_given_once():
    project("", *(Call(f"Route{number}", 500, [Call("Price", 100, program=ORACLE)] * 12) for number in range(3)))
    assert sh("cu-ci run a.log --format markdown").out.count("Many CPIs") == 1


def test_every_report_names_the_test_and_those_that_came_and_went():
    project()
    capture("main.ndjson", {"small": [deposit()], "large": [deposit(50_000)], "old": [deposit(20_000)]})
    capture("a.ndjson", {"small": [deposit(15_000)], "large": [deposit(50_000)], "fresh": [deposit(900)]})
    sh("cu-ci baseline save main.ndjson")
    shown = {form: sh(f"cu-ci compare a.ndjson --format {form}", 1).out
             for form in ("table", "tree", "markdown", "junit", "csv")}
    row = rows(shown["markdown"])["vault::Deposit"]
    assert (row["Before"], row["Now"], row["Test"]) == ("16,000", "21,000", "small")
    assert next(csv.DictReader(io.StringIO(shown.pop("csv"))))["test"] == "small"
    shown["junit"] = "".join(xml.fromstring(shown["junit"]).itertext())
    for text in shown.values():
        assert "test: small" in text and '1 new test: "fresh"' in text and '1 removed test: "old"' in text
    assert "test: small" in sh("cu-ci ci a.ndjson", 1, GITHUB_ACTIONS="true").err
    assert re.search(r"small +1 +16,000 +21,000 +\+5,000", sh("cu-ci explain Deposit a.ndjson").out)


def test_a_rise_between_two_calls_is_placed_there():
    def swap(between):
        """1,000 CU, a call of 5,000, `between`, a call of 3,000, and 700."""
        quote = Call("Quote", 5_000, program=ORACLE).lines(199_000, 2)
        transfer = Call("Transfer", 3_000, program=TOKEN).lines(194_000 - between, 2)
        return "\n".join([f"Program {VAULT} invoke [1]", "Program log: Instruction: Swap", *quote, *transfer,
                          f"Program {VAULT} consumed {9_700 + between} of 200000 compute units",
                          f"Program {VAULT} success\n"])
    project()
    write("a.log", swap(2_000))
    for command in ("explain Swap a.log", "run a.log --format tree"):
        assert re.findall(r"([\d,]+) +\((before|between|after) ", sh(f"cu-ci {command}").out) == [
            ("1,000", "before"), ("2,000", "between"), ("700", "after")]
    sh("cu-ci baseline save a.log")
    write("a.log", swap(6_321))
    for form in ("table", "markdown", "junit"):
        shown = sh(f"cu-ci run a.log --format {form}", 1).out
        assert ("+4,321 CU in the program's code, between its calls to oracle::Quote and SPL Token::Transfer"
                in shown.replace("&apos;", "'").replace("&#39;", "'"))


@pytest.mark.parametrize("flags", ["", "--idl idl.json", "--by program", "--by test", f"--focus {ORACLE}",
                                   "--provenance 'runtime=svm 1'", "--baseline 'my baseline.json'"])
def test_the_printed_command_accepts_every_rise(flags):
    write("idl.json", json.dumps({"address": VAULT, "metadata": {"name": "bank"}, "instructions": []}))
    capture("a.ndjson", {"it's one": [deposit()], "-two": [Call("Close", 500)]})
    sh(f"cu-ci baseline save a.ndjson {flags}")
    capture("a.ndjson", {"it's one": [deposit(price=9_000)], "-two": [Call("Close", 900)]})
    compare = f"cu-ci compare a.ndjson --fail-on-stale-baseline {flags}"
    sh(printed_command(sh(compare, 1).out))
    sh(compare)


def test_the_command_after_a_recording_keeps_its_profiles():
    record = f"cu-ci test --profile -- {pool.SUITE}"
    pool.C.create()
    sh(f"{record} && cu-ci baseline save")
    pool.C.add_loop()
    sh(printed_command(sh(record, 1).out))
    approved = json.loads(read(".cu/baseline.json"))["profiles"]
    sh(f"{record} && cu-ci baseline save")
    assert approved and approved.keys() >= json.loads(read(".cu/baseline.json"))["profiles"].keys()


def test_the_command_repeats_the_program_and_its_traces():
    flags = "--program $FIXTURES/sbf/demo.v0.so --traces $FIXTURES/traces/48_marker_nested"
    traced = read(FIXTURES / "runtime/48_marker_nested.log")
    write("a.log", re.sub(r"consumed (\d+)", lambda found: f"consumed {int(found[1]) // 2}", traced))
    sh("cu-ci baseline save a.log")
    write("a.log", traced)
    sh(printed_command(sh(f"cu-ci compare a.log {flags}", 1).out))
    sh(f"cu-ci compare a.log {flags}")
    assert "sol_sha256" in read(".cu/baseline.json")


def test_the_command_accepts_a_call_that_now_fails():
    project()
    capture("a.ndjson", {"one": [deposit()], "two": [deposit(12_000)]})
    sh("cu-ci baseline save a.ndjson")
    capture("a.ndjson", {"one": [deposit()], "two": [Call("Deposit", 700, error="custom program error: 0x1")]})
    shown = sh("cu-ci compare a.ndjson", 1).out
    assert "two" in shown
    sh(printed_command(shown))
    sh("cu-ci compare a.ndjson")


def test_a_pipe_prints_the_same_command():
    write("idl.json", json.dumps({"address": VAULT, "metadata": {"name": "bank"}, "instructions": []}))
    for number in range(12):
        write(f"logs/{number}.log", log(Call(f"Call{number}", 500)))
    sh("cu-ci baseline save logs --idl idl.json")
    write("logs/11.log", log(Call("Call11", 900)))
    piped = sh(f"cu-parse logs | {STAGES.replace('cu-tree', 'cu-tree --idl idl.json')} | cu-render", 1).out
    assert piped == sh("cu-ci run logs --idl idl.json", 1).out
    sh(printed_command(piped))
    sh("cu-ci compare logs --idl idl.json")


@pytest.mark.parametrize("logs_are_here", [True, False])
def test_the_command_for_merged_shards(logs_are_here):
    project("", deposit(), Call("Close", 500))
    save_then(deposit(20_000))
    write("b.log", log(Call("Close", 500)))
    sh("for name in a b; do cu-parse $name.log | cu-tree | cu-scope | cu-budget; done > shards")
    merge = "cu-budget shards | cu-baseline | cu-diagnose | cu-render"
    if not logs_are_here:
        sh("rm a.log b.log")
        sh(f"{merge} --format json --output report.json", 1)
    sh(printed_command(sh(merge, 1).out))
    sh(merge)


def test_a_change_with_no_paths_has_no_cause():
    """Without test names, the paths of the middle costs are not kept."""
    costs = [1_000 * 2**power for power in range(9)] + [300_000 + 50_000 * step for step in range(11)]
    project("", *(Call("Swap", cost) for cost in costs))
    save_then(*(Call("Swap", cost + 40_000 * (cost == 300_000)) for cost in costs))
    assert rows(sh("cu-ci compare a.log --format markdown", 1).out)["vault::Swap"]["Cause"] == ""


def test_standard_input_is_accepted_from_the_kept_report():
    project()
    save_then(deposit(20_000))
    assert "--format json --output report.json" in " ".join(sh("cu-ci compare - < a.log", 1).out.split())
    sh(printed_command(sh("cu-ci ci - --reports kept < a.log", 1).out))
    sh("cu-ci compare a.log")
    assert "<html" in read("kept/report.html")


def test_a_budget_is_not_approved_but_raised():
    project("defaults: {budget: 17000}\n")
    save_then(deposit(20_000))
    shown = sh("cu-ci compare a.log", 1).out
    assert "at least 26,000 for vault::Deposit" in " ".join(shown.split())
    sh(printed_command(shown))
    assert "baseline approve" not in sh("cu-ci compare a.log", 1).out
    write("cu-profiler.yaml", LABELS + "defaults: {budget: 26000}\n")
    sh("cu-ci compare a.log")


def test_the_end_of_a_name_selects_it():
    project("", Call("Swap", 700), Call("FlashSwap", 800), Call("Close", 5), Call("Close", 6, program=ORACLE))
    for name, whole in (("Swap", "vault::Swap"), ("shSwap", "vault::FlashSwap"), ("t::Close", "vault::Close")):
        assert report(f"explain {name} a.log").json()["name"] == whole
    assert "`oracle::Close` and `vault::Close`" in sh("cu-ci explain Close a.log", 2).err
    assert "nearest name is `vault::FlashSwap`" in sh("cu-ci explain FlahSwap a.log", 2).err


def test_a_narrow_table_keeps_the_instruction():
    name = "InitializePoolWithDynamicConfig"
    write("cu-profiler.yaml", f"program_labels: {{{VAULT}: {'label' * 16}}}\n")
    write("a.log", log(Call(name, 700)))
    (row,) = (line for line in sh("cu-ci run a.log").out.splitlines() if line.endswith("PASS"))
    assert re.match(rf"label\w+\.\.\.::{name} ", row) and len(row) <= 100


def test_a_well_known_program_is_labelled_in_the_display_only():
    write("a.log", log(Call("Route", 700, program=JUPITER)))
    for form in ("table", "tree", "markdown"):
        assert "Jupiter v6::Route" in sh(f"cu-ci run a.log --format {form}").out
    for form in ("json", "csv", "junit", "benchmark"):
        assert f"{JUPITER}::Route" in sh(f"cu-ci run a.log --format {form}").out
    for name in ("Jupiter v6::Route", "JUP6..TaV4::Route"):
        assert report(f"explain '{name}' a.log").json()["name"] == f"{JUPITER}::Route"


def test_a_benchmark_has_only_exact_figures():
    project("", Call("Open", 700), Call("Open", 900))
    write("cut.log", log(deposit())[:-200])
    assert sh("cu-ci run a.log cut.log --format benchmark").json() == [
        {"name": "vault::Open", "unit": "CU", "value": 900, "extra": "2 samples, from 700 to 900 CU"}]


def test_a_program_that_fails_is_in_every_format():
    project()
    program = next(FIXTURES.rglob("*.v0.so"))
    command = f"cu-ci run a.log --program {program} --max-size-bytes 10"
    assert re.match(r"FAIL \(exit 1\): the program \S+ failed", sh(command, 1).out)
    assert [row["status"] for row in csv.DictReader(io.StringIO(sh(f"{command} --format csv", 1).out))] == [
        "pass", "fail"]
    suite = xml.fromstring(sh(f"{command} --format junit", 1).out)
    assert [suite.get(key) for key in ("tests", "failures", "errors", "time")] == ["2", "1", "0", "0"]
    assert all(case.get("time") for case in suite.iter("testcase"))


@pytest.mark.parametrize("form", ["table", "markdown", "csv"])
def test_no_table_prints_a_workflow_command(form):
    write("a.log", "CU_SCENARIO ::notice::hello\n" + log(deposit()))
    write("r.json", report("run a.log").out)
    for command in ("cu-ci run a.log", "cu-parity x=r.json y=r.json"):
        result = sh(f"{command} --format {form}", GITHUB_ACTIONS="true")
        assert "notice::hello" in result.out and not commands_in(result.out + result.err)


@pytest.mark.generated
def test_the_manual_shows_a_real_report():
    project()
    capture("main.ndjson", {"deposit > into an empty vault": [deposit()],
                            "close": [Call("Close", 2_000), Call("Open", 700)]})
    capture("branch.ndjson", {"deposit > into an empty vault": [deposit(10_200, 7_000)],
                              "close": [Call("Close", 2_010), Call("Open", 700)], "freeze": [Call("Freeze", 900)]})
    sh("cu-ci baseline save main.ndjson")
    shown = sh("cu-ci compare branch.ndjson", 1).out
    path = ROOT / "docs/reports.md"
    before, _, after = re.split(r"(?<=<!-- example -->\n)(.*?)(?=<!-- end -->)", read(path), flags=re.S)
    same_as_file(path, f"{before}```text\n{shown}```\n{after}")
